"""Several deals, and who wins them as a whole."""

import re
from collections.abc import Iterator, Sequence

from attrs import frozen

from rulekit.base.errors import Problem, counted, error, warning
from rulekit.engine import BaseMechanic, Game, Outcome, Position, Positions, Prose, Sentence, State
from rulekit.language.component import setting
from rulekit.language.values import Choice, Number

MOST_DEALS = 1000
_SCORE = re.compile(r"-?\d{1,9}(?:\.\d+)?")
_MINUS_SIGNS = str.maketrans("\u2212\u2013", "--")


def totals(deals: Sequence[Outcome]) -> list[float]:
    return [sum(scores) for scores in zip(*(deal.scores for deal in deals), strict=True)]


def _written(deal: str) -> Outcome:
    """A deal that is known by its scores alone was won by the highest."""
    if len(deal.split()) > 1:  # else commas stand between the scores
        deal = re.sub(r"(?<=\d),(?=\d{3}\b)", "", deal)
    scores = tuple(float(word) if "." in word else int(word) for word in _SCORE.findall(deal.translate(_MINUS_SIGNS)))
    winners = tuple(seat for seat, score in enumerate(scores) if score == max(scores))
    return Outcome(scores, winners, zero_sum=False)


@frozen(kw_only=True)
class Match(BaseMechanic, Positions, Prose):
    name = "match"
    precedence = 70
    heading = "A match"
    keys = {"scored": "The scores of a match's deals so far, with | between deals."}
    results = ("totals", "match-over", "match-winner")

    target: int | None = setting(
        "match.target",
        Number(1, 1_000_000, or_none=True),
        "The total that ends a match; with none, `match.deals` does.",
    )
    deals: int = setting("match.deals", Number(1, MOST_DEALS), "The deals in a match that has no target.")
    winner: str = setting(
        "match.winner",
        Choice("points", "deals"),
        "Whether a match goes to the highest total, or to most deals won, with the totals settling a tie.",
        as_before="points",
    )

    def is_over(self, deals: Sequence[Outcome]) -> bool:
        if self.target is None:
            return len(deals) >= self.deals
        return len(deals) >= MOST_DEALS or max(totals(deals), default=0) >= self.target

    def is_cut_off(self, deals: Sequence[Outcome]) -> bool:
        """Whether a match that is over stopped short of its target."""
        return self.target is not None and max(totals(deals)) < self.target

    def winners(self, deals: Sequence[Outcome]) -> list[int]:
        ranks = []
        for seat, total in enumerate(totals(deals)):
            won = sum(seat in deal.winners for deal in deals)
            ranks.append((won, total) if self.winner == "deals" else (total,))
        return [seat for seat, rank in enumerate(ranks) if rank == max(ranks)]

    def doubts(self, game: Game) -> Iterator[Problem]:
        if self.target is None:
            return
        rules, target = game.rules, self.places["match.target"]
        if rules.is_changed("match.deals"):
            fix = "set `match.target: none`, or remove it"
            yield warning(
                "`match.deals` has no effect, because the match has a target",
                self.places["match.deals"],
                fix,
                (target,),
            )
        if self.winner == "deals" and not rules.is_changed("match.winner"):
            message = "whoever reaches the target may still lose, for the match goes to most deals won"
            yield warning(message, target, "set `match.winner: points`", (self.places["match.winner"],))
        for name, value in (("score.zero-sum", False), ("score.loss", "0")):
            if rules.values.get(name) == value and rules.values.get("score.bonus") == "0":
                place, other = rules.latest_first(target, rules.settings[name].place)
                message = f"a winner scores 0, so no total rises to {self.target} and a match runs {MOST_DEALS:,} deals"
                yield warning(message, place, "give the winner a `score.bonus`, or set `match.target: none`", (other,))

    def report(self, game: Game, before: State, after: State, position: Position) -> Position:
        if "scored" not in position:
            return {}
        deals = [_written(deal) for deal in position["scored"].split("|")]
        if len({len(deal.scores) for deal in deals}) > 1:
            raise error(
                "the deals of `scored` have different numbers of players", fix="write `+5 -5 | -9 +9`", key="scored"
            )
        if len(deals[0].scores) not in game.rules["players"]:
            players = f"{counted(len(deals[0].scores), 'player')}, but the game is for {game.rules.values['players']}"
            raise error(f"`scored` is of {players}", fix="write `+5 -5 | -9 +9`", key="scored")
        if after.ending and "others" in position:
            if len(after.racks) != len(deals[0].scores):
                players = f"{counted(len(deals[0].scores), 'player')}, but the position has {len(after.racks)}"
                raise error(f"`scored` is of {players}", fix="give every other player's rack in `others`", key="scored")
            deals.append(game.outcome(after))
        found: dict[str, object] = {"totals": totals(deals), "match-over": self.is_over(deals)}
        if self.is_over(deals):
            found["match-winner"] = [seat + 1 for seat in self.winners(deals)]
        return found

    def sentences(self, game: Game) -> Iterator[Sentence]:
        if self.target is None:
            yield self.say(f"A match is {counted(self.deals, 'deal')}.", "match.deals", "match.target")
        else:
            yield self.say(f"A match runs until someone's total reaches {self.target}.", "match.target")
        if self.target is not None or self.deals > 1:
            yield self.say("The first turn passes on with each deal.")
            wins = {
                "points": "The highest total wins the match.",
                "deals": "Whoever wins most deals wins the match. The totals settle a tie.",
            }
            yield self.say(wins[self.winner], "match.winner")
