"""The games that are played in the browser."""
