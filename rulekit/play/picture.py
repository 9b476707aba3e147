"""A state as lines of words and tiles, which a front end draws."""

from collections.abc import Callable, Iterable
from typing import cast

from rulekit.base.english import as_sentence, counted, listed
from rulekit.engine import Game, Line, Prose, State, line_text, spaced
from rulekit.engine.game import overrides
from rulekit.rummy.seats import OUT
from rulekit.rummy.teams import side_of, team_of
from rulekit.rummy.turn_order import winning_turn
from rulekit.tiles.tile import in_number_order, in_rack_order, without


def picture(game: Game, state: State, everything: bool = False, by_number: bool = False) -> list[Line]:
    """Return what the seat to move sees or, with `everything`, the other racks too."""
    game = game.pictured(state)
    lines = _as_lines(line for show in game.each(Prose.show) for line in show(game, state))
    if not overrides(game.table_role, Prose.show):
        lines = table_picture(game, state) + lines
    partners = side_of(game, state, state.seat)
    sizes: list[Line] = []
    for seat in without(state.seats, [state.seat]):
        if everything:
            lines.append((f"Seat {seat + 1}: ", tuple(in_rack_order(state.racks[seat]))))
        else:
            who = f"seat {seat + 1}, your partner," if seat in partners else f"seat {seat + 1}"
            sizes.append((f"{who} has {len(state.racks[seat])}",))
    lines.append(spaced("Left to draw: ", [(counted(len(state.pool), game.tileset.piece),), *sizes]))
    rack = in_number_order(state.rack) if by_number else in_rack_order(state.rack)
    return [*lines, ("Rack: ", tuple(rack) or "empty")]


def mechanics_lines(game: Game, state: State) -> list[Line]:
    """Return what the mechanics show to the seat to move, apart from the table."""
    others = [each for each in game.mechanics if each is not game.table_role and overrides(each, Prose.show)]
    return _as_lines(line for mechanic in others for line in cast(Prose, mechanic).show(game, state))


def result_sentence(game: Game, state: State, name_of: Callable[[int], str]) -> str:
    """Return the sentence that says who won a deal, and how."""
    outcome = game.outcome(state)
    first_out = winning_turn(state).seat
    if outcome.winners:
        winning_teams = {team_of(game, seat) for seat in outcome.winners}
        won = "won" if len(winning_teams) == 1 else "share the win"
        result = f"{listed(map(name_of, outcome.winners), 'and')} {won}"
    else:
        result = "nobody won"

    turns = counted(state.turn, "turn")
    if state.ending != OUT:
        return f"{as_sentence(result)} The deal ended after {turns}, for this reason: {state.ending}."
    if first_out in outcome.winners:
        return as_sentence(f"{result} by going out, after {turns}")
    return as_sentence(f"{result} on points, although {name_of(first_out)} went out, after {turns}")


def picture_text(game: Game, state: State, everything: bool = False) -> str:
    return "\n".join(line_text(game.pictured(state), line) for line in picture(game, state, everything))


def table_picture(game: Game, state: State) -> list[Line]:
    """Return the table as its mechanic draws it, or else as text."""
    game = game.pictured(state)
    if overrides(game.table_role, Prose.show):
        return _as_lines(cast(Prose, game.table_role).show(game, state))
    return [("Table: ", game.table_text(state.table) or "empty")]


def _as_lines(shown: Iterable[str | Line]) -> list[Line]:
    return [(line,) if isinstance(line, str) else line for line in shown]
