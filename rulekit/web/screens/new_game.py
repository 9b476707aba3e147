"""Starts a game, lists the saved ones, and lets the host invite people or hand their seats to bots."""

import secrets

from attrs import Factory, frozen

from rulekit.base.errors import error
from rulekit.base.files import lines_of, safe
from rulekit.engine import MatchRules, Timekeeping
from rulekit.loading import game_of
from rulekit.play.loop import GameLoop
from rulekit.play.records import HUMAN
from rulekit.play.replaying import header_of, players_in
from rulekit.play.seating import dealt, players_for
from rulekit.rummy.matches import depends_on_match
from rulekit.rummy.teams import fewest_players, player_counts
from rulekit.web.games import saved
from rulekit.web.games.stream import seated_at
from rulekit.web.games.table import TableNotes, WebTable
from rulekit.web.orders import RECORD_SUFFIX, check_bots
from rulekit.web.screens.files import EmptyRequest, FileRequest
from rulekit.web.sharing import new_key
from rulekit.web.site import Json, WebSite

_USUAL_BOT = "casual"
_LONGEST_NAME = 24
_SLOWEST_PACE = 10
_MOST_LISTED = 20


@frozen
class SeatOrder:
    """Who takes a seat: a bot, or else a person."""

    name: str = ""
    bot: str = ""


@frozen
class NewGameRequest:
    variant: str
    drafts: dict[str, str] = Factory(dict)
    seats: list[SeatOrder] = Factory(list)  # with none, one person plays against as few bots as the rules allow
    is_match: bool = False
    has_clock: bool = False
    pace: float = 1.2
    seed: int | None = None


@frozen
class InvitationsRequest:
    game: str = ""


@frozen
class HandOverRequest:
    game: str
    seat: int
    bot: str  # with none, the seat goes back to its person


def options(site: WebSite, request: FileRequest) -> Json:
    """Return what may be chosen for a game of some variant."""
    game = game_of(site.folder.load(request.file, request.drafts))
    return {
        "counts": player_counts(game.rules),
        "usual": fewest_players(game.rules),
        "hasMatch": game.provider(MatchRules) is not None,
        "needsMatch": depends_on_match(game),
        "hasClock": game.provider(Timekeeping) is not None,
    }


def new_game(site: WebSite, request: NewGameRequest) -> Json:
    game = game_of(site.folder.load(request.variant, request.drafts))
    seats = request.seats or [SeatOrder(), *[SeatOrder(bot=_USUAL_BOT)] * (fewest_players(game.rules) - 1)]
    players_for({request.variant: game.rules}, len(seats))
    if bots := [each.bot for each in seats if each.bot]:
        check_bots(site.folder, bots)
    people = [seat for seat, each in enumerate(seats) if not each.bot]
    if not people:
        raise error("a game needs at least one person")
    if not 0 <= request.pace <= _SLOWEST_PACE:
        raise error(f"a bot may wait from 0 to {_SLOWEST_PACE} seconds")

    seed = secrets.randbits(64) if request.seed is None else request.seed  # too many to find from one's own rack
    is_match = request.is_match or depends_on_match(game)
    players = [each.bot or HUMAN for each in seats]
    loop = GameLoop(game, players, dealt(game, len(seats), f"{seed}/1"), is_match=is_match, record=[], events=[])
    names = [_name(seat, each) for seat, each in enumerate(seats)]
    has_clock = request.has_clock and game.provider(Timekeeping) is not None
    table = WebTable(loop, has_clock, TableNotes(names, [new_key() for _ in seats], request.pace))
    table.begin_turn()
    return {"game": site.lobby.add(table), "seat": people[0]}


def _name(seat: int, order: SeatOrder) -> str:
    if order.bot:
        return ""
    return safe(" ".join(order.name.split()))[:_LONGEST_NAME] or f"Seat {seat + 1}"


def saved_games(site: WebSite, request: EmptyRequest) -> Json:
    return {"games": [_summary(site, name) for name in site.lobby.saved_games()[:_MOST_LISTED]]}


def _summary(site: WebSite, name: str) -> Json:
    path = site.folder.path(name, RECORD_SUFFIX)
    players = [str(player) for player in players_in(lines_of(str(path)))]
    notes = saved.notes_in(path)
    people = dict(enumerate(notes.names if notes else ()))
    rules = header_of(lines_of(str(path))).get("rules")
    return {
        "game": name,
        "variant": str(rules.get("name", "")) if isinstance(rules, dict) else "",
        "players": [people.get(seat) or player for seat, player in enumerate(players)],
        "seat": next((seat for seat, player in enumerate(players) if player == HUMAN or people.get(seat)), 0),
        "time": path.stat().st_mtime,
    }


def invitations(site: WebSite, request: InvitationsRequest) -> Json:
    """Return a link and a QR code for each person's seat, and for the Judge screen. They need `--share`."""
    sharing = site.sharing
    if not sharing:
        return {"invitations": []}
    found = []
    if request.game:
        notes = site.lobby.table(request.game).notes
        site.lobby.save(request.game)  # a game from the terminal has only now got its keys
        found = [
            sharing.invitation(name, key, "play") for name, key in zip(notes.names, notes.keys, strict=True) if name
        ]
    return {"invitations": [*found, sharing.invitation("The Judge screen", sharing.judge_key, "judge")]}


def hand_over(site: WebSite, request: HandOverRequest) -> Json:
    table = seated_at(site, request.game, request.seat)
    if not table.notes.names[request.seat]:
        raise error("that seat has always been a bot's")
    if request.bot:
        check_bots(site.folder, [request.bot])
    table.seat_player(request.seat, request.bot or HUMAN)
    site.lobby.save(request.game)
    return {}
