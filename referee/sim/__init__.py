"""Simulated footage with exact truth."""
