"""The event stream of one page. It sends the seat's whole view whenever that may have changed.

The streams also drive the game, so bots move and clocks strike only while somebody is watching.
"""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from functools import partial

from rulekit.base.errors import RulekitError, error
from rulekit.web.drawing import message_of
from rulekit.web.games.table import WebTable
from rulekit.web.games.view import view_of
from rulekit.web.site import Json, WebSite

_POLL_SECONDS = 0.04
_HEARTBEAT_SECONDS = 4  # a page that hears nothing for a while knows that its connection is dead


def seated_at(site: WebSite, game: str, seat: int) -> WebTable:
    table = site.lobby.table(game)
    if seat not in range(len(table.loop.players)):
        raise error(f"this game has no seat {seat + 1}")
    return table


async def events(site: WebSite, game: str, seat: int) -> AsyncIterator[str]:
    lobby = site.lobby
    try:
        watchers = (await site.referee.run(partial(seated_at, site, game, seat))).watchers
    except RulekitError as failure:
        yield _event({"error": message_of(failure)})
        return
    watchers[seat] += 1
    lobby.announce(game)
    try:
        seen, heartbeat = None, 0.0
        while not site.is_closing.is_set():
            has_changed = seen != lobby.changes[game] or lobby.known(game).is_due
            if has_changed or time.monotonic() > heartbeat:
                seen, news = await site.referee.run(partial(_news, site, game, seat, seen))
                heartbeat = time.monotonic() + _HEARTBEAT_SECONDS
                yield _event(news)
            await asyncio.sleep(_POLL_SECONDS)
    except RulekitError as failure:
        yield _event({"error": message_of(failure)})
    finally:
        watchers[seat] -= 1
        lobby.announce(game)


def _news(site: WebSite, game: str, seat: int, seen: int | None) -> tuple[int, Json]:
    """Do what is due in a game. Return the count of its changes, and the seat's view if it has not seen them all."""
    table = seated_at(site, game, seat)
    table.begin_turn()
    site.lobby.advance_if_due(game)
    changes = site.lobby.changes[game]
    return changes, {} if changes == seen else {"view": view_of(table, seat)}


def _event(data: Json) -> str:
    return f"data: {json.dumps(data)}\n\n"
