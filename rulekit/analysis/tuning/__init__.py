"""Searches a game's settings for the fewest changes that give the figures that are wanted."""
