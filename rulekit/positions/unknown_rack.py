"""Judges a turn whose rack is not given.

The rack must hold the tiles that the turn needs. Its other tiles, the "rest", are unknown, so many rests are tried.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from random import Random

from attrs import evolve

from rulekit.base.english import listed
from rulekit.base.errors import Place, RulekitError, error
from rulekit.engine import Game, Moment, ParsedPosition, Purpose, keys_for
from rulekit.language.expressions import Formula
from rulekit.positions import answers
from rulekit.positions.acting import act_out
from rulekit.positions.answers import Verdict
from rulekit.positions.states import state_for, tiles_drawn
from rulekit.rummy.actions import Play
from rulekit.rummy.discard_actions import Discard
from rulekit.rummy.house_rules import conditions_of
from rulekit.rummy.subjects import covers
from rulekit.tiles.tile import Tile, bare, in_rack_order, tiles_of, without


def lacks_rack(position: ParsedPosition) -> bool:
    """Return whether a position has no rack, but asks something that can be judged without one."""
    if "action" in position or not position.has_any(["after", *keys_for(Purpose.SCORES)]):
        return False
    return not position.get("rack", "").strip()


def judge_any_rack(position: ParsedPosition) -> Verdict:
    """Return the verdict that holds whatever else is on the rack, with the results that do not depend on it."""
    game = position.game
    needed = _needed(position)
    smallest_state = state_for(position.with_rack(needed))
    seen = tiles_of([*smallest_state.table, *smallest_state.racks, *smallest_state.zones.values()])
    room = game.turn_role.largest_rack(game) - len(needed)
    unseen = without(game.tileset.tiles, seen)
    rests: Iterable[list[Tile]] = _rests(unseen, room) if "after" in position else [unseen[:1]]
    if game.rules.values.get("discards.last") == "required" and "discard" not in position:
        rests = filter(None, rests)  # the player must keep a tile to discard

    def with_rest(rest: list[Tile]) -> ParsedPosition:
        """Return the position with this rest on the rack. The pool shrinks only if too few tiles are left for it."""
        pool = min(len(smallest_state.pool), len(unseen) - len(rest) + tiles_drawn(game, position))
        return position.with_keys({"pool": pool}).with_rack(needed + rest)

    positions = list(map(with_rest, rests))
    verdicts = [answers.judge(each) for each in positions]
    readers = _rules_that_read_the_rack(positions[-1])
    refused = [each for each in verdicts if not each.legal]
    if len(refused) == len(verdicts):
        return _with_rack_warning(refused[0], [place for place in readers if str(place) == refused[0].at])
    fix = 'give the rack, as in --rack "r1 r2 r3"'
    if refused:
        raise error(f"the verdict depends on the rest of the rack. Some racks are refused: {refused[0].why}", fix=fix)
    first, *others = verdicts
    if any(each.results.get("scores") != first.results.get("scores") for each in others):
        raise error("whether this turn ends the deal depends on the rest of the rack", fix=fix)
    shared = {
        key: value for key, value in first.results.items() if all(each.results.get(key) == value for each in others)
    }
    return _with_rack_warning(evolve(first, results=shared), readers)


def _rules_that_read_the_rack(position: ParsedPosition) -> list[Place]:
    """Return the lines of the rules that ask about the rack in the course of a turn."""
    game = position.game
    before = state_for(position)
    after = before.copy()
    act_out(after, position)
    verbs = {event.verb for event in after.history}
    if "after" in position:  # the history lacks a play that was refused
        verbs.add(Play.verb)
    of_rack = {each.name for mechanic in game.mechanics for each in mechanic.variables if each.reads_rack}
    return [
        place
        for subject, formula, place in _conditions(game)
        if formula.uses & of_rack and any(covers(subject, verb, before) for verb in (*verbs, Moment.TURN_END))
    ]


def _conditions(game: Game) -> Iterator[tuple[str, Formula, Place]]:
    """Yield each formula that is asked about an action or an event, with that subject and its line."""
    for rule in conditions_of(game, "forbid"):
        # A play must leave a tile that may be discarded, so a rule on discards affects the play.
        subject = Play.verb if rule.subject == Discard.verb else rule.subject
        yield subject, rule.formula, rule.place
    for trigger in conditions_of(game, "on"):
        yield trigger.subject, trigger.formula, trigger.place
    points = game.rules.settings.get("opening.points")
    if points and isinstance(points.value, Formula):
        yield "opening", points.value, points.place


def _with_rack_warning(verdict: Verdict, readers: list[Place]) -> Verdict:
    """Add a note on the rules that read the rack. Not every rack was tried, so they may change the verdict."""
    if not readers:
        return verdict
    lines = listed(dict.fromkeys(map(str, readers)), "and")
    note = f"this verdict depends on the rest of the rack, because of {lines}: give the rack to be sure"
    return evolve(verdict, notes=(*verdict.notes, note))


def _needed(position: ParsedPosition) -> list[Tile]:
    """Return the tiles that a turn lays or names, less those that it takes before it plays."""
    rack_keys = keys_for(Purpose.RACK_TILE)
    lead_up = position.without(["after", "via", *rack_keys]).with_rack(())
    state = state_for(lead_up)
    act_out(state, lead_up)
    try:
        after = position.steps[-1] if "after" in position else ()
        named = {key: bare(position.tile(key)) for key in rack_keys if key in position}
    except RulekitError as failure:
        raise failure.within("in the turn") from None
    used = without(tiles_of(after), tiles_of(state.table))
    # An action's tile is needed in addition to the tiles that are laid. Any other named tile may be one of those.
    used += [tile for key, tile in named.items() if key in keys_for(Purpose.ACTION)]
    used += [tile for tile in named.values() if tile not in used]
    return without(used, state.rack)


def _rests(unseen: list[Tile], most: int) -> Iterator[list[Tile]]:
    """Yield the rests to try: no tile, each tile alone and with its copies, and several choices of each size."""
    yield []
    for tile, copies in Counter(unseen).items():
        yield from ([tile] * count for count in range(1, copies + 1))
    by_suit = in_rack_order(unseen)
    mixed = Random(0).sample(unseen, len(unseen))
    for order in (by_suit, by_suit[::-1], sorted(unseen), sorted(unseen, reverse=True), mixed):
        yield from (order[:size] for size in range(2, most + 1))
