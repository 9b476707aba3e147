"""Looks for steps that lead to a table which the joker rules refuse as one step."""

from rulekit.engine import Game, Position
from rulekit.mechanics.jokers import Jokers
from rulekit.mechanics.jokers.steps.ordering import tables_on_the_way
from rulekit.mechanics.shared.actions import Play


def is_judged_in_steps(game: Game) -> bool:
    return game.has(Jokers) and game.mechanic(Jokers).in_steps


def is_about_jokers(game: Game, rule: str | None) -> bool:
    return game.has(Jokers) and rule in [each.name for each in Jokers.settings().values()]


def steps_to(game: Game, position: Position, effort: str) -> list[str]:
    """The table after each step; none if no steps lead there. It raises `OutOfWork` if it cannot tell."""
    play = Play.between(game.read_table(position.get("table", "")), game.read_table(position["after"]))
    via = tables_on_the_way(game.mechanic(Jokers).walk(game), play, effort)
    return list(map(game.table_text, (*via, play.after))) if via else []
