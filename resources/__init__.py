"""Fields, rule numbers, phrases and the demo clip."""
