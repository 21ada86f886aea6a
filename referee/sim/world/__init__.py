"""Matches at the level of positions, a tick at a time. Places are complex numbers, x + yj, in metres.

Nothing here imports `referee.game`: the truth must not come from the rules that it tests.
"""
