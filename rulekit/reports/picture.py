"""A state as lines of text."""

from collections.abc import Sequence
from typing import cast

from rulekit.base.errors import counted, listed
from rulekit.engine import Game, Prose, State
from rulekit.engine.game import overrides
from rulekit.mechanics.seats import OUT
from rulekit.mechanics.teams import side_of, team_of
from rulekit.reports.text import table
from rulekit.tiles.tile import in_number_order, in_rack_order


def picture(game: Game, state: State, everything: bool = False, by_number: bool = False) -> list[str]:
    """What the seat to move sees or, with `everything`, the other racks too."""
    game = game.pictured(state)
    lines = [line for show in game.each(Prose.show) for line in show(game, state)]
    if not overrides(game.table_role, Prose.show):
        lines = table_picture(game, state) + lines
    others = [(seat, rack) for seat, rack in enumerate(state.racks, 1) if seat != state.seat + 1]
    if everything:
        lines += [f"Seat {seat}: {game.tileset.text(in_rack_order(rack))}" for seat, rack in others]
    partners = side_of(game, state, state.seat)
    names = {seat: f"seat {seat}, your partner," if seat - 1 in partners else f"seat {seat}" for seat, _ in others}
    sizes = [] if everything else [f"{names[seat]} has {len(rack)}" for seat, rack in others]
    lines.append("   ".join([f"To draw: {counted(len(state.pool), game.tileset.piece)}", *sizes]))
    rack = in_number_order(state.rack) if by_number else in_rack_order(state.rack)
    return [*lines, f"Rack: {game.tileset.text(rack) or 'empty'}"]


def table_picture(game: Game, state: State) -> list[str]:
    """The table as its mechanic draws it, or else as text."""
    game = game.pictured(state)
    if overrides(game.table_role, Prose.show):
        return list(cast(Prose, game.table_role).show(game, state))
    return [f"Table: {game.table_text(state.table) or 'empty'}"]


def news(game: Game, before: State | None, after: State) -> list[str]:
    """Since an earlier state of the deal, or since it began."""
    return [item for each in game.each(Prose.news) for item in each(game, before or State([], []), after)]


def ending(game: Game, state: State, players: Sequence[str]) -> list[str]:
    game = game.pictured(state)
    outcome = game.outcome(state)
    winners = listed((f"seat {seat + 1}" for seat in outcome.winners), "and")
    how = "by going out" if state.ending == OUT else f"({state.ending})"
    if state.ending == OUT and state.seat not in outcome.winners:
        how = f"on points, as seat {state.seat + 1} went out"
    rows = [
        [f"seat {seat + 1}", name, f"{outcome.scores[seat]:+g}", game.tileset.text(in_rack_order(state.racks[seat]))]
        for seat, name in enumerate(players)
    ]
    won = "Won" if len({team_of(game, seat) for seat in outcome.winners}) == 1 else "Won jointly"
    result = f"{won} by {winners}" if outcome.winners else "Nobody wins"
    return [f"{result} {how}, after {counted(state.turn, 'turn')}.", *table(rows, [2], "  ")]
