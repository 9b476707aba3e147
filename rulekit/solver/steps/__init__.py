"""Searches for the steps of a turn, where the joker rules judge each step by itself."""
