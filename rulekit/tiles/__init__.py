"""Tiles, melds, and both as text."""
