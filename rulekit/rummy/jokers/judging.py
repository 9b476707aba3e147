"""Whether a reading of the joker rules allows one change to the table, and why not."""

from itertools import chain
from typing import NamedTuple

from rulekit.base.errors import listed
from rulekit.rummy.actions import TableChange
from rulekit.rummy.jokers.fates import accounts_for, most_that_stay, tasks_when_keeping, ways
from rulekit.rummy.jokers.matching import UNMATCHED, After, Before, Reading
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import Meld, is_wild, jokers_in, with_jokers, without

ANYTHING = Reading("any", "either", "anywhere", False)


class JokerComplaint(NamedTuple):
    """Why a reading refuses a change to the table."""

    rule: str
    why: str
    melds: list[Meld]  # the old ones whose jokers are at fault


def allows(shapes: Shapes, reading: Reading, change: TableChange) -> bool:
    """Each of its steps, if it has several."""
    if change.via:
        return all(allows(shapes, reading, step) for step in change.steps)
    if reading.keep and jokers_in(change.taken):
        return _may_be_kept(shapes, reading, change)
    if reading.is_free:
        return True
    if reading.locked:
        no_joker_is_affected = not with_jokers(change.gone)
    else:
        no_joker_is_affected = _moved(shapes, change) == 0
    if no_joker_is_affected:
        return True
    if (shapes, reading) not in change.known:
        before = Before(shapes, reading, change.before, change.laid)
        change.known[shapes, reading] = accounts_for(before, After(change.after), before.jokers)
    return bool(change.known[shapes, reading])


def freed(shapes: Shapes, reading: Reading, change: TableChange) -> int:
    """The fewest jokers that do not stay."""
    moved = _moved(shapes, change)
    if moved == 0 or (moved and not reading.slide):
        return moved
    before = Before(shapes, ANYTHING._replace(release="never", slide=reading.slide), change.before, change.laid)
    return len(before.jokers) - most_that_stay(before, After(change.after))


def _moved(shapes: Shapes, change: TableChange) -> int | None:
    """How many jokers do not stay, where that is seen without a search: one in a run stays if it keeps its value."""
    if shapes not in change.known:
        touched = with_jokers(change.gone)
        change.known[shapes] = _moved_from(shapes, touched, change.new) if touched else 0
    moved: int | None = change.known[shapes]
    return moved


def _moved_from(shapes: Shapes, touched: list[Meld], new: list[Meld]) -> int | None:
    if any(shapes.kind_of(meld) is not shapes.run for meld in touched):
        return None
    jokers = [tile for meld in touched for tile in meld if is_wild(tile)]
    runs = [meld for meld in with_jokers(new) if shapes.kind_of(meld) is shapes.run]
    moved = without(jokers, chain(*runs))
    may_stay_elsewhere = len(jokers) > len(touched) or shapes.added  # two of a run may stay together, in a group
    return None if moved and may_stay_elsewhere else len(moved)


def _may_be_kept(shapes: Shapes, reading: Reading, change: TableChange) -> bool:
    before, after = Before(shapes, reading, change.before, change.laid), After(change.after)
    choices = tasks_when_keeping(before, jokers_in(change.taken))
    return any(any(ways(before, after, UNMATCHED, tasks)) for tasks in choices)


def complaint(shapes: Shapes, reading: Reading, change: TableChange) -> JokerComplaint:
    """About one step that `allows` refuses."""
    loosest = ANYTHING._replace(slide=reading.slide, keep=reading.keep)
    if not (reading.keep and jokers_in(change.taken)):
        return _first_complaint(shapes, loosest, reading, change)
    if allows(shapes, loosest._replace(group_of_three=reading.group_of_three), change):
        why = "one joker may be kept, but another was moved as the rules do not allow"
        return JokerComplaint("joker.release", why, with_jokers(change.gone))
    why = "a joker goes to the rack only if its replacement is laid from the rack"
    return JokerComplaint("joker.keep", why, with_jokers(change.gone))


def _first_complaint(shapes: Shapes, reading: Reading, whole: Reading, change: TableChange) -> JokerComplaint:
    """Brings the settings of the `whole` reading in one by one, and blames the first that no matching can meet."""
    for field, value in whole._asdict().items():
        reading = reading._replace(**{field: value})
        if not allows(shapes, reading, change):
            break
    before, after = Before(shapes, reading, change.before, change.laid), After(change.after)
    moved = [joker for joker in before.jokers if joker.meld in change.gone]
    alone = [joker for joker in before.jokers if not accounts_for(before, after, [joker])]
    joker = (alone or moved)[0]
    meld, faces = shapes.text(joker.meld), list(map(shapes.tileset.name, sorted(joker.faces)))
    own = "" if alone else " of its own"
    if field == "reuse" and not allows(shapes, reading._replace(reuse="new-meld"), change):
        value = "new-meld"
    why = {
        "never": "was moved, but a joker stays where it was laid",
        "rack": f"was freed without its replacement{own}: {listed(faces)} must be laid from the rack",
        "rack-or-table": f"was freed without its replacement{own}: {listed(faces)} must take its place",
        "both": f"was freed, but in a group of three that takes both {listed(faces[:2], 'and')}",
        "new-meld": "went into a meld that was already on the table",
        "two-from-rack": "went into a meld with fewer than two tiles from the rack, replacement tiles aside",
        True: "stayed, but its meld was split or robbed: a meld with a joker may only grow",
    }[value]
    return JokerComplaint(f"joker.{field.replace('_', '-')}", f"the joker from {meld} {why}", [joker.meld])
