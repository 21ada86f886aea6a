"""Follows robots and the ball from frame to frame."""
