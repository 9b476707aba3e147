"""Checks and tests for any variant: its problems, its examples, and the properties that every variant must have."""
