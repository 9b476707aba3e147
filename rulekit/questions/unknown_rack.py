"""Judges a turn whose rack is not given: it is the tiles that the turn needs, and an unknown rest."""

from collections import Counter
from collections.abc import Iterable, Iterator
from random import Random

from attrs import evolve

from rulekit.base.errors import Place, RulekitError, error, listed
from rulekit.engine import Game, Moment, Position
from rulekit.language.expressions import Formula
from rulekit.mechanics.forbids import Forbids, covers
from rulekit.mechanics.shared.actions import Play
from rulekit.mechanics.shared.discarding import Discard
from rulekit.mechanics.triggers import triggers_of
from rulekit.questions import answers
from rulekit.questions.answers import Verdict
from rulekit.questions.positions import RACK_KEYS, state_for, tiles_drawn
from rulekit.tiles.tile import Tile, bare, in_rack_order, tiles_of, without


def lacks_rack(position: Position) -> bool:
    if "action" in position or position.keys().isdisjoint(("after", "scored")):
        return False
    return not position.get("rack", "").strip()


def judge_any_rack(game: Game, position: Position) -> Verdict:
    """The verdict that every rest of the rack gets, with the results that they all share."""
    needed = _needed(game, position)
    least = state_for(game, {**position, "rack": game.tileset.text(needed)})
    seen = tiles_of([*least.table, *least.racks, *least.zones.values()])
    room = game.turn_role.largest_rack(game) - len(needed)
    unseen = without(game.tileset.tiles, seen)
    rests: Iterable[list[Tile]] = _rests(unseen, room) if "after" in position else [unseen[:1]]
    if game.rules.values.get("discards.last") == "required" and "discard" not in position:
        rests = filter(None, rests)

    def with_rest(rest: list[Tile]) -> Position:
        """The pool keeps its size as far as the tiles go, so that a larger rack does not empty it."""
        pool = min(len(least.pool), len(unseen) - len(rest) + tiles_drawn(game, position))
        return {**position, "pool": pool, "rack": game.tileset.text(needed + rest)}

    positions = list(map(with_rest, rests))
    verdicts = [answers.judge(game, each) for each in positions]
    readers = _rules_that_read_the_rack(game, positions[-1])
    refused = [each for each in verdicts if not each.legal]
    if len(refused) == len(verdicts):
        return _with_doubt(refused[0], [place for place in readers if str(place) == refused[0].at])
    fix = 'give the rack, as in --rack "r1 r2 r3"'
    if refused:
        raise error(f"the verdict depends on the rest of the rack. Some racks are refused: {refused[0].why}", fix=fix)
    first, *others = verdicts
    if any(each.results.get("scores") != first.results.get("scores") for each in others):
        raise error("whether this turn ends the deal depends on the rest of the rack", fix=fix)
    shared = {key: value for key, value in first.results.items() if all(o.results.get(key) == value for o in others)}
    return _with_doubt(evolve(first, results=shared), readers)


def _rules_that_read_the_rack(game: Game, position: Position) -> list[Place]:
    """Return the lines of the rules that ask about the rack in the course of a turn."""
    before = state_for(game, position)
    after = before.copy()
    answers.act_out(game, after, position)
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
    if game.has(Forbids):
        for rule in game.mechanic(Forbids).clauses:
            # A play must leave a tile that may be discarded, so a rule on discards bears on the play.
            yield Play.verb if rule.subject == Discard.verb else rule.subject, rule.condition, rule.place
    for trigger in triggers_of(game):
        yield trigger.event, trigger.condition, trigger.place
    points = game.rules.settings.get("opening.points")
    if points and isinstance(points.value, Formula):
        yield "opening", points.value, points.place


def _with_doubt(verdict: Verdict, readers: list[Place]) -> Verdict:
    """Some racks were tried, and not all, so a rule that reads the rack may yet say otherwise."""
    if not readers:
        return verdict
    lines = listed(dict.fromkeys(map(str, readers)), "and")
    note = f"this verdict depends on the rest of the rack, because of {lines}: give the rack to be sure"
    return evolve(verdict, notes=(*verdict.notes, note))


def _needed(game: Game, position: Position) -> list[Tile]:
    """The tiles that are laid or named, less those that the turn takes before it plays."""
    lead_up = {key: value for key, value in position.items() if key not in ("after", "via", *RACK_KEYS)}
    state = state_for(game, {**lead_up, "rack": ""})
    answers.act_out(game, state, lead_up)
    try:
        after = game.read_table(position.get("after", ""))
        named = {key: bare(game.notation.tile(position[key])) for key in RACK_KEYS if key in position}
    except RulekitError as failure:
        raise failure.within("in the turn") from None
    used = without(tiles_of(after), tiles_of(state.table))
    if "discard" in named:
        used.append(named["discard"])
    if "drawn" in named and named["drawn"] not in used:
        used.append(named["drawn"])
    return without(used, state.rack)


def _rests(unseen: list[Tile], most: int) -> Iterator[list[Tile]]:
    """No tile; each tile alone and with its copies; and every number of tiles, picked in several ways."""
    yield []
    for tile, copies in Counter(unseen).items():
        yield from ([tile] * count for count in range(1, copies + 1))
    by_suit = in_rack_order(unseen)
    mixed = Random(0).sample(unseen, len(unseen))
    for order in (by_suit, by_suit[::-1], sorted(unseen), sorted(unseen, reverse=True), mixed):
        yield from (order[:size] for size in range(2, most + 1))
