"""Tiles and melds, and how to read and write them as text."""
