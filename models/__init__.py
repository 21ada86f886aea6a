"""Trained cascades and their recipes."""
