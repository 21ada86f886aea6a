"""The match folder."""
