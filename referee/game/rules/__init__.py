"""The calls that follow from a scene."""
