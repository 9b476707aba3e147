"""Bots. A bot is a function from a `View` to one of its candidates."""
