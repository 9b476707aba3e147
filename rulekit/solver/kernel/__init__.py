"""The fast kernel: a dynamic program over the numbers, for runs and groups with no further rule.

The method is that of van Rijn, Takes and Vis, "The Complexity of Rummikub Problems". docs/solver.md works a position
through. Read `node`, `options` and `search` first. The entry point is in `walk`.
"""
