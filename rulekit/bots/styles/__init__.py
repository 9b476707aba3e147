"""Bots that are given by a few parameters, so that they can be searched for and saved in a file."""
