"""The one loop that runs a deal or a match, with its moves, events and records. It does no input or output."""
