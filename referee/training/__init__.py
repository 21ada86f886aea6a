"""Turns real and rendered pictures into the cascades that find robots and the ball."""
