"""Puts together the runs that the fast kernel lays out in two pieces, one on each side of the top number."""

from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import Meld, Table, is_run, number, suit


def joined_at_seam(shapes: Shapes, pieces: Table) -> Table:
    """The shortest piece takes the shortest partner that completes it. One with none is left, and is no meld."""
    runs = sorted((piece for piece in pieces if len(piece) == 1 or is_run(piece)), key=len)
    groups = [piece for piece in pieces if len(piece) > 1 and not is_run(piece)]
    while runs and len(short := runs[0]) < shapes.run_min:
        partner = next((other for other in runs[1:] if len(_joined(shapes, short, other)) >= shapes.run_min), None)
        if not partner:
            break
        runs.remove(short)
        runs.remove(partner)
        run = _joined(shapes, short, partner)
        cut = -shapes.run_min if run[: len(short)] != short else shapes.run_min
        runs = sorted([*runs, *([run] if len(run) <= shapes.numbers else [run[:cut], run[cut:]])], key=len)
    return (*runs, *groups)


def _joined(shapes: Shapes, one: Meld, other: Meld) -> Meld:
    for tail, head in ((one, other), (other, one)):
        meets = (number(tail[-1]), number(head[0]), suit(tail[0])) == (shapes.numbers, 1, suit(head[0]))
        if meets and (shapes.wrap == "around" or len(head) == 1):
            return tail + head
    return ()
