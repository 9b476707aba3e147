"""The verdict of the joker rules on one change to the table, and the reason if they refuse it."""

from itertools import chain
from typing import NamedTuple

from rulekit.base.english import listed
from rulekit.rummy.actions import TableChange
from rulekit.rummy.jokers.fates import accounts_for, most_that_stay, tasks_when_keeping, ways
from rulekit.rummy.jokers.matching import UNMATCHED, After, Before, Reading, TableJoker
from rulekit.tiles.shapes import Shapes
from rulekit.tiles.tile import Meld, is_wild, jokers_in, with_jokers, without

LOOSEST_READING = Reading(release="any", group_of_three="either", reuse="anywhere", locked=False)


class JokerComplaint(NamedTuple):
    """The reason why a reading refuses a change to the table."""

    rule: str
    why: str
    melds: list[Meld]  # the old melds whose jokers are at fault


def allows(shapes: Shapes, reading: Reading, change: TableChange) -> bool:
    """Return whether a reading allows a change. A change that is made in steps is judged step by step."""
    if change.via:
        return all(allows(shapes, reading, step) for step in change.steps)
    if reading.keep and jokers_in(change.taken):
        return _may_be_kept(shapes, reading, change)
    if reading.is_free:
        return True
    if reading.locked:
        no_joker_is_affected = not with_jokers(change.gone)
    else:
        no_joker_is_affected = _quick_count_of_moved(shapes, change) == 0
    if no_joker_is_affected:
        return True
    if (shapes, reading) not in change.known:
        before = Before(shapes, reading, change.before, change.laid)
        change.known[shapes, reading] = accounts_for(before, After(change.after), before.jokers)
    return bool(change.known[shapes, reading])


def freed(shapes: Shapes, reading: Reading, change: TableChange) -> int:
    """Return how many jokers a change frees: the fewest that cannot count as staying."""
    moved = _quick_count_of_moved(shapes, change)
    if moved == 0:
        return 0
    if moved is not None and not reading.slide:  # a joker that slides changes its value, and yet stays
        return moved
    before = Before(shapes, LOOSEST_READING._replace(release="never", slide=reading.slide), change.before, change.laid)
    return len(before.jokers) - most_that_stay(before, After(change.after))


def _quick_count_of_moved(shapes: Shapes, change: TableChange) -> int | None:
    """Return how many jokers do not stay, or None if only a search can tell. The answer is cached in the change."""
    if shapes not in change.known:
        touched = with_jokers(change.gone)
        change.known[shapes] = _count_moved_from_runs(shapes, touched, change.new) if touched else 0
    moved: int | None = change.known[shapes]
    return moved


def _count_moved_from_runs(shapes: Shapes, touched: list[Meld], new: list[Meld]) -> int | None:
    """Return how many jokers of the `touched` melds lose their value in a run, or None if that does not settle it.

    A joker from a run stays if it has the same value in one of the `new` runs.
    """
    if any(shapes.kind_of(meld) is not shapes.run for meld in touched):
        return None
    jokers = [tile for meld in touched for tile in meld if is_wild(tile)]
    runs = [meld for meld in with_jokers(new) if shapes.kind_of(meld) is shapes.run]
    moved = without(jokers, chain(*runs))
    may_stay_elsewhere = len(jokers) > len(touched) or shapes.added  # two of a run may stay together, in a group
    return None if moved and may_stay_elsewhere else len(moved)


def _may_be_kept(shapes: Shapes, reading: Reading, change: TableChange) -> bool:
    """Return whether a reading allows a change that takes jokers to the rack."""
    before = Before(shapes, reading, change.before, change.laid)
    after = After(change.after)
    choices = tasks_when_keeping(before, jokers_in(change.taken))
    return any(any(ways(before, after, UNMATCHED, tasks)) for tasks in choices)


def complaint(shapes: Shapes, reading: Reading, change: TableChange) -> JokerComplaint:
    """Return why a reading refuses a change. The change must be a single step that `allows` refuses."""
    if reading.keep and jokers_in(change.taken):
        return _complaint_about_keeping(shapes, reading, change)
    return _complaint_about_moving(shapes, reading, change)


def _loosest(reading: Reading) -> Reading:
    """Return a reading without its restrictions. `slide` and `keep` only allow more, so they stay as they are."""
    return LOOSEST_READING._replace(slide=reading.slide, keep=reading.keep)


def _complaint_about_keeping(shapes: Shapes, reading: Reading, change: TableChange) -> JokerComplaint:
    """Return why a change that takes a joker to the rack is refused."""
    keeping_rules_only = _loosest(reading)._replace(group_of_three=reading.group_of_three)
    if allows(shapes, keeping_rules_only, change):
        why = "one joker may be kept, but another was moved as the rules do not allow"
        return JokerComplaint("joker.release", why, with_jokers(change.gone))
    why = "a joker goes to the rack only if its replacement is laid from the rack"
    return JokerComplaint("joker.keep", why, with_jokers(change.gone))


def _complaint_about_moving(shapes: Shapes, reading: Reading, change: TableChange) -> JokerComplaint:
    """Return why a change that leaves every joker on the table is refused. It blames one setting and one joker."""
    setting, refusing = _first_refusing_setting(shapes, reading, change)
    joker, fails_alone = _joker_at_fault(shapes, refusing, change)
    faces = [shapes.tileset.name(tile) for tile in sorted(joker.faces)]
    if setting == "release":
        why = _why_not_released(reading.release, faces, fails_alone)
    elif setting == "group_of_three":
        why = f"was freed, but in a group of three that takes both {listed(faces[:2], 'and')}"
    elif setting == "reuse":
        # "two-from-rack" asks for a new meld too, so the message names the part that is not met.
        if allows(shapes, refusing._replace(reuse="new-meld"), change):
            why = "went into a meld with fewer than two tiles from the rack, replacement tiles aside"
        else:
            why = "went into a meld that was already on the table"
    else:  # the setting is `locked`
        why = "stayed, but its meld was split or lost a tile: a meld with a joker may only grow"
    rule = f"joker.{setting.replace('_', '-')}"
    return JokerComplaint(rule, f"the joker from {shapes.text(joker.meld)} {why}", [joker.meld])


def _first_refusing_setting(shapes: Shapes, reading: Reading, change: TableChange) -> tuple[str, Reading]:
    """Apply a reading's settings one by one until a change is refused. Return the last one, and the reading so far."""
    so_far = _loosest(reading)
    for setting, value in reading._asdict().items():
        so_far = so_far._replace(**{setting: value})
        if not allows(shapes, so_far, change):
            return setting, so_far
    raise ValueError("the reading allows this change")


def _joker_at_fault(shapes: Shapes, reading: Reading, change: TableChange) -> tuple[TableJoker, bool]:
    """Return the joker to blame for a refused change, and whether it fails even when it is judged alone."""
    before = Before(shapes, reading, change.before, change.laid)
    after = After(change.after)
    for joker in before.jokers:
        if not accounts_for(before, after, [joker]):
            return joker, True
    # The jokers fail only together, as when two of them need the same replacement tile.
    in_changed_melds = [joker for joker in before.jokers if joker.meld in change.gone]
    return in_changed_melds[0], False


def _why_not_released(release: str, faces: list[str], fails_alone: bool) -> str:
    """Return the words for a joker that breaks `joker.release`. `faces` names the tiles that it stood for."""
    if release == "never":
        return "was moved, but a joker stays where it was laid"
    own = "" if fails_alone else " of its own"
    demand = "must be laid from the rack" if release == "rack" else "must take its place"
    return f"was freed without its replacement{own}: {listed(faces)} {demand}"
