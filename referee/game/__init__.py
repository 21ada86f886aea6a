"""The state of the game and the calls that change it."""
