"""Puts together the runs that the fast kernel lays out in two pieces, one on each side of the top number."""

from rulekit.tiles.kinds.runs import Run
from rulekit.tiles.tile import Meld, Table, number, suit


def joined_at_seam(kind: Run, pieces: Table) -> Table:
    """Join each piece that is too short to the shortest piece that completes it, beginning with the shortest.

    A piece with no such partner is left as it is, and is not a valid meld.
    """
    runs = sorted((piece for piece in pieces if suit(piece[0]) == suit(piece[-1])), key=len)
    groups = [piece for piece in pieces if suit(piece[0]) != suit(piece[-1])]
    while runs and len(runs[0]) < kind.fewest:
        short = runs[0]
        partner = next((other for other in runs[1:] if len(_joined(kind, short, other)) >= kind.fewest), None)
        if not partner:
            break
        runs.remove(short)
        runs.remove(partner)
        run = _joined(kind, short, partner)
        if len(run) <= kind.numbers:
            runs.append(run)
        else:  # it would hold a number twice, so a run is cut from the end that has the short piece
            cut = kind.fewest if run[: len(short)] == short else -kind.fewest
            runs += [run[:cut], run[cut:]]
        runs.sort(key=len)
    return (*runs, *groups)


def _joined(kind: Run, one: Meld, other: Meld) -> Meld:
    """Return the run that two pieces make across the top number, or nothing if they do not meet there."""
    for tail, head in ((one, other), (other, one)):
        meets = (number(tail[-1]), number(head[0]), suit(tail[0])) == (kind.numbers, 1, suit(head[0]))
        if meets and (kind.wrap == "around" or len(head) == 1):
            return tail + head
    return ()
