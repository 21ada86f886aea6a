"""Boosted cascades over channel features. Knows nothing of soccer."""
