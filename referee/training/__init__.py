"""Builds the shipped models from their recipes."""
