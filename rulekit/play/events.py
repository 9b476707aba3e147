"""What happens in a deal or a match, in the order in which the players learn of it."""

from collections.abc import Iterator, Mapping
from typing import Any

from attrs import field, frozen

from rulekit.engine import Action, Game, Outcome, ParsedPosition, Prose, State
from rulekit.tiles.looks import lacking
from rulekit.tiles.tile import Tile, in_rack_order


@frozen
class Event:
    seen_by: int | None = field(default=None, kw_only=True)  # the only seat that may know of it; None if it is public


@frozen
class DealBegan(Event):
    number: int  # within its match, from 1


@frozen
class TurnPlayed(Event):
    seat: int
    actions: tuple[Action, ...]
    results: Mapping[str, Any]  # what the mechanics report of it, such as the stars that it won


@frozen
class News(Event):
    """Something that a mechanic reports besides the players' actions, such as the effect of a trigger."""

    text: str


@frozen
class TilesLost(Event):
    """Another player's action took tiles from this seat's rack."""

    tiles: list[Tile]


@frozen
class TilesGained(Event):
    """An action, or an effect of one, brought tiles to this seat's rack."""

    tiles: list[Tile]


@frozen
class DealEnded(Event):
    outcome: Outcome


def news(game: Game, before: State | None, after: State) -> list[News]:
    """Return the news since an earlier state of a deal or, with no earlier state, since the deal began."""
    before = before or State([], [])
    return [News(text) for report in game.each(Prose.news) for text in report(game, before, after)]


def events_of(game: Game, last_told: State, before: State, action: Action, after: State) -> Iterator[Event]:
    """Yield the events that one action brings about. `last_told` is the state up to which the news is known."""
    if after.turn > before.turn:
        results = game.results(before, after, ParsedPosition(game, {}))
        yield TurnPlayed(before.seat, (*before.actions, action), results)
    if after.turn > before.turn or action.is_free:
        yield from news(game, last_told, after)
    for seat, rack in enumerate(before.racks):
        lost = lacking(rack, after.racks[seat])
        if lost and seat != before.seat:
            yield TilesLost(lost, seen_by=seat)
    if after.ending:
        yield DealEnded(game.outcome(after))
        return
    for seat, rack in enumerate(before.racks):
        if gained := lacking(after.racks[seat], rack):
            yield TilesGained(in_rack_order(gained), seen_by=seat)
