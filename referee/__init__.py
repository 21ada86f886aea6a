"""Referees RoboCup robot soccer from one sideline camera."""
