"""The cover kernel: a compiled search for an exact cover, which knows any kind of meld, and limits on a play.

Read `problem` first, and then `search` and `nodes`. `cases` turns a case of the solver into such a problem.
docs/solver.md gives the method.
"""
