"""Several deals, with their scores added up."""

import re
from collections.abc import Iterator, Sequence

from attrs import frozen

from rulekit.engine import Game, Mechanic, Position, Sentence, State
from rulekit.errors import Problem, counted, error, warning
from rulekit.language.component import setting
from rulekit.language.values import Number

MOST_DEALS = 1000


def totals(deals: Sequence[Sequence[float]]) -> list[float]:
    return [sum(scores) for scores in zip(*deals, strict=True)]


@frozen(kw_only=True)
class Match(Mechanic):
    name = "match"
    heading = "A match"
    keys = {"scored": "The scores of a match's deals so far, with | between deals."}
    results = ("totals", "match-over")

    target: int | None = setting(
        "match.target",
        Number(1, 1_000_000, or_none=True),
        "The total that ends a match; with none, `match.deals` does.",
    )
    deals: int = setting("match.deals", Number(1, MOST_DEALS), "The deals in a match that has no target.")

    def is_over(self, deals: Sequence[Sequence[float]]) -> bool:
        if self.target is None:
            return len(deals) >= self.deals
        return len(deals) >= MOST_DEALS or max(totals(deals), default=0) >= self.target

    def doubts(self, game: Game) -> Iterator[Problem]:
        if self.target is not None and game.rules.is_changed("match.deals"):
            fix, cause = "set `match.target: none`, or remove it", (self.places["match.target"],)
            yield warning("`match.deals` is idle, for the match has a target", self.places["match.deals"], fix, cause)

    def report(self, game: Game, before: State, after: State, position: Position) -> Position:
        if "scored" not in position:
            return {}
        deals = [list(map(int, re.findall(r"-?\d{1,9}", deal))) for deal in position["scored"].split("|")]
        if len(set(map(len, deals))) > 1:
            raise error("the deals of `scored` have different numbers of players", fix="write `+5 -5 | -9 +9`")
        return {"totals": totals(deals), "match-over": self.is_over(deals)}

    def sentences(self, game: Game) -> Iterator[Sentence]:
        ending = "The first turn passes on with each deal, and the highest total wins."
        if self.target is None:
            text = f"A match is {counted(self.deals, 'deal')}." + f" {ending}" * (self.deals > 1)
            yield self.say(text, "match.deals", "match.target")
        else:
            yield self.say(f"A match runs until someone's total reaches {self.target}. {ending}", "match.target")
