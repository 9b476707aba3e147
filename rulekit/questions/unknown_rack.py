"""Judges a turn whose rack is not given: it is the tiles that the turn needs, and an unknown rest."""

from collections import Counter
from collections.abc import Iterable, Iterator
from random import Random

from attrs import evolve

from rulekit.base.errors import RulekitError, error
from rulekit.engine import Game, Position
from rulekit.questions import answers
from rulekit.questions.answers import Verdict
from rulekit.questions.positions import RACK_KEYS, state_for
from rulekit.tiles.tile import Tile, bare, in_rack_order, tiles_of, without


def lacks_rack(position: Position) -> bool:
    if "action" in position or position.keys().isdisjoint(("after", "scored")):
        return False
    return not position.get("rack", "").strip()


def judge_any_rack(game: Game, position: Position) -> Verdict:
    """The verdict that every rest of the rack gets, with the results that they all share."""
    needed = _needed(game, position)
    least = state_for(game, {**position, "rack": game.tileset.text(needed)})
    position = {"pool": len(least.pool), **position}  # so that a larger rack does not empty it
    seen = tiles_of([*least.table, *least.racks, *least.zones.values()])
    room = game.turn_role.largest_rack(game) - len(needed)
    unseen = without(game.tileset.tiles, seen)
    rests: Iterable[list[Tile]] = _rests(unseen, room) if "after" in position else [unseen[:1]]
    if game.rules.values.get("discards.last") == "required" and "discard" not in position:
        rests = filter(None, rests)
    verdicts = [answers.judge(game, {**position, "rack": game.tileset.text(needed + rest)}) for rest in rests]
    refused = [each for each in verdicts if not each.legal]
    if len(refused) == len(verdicts):
        return refused[0]
    fix = 'give it, as in --rack "r1 r2 r3"'
    if refused:
        raise error(f"the verdict depends on the rest of the rack: with some tiles, {refused[0].why}", fix=fix)
    first, *others = verdicts
    if any(each.results.get("scores") != first.results.get("scores") for each in others):
        raise error("whether this turn ends the deal depends on the rest of the rack", fix=fix)
    shared = {key: value for key, value in first.results.items() if all(o.results.get(key) == value for o in others)}
    return evolve(first, results=shared)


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
