"""Wires the parts together: source, perception, rules, game state, match folder, voice and link."""
