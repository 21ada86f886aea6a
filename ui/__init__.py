"""The window. No rule and no image processing."""
