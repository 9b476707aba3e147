"""The events of a game in words, as one seat may know them."""

from collections.abc import Sequence
from typing import Any

from rulekit.base.english import as_sentence
from rulekit.documents.tile_colours import TILE
from rulekit.engine import Action, Game
from rulekit.play.events import DealBegan, DealEnded, Event, News, TilesGained, TilesLost, TurnPlayed
from rulekit.positions.answers import described
from rulekit.web.drawing import faces_of, prose
from rulekit.web.games.table import WebTable

_MOST_EVENTS = 60
_TOLD_AS_NEWS = ("effects", "messages")


def log_of(table: WebTable, seat: int) -> list[dict[str, Any]]:
    """Return the latest events of the present deal. Each has a number, by which the page knows a new one."""
    loop = table.loop
    game = loop.game.pictured(loop.state)
    events = list(enumerate(loop.events_for(seat)))
    began = max((at for at, event in events if isinstance(event, DealBegan)), default=0)
    latest = events[began:][-_MOST_EVENTS:]
    return [
        {"number": at, "isNews": isinstance(event, News), "words": _words(table, game, event)} for at, event in latest
    ]


def _words(table: WebTable, game: Game, event: Event) -> list[Any]:
    match event:
        case DealBegan(number):
            return [f"Deal {number} begins." if table.loop.match_rules else "The deal begins."]
        case TurnPlayed(seat, actions, results):
            own_results = {name: value for name, value in results.items() if name not in _TOLD_AS_NEWS}
            done = [told(game, actions), *described(own_results, game)]
            return [f"{table.name_of(seat)}: ", *prose(", ".join(done))]
        case News(text):
            return prose(as_sentence(text))
        case TilesLost(tiles):
            return ["You lose ", *faces_of(game, tiles)]
        case TilesGained(tiles):
            return ["You get ", *faces_of(game, tiles)]
        case DealEnded():
            return ["The deal is over."]
    return []


def told(game: Game, actions: Sequence[Action]) -> str:
    """Return the actions of a turn as everyone may hear of them."""
    return ", ".join(_summary(game, action) for action in actions)


def _summary(game: Game, action: Action) -> str:
    """Return an action's summary. A tile is left out of it, unless the action says that everyone sees some tile."""
    summary = action.summary(game)
    says_what_is_seen = type(action).shows is not Action.shows or type(action).summary is not Action.summary
    return summary if says_what_is_seen or not TILE.search(summary) else action.verb
