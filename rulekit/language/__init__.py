"""Turns a variant file into `Rules`: it parses the text, merges the parents, and checks and compiles the result."""
