"""Finds the lens, the pose and the field from the lines in a picture."""
