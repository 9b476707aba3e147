"""Finds styles: the one that wins most in a game, or the one that plays most like a person."""
