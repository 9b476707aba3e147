"""A match of several deals: when it ends, who begins each deal, and who wins."""

import re
from collections.abc import Iterator, Sequence

from attrs import frozen

from rulekit.base.errors import Problem, counted, error, warning
from rulekit.engine import (
    MOST_DEALS,
    BaseMechanic,
    Game,
    Key,
    MatchRules,
    Outcome,
    ParsedPosition,
    Position,
    Positions,
    Prose,
    Purpose,
    Sentence,
    State,
)
from rulekit.language.component import setting
from rulekit.language.expressions import Formula
from rulekit.language.formulas import amount
from rulekit.language.values import Amount, Choice, Expression, Number
from rulekit.language.variables import Scene, Type, Variable
from rulekit.rummy.teams import seat_scene

_SCORE = re.compile(r"-?\d{1,9}(?:\.\d+)?")
_MINUS_SIGNS = str.maketrans("\u2212\u2013", "--")


def _total(scene: Scene) -> float:
    match: Match = scene.game.mechanic(Match)
    return match.totals(scene.subject)[scene.seat]


def _deals_won(deals: Sequence[Outcome], seat: int) -> int:
    return len([deal for deal in deals if seat in deal.winners])


def _read_outcome(deal: str) -> Outcome:
    """Return the outcome of a deal that is written as its scores. The highest score is taken to have won."""
    if len(deal.split()) > 1:  # Where spaces separate the scores, a comma may mark thousands.
        deal = re.sub(r"(?<=\d),(?=\d{3}\b)", "", deal)
    scores = tuple(float(word) if "." in word else int(word) for word in _SCORE.findall(deal.translate(_MINUS_SIGNS)))
    winners = tuple(seat for seat, score in enumerate(scores) if score == max(scores))
    return Outcome(scores, winners, zero_sum=False)


@frozen(kw_only=True)
class Match(BaseMechanic, MatchRules, Positions, Prose):
    name = "match"
    precedence = 70
    heading = "A match"
    keys = {
        "scored": Key(
            "The scores of a match's deals so far, with | between deals.",
            Purpose.QUESTION | Purpose.SCORES,
            "Scores so far",
        )
    }
    results = ("totals", "match-over", "match-winner")
    variables = (
        Variable("match", "total", Type.NUMBER, "their total", _total),
        Variable(
            "match",
            "deals-won",
            Type.NUMBER,
            "the number of deals that they have won",
            lambda s: _deals_won(s.subject, s.seat),
        ),
        Variable("match", "deals-played", Type.NUMBER, "the number of deals played", lambda s: len(s.subject)),
    )

    target: int | Formula | None = setting(
        "match.target",
        Amount(1, 1_000_000, or_none=True, only=("players",)),
        "The total that ends a match.",
    )
    start: int = setting("match.start", Number(0, 1_000_000), "The total with which all begin a match.", as_before="0")
    until: Formula = setting(
        "match.until",
        Expression(
            "match", "seat", gives=Type.TRUTH, only=("total", "deals-won", "deals-played", "seat", "team", "players")
        ),
        "Ends a match once it holds for any player, after a deal.",
        as_before="no",
    )
    deals: int | Formula = setting(
        "match.deals", Amount(1, MOST_DEALS, only=("players",)), "The deals in a match that neither of those ends."
    )
    starts: str = setting(
        "match.starts",
        Choice("next-seat", "winner", "loser", "same-way"),
        "Who begins each later deal: the next seat, the last deal's winner or its lowest score, or as `starts` says.",
        as_before="next-seat",
    )
    winner: str = setting(
        "match.winner",
        Choice("points", "deals"),
        "Whether a match goes to the highest total, or to most deals won, with the totals settling a tie.",
        as_before="points",
    )

    @property
    def _has_a_condition(self) -> bool:
        return self.until.text not in ("no", "false", "off")

    def is_over(self, game: Game, deals: Sequence[Outcome]) -> bool:
        return len(deals) >= MOST_DEALS or self._is_finished(game, deals)

    def is_cut_off(self, game: Game, deals: Sequence[Outcome]) -> bool:
        return not self._is_finished(game, deals)

    def _is_finished(self, game: Game, deals: Sequence[Outcome]) -> bool:
        if not deals:
            return False
        players = len(deals[0].scores)
        scene = seat_scene(game, players)
        if self.target is None and not self._has_a_condition:
            return len(deals) >= amount(self.deals, scene)
        if self.target is not None and max(self.totals(deals)) >= amount(self.target, scene):
            return True
        return any(self.until(scene._replace(seat=seat, subject=deals)) for seat in range(players))

    def totals(self, deals: Sequence[Outcome]) -> list[float]:
        return [self.start + sum(scores) for scores in zip(*(deal.scores for deal in deals), strict=True)]

    def next_starter(self, deals: Sequence[Outcome], first_starter: int) -> int | None:
        if self.starts == "same-way":
            return None
        scores, winners, _ = deals[-1]
        in_turn = (first_starter + len(deals)) % len(scores)
        if self.starts == "next-seat":
            return in_turn
        losers = tuple(seat for seat, score in enumerate(scores) if score == min(scores))
        seats = winners if self.starts == "winner" else losers
        # Among partners, or in a tie, the seat whose turn to begin would come soonest begins.
        return min(seats, key=lambda seat: (seat - in_turn) % len(scores), default=in_turn)

    def winners(self, game: Game, deals: Sequence[Outcome]) -> list[int]:
        ranks = []
        for seat, total in enumerate(self.totals(deals)):
            ranks.append((_deals_won(deals, seat), total) if self.winner == "deals" else (total,))
        return [seat for seat, rank in enumerate(ranks) if rank == max(ranks)]

    def find_warnings(self, game: Game) -> Iterator[Problem]:
        rules = game.rules
        target = self.places["match.target"]
        if self._has_a_condition and rules.is_changed("match.deals"):
            message = "`match.deals` has no effect, because `match.until` ends the match"
            fix = f"remove it, and add `or deals-played >= {self.deals}` to `match.until`"
            yield warning(message, self.places["match.deals"], fix, (self.places["match.until"],))
        if self.target is None:
            return
        if rules.is_changed("match.deals"):
            message = "`match.deals` has no effect, because the match has a target"
            yield warning(message, self.places["match.deals"], "set `match.target: none`, or remove it", (target,))
        if self.winner == "deals" and not rules.is_changed("match.winner"):
            message = "whoever reaches the target may still lose, for the match goes to most deals won"
            yield warning(message, target, "set `match.winner: points`", (self.places["match.winner"],))
        for name, value in (("score.zero-sum", False), ("score.loss", "0")):
            if rules.values.get(name) == value and rules.values.get("score.bonus") == "0":
                place, other = rules.latest_first(target, rules.settings[name].place)
                message = f"a winner scores 0, so no total rises to {self.target} and a match runs {MOST_DEALS:,} deals"
                yield warning(message, place, "give the winner a `score.bonus`, or set `match.target: none`", (other,))

    def report(self, game: Game, before: State, after: State, position: ParsedPosition) -> Position:
        if "scored" not in position:
            return {}
        deals = [_read_outcome(deal) for deal in position["scored"].split("|")]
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
        found: dict[str, object] = {"totals": self.totals(deals), "match-over": self.is_over(game, deals)}
        if self.is_over(game, deals):
            found["match-winner"] = [seat + 1 for seat in self.winners(game, deals)]
        return found

    def sentences(self, game: Game) -> Iterator[Sentence]:
        if self.start:
            yield self.say(f"Each player begins a match with a total of {self.start}.", "match.start")
        if self.target is not None:
            yield self.say_value("A match runs until someone's total reaches", self.target, "match.target")
        if self._has_a_condition:
            also = " also" if self.target else ""
            yield self.say(f"A match{also} ends after a deal if, for any player, {self.until.in_words}.", "match.until")
        has_fixed_length = self.target is None and not self._has_a_condition
        if has_fixed_length and isinstance(self.deals, int):
            yield self.say(f"A match is {counted(self.deals, 'deal')}.", "match.deals", "match.target")
        elif has_fixed_length:
            yield self.say_value("The number of deals in a match is", self.deals, "match.deals")
        if not has_fixed_length or self.deals != 1:
            first = {
                "next-seat": "In each later deal, the first turn passes on to the next seat.",
                "winner": "The winner of a deal goes first in the next.",
                "loser": "Whoever scores lowest in a deal goes first in the next.",
                "same-way": "Who goes first is settled in the same way for every deal.",
            }
            yield self.say(first[self.starts], "match.starts")
            wins = {
                "points": "The highest total wins the match.",
                "deals": "Whoever wins most deals wins the match. The totals settle a tie.",
            }
            yield self.say(wins[self.winner], "match.winner")
