"""The referee's voice."""
