"""The UDP GameController link."""
