"""Training a model from marked sheets."""
