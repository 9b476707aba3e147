"""A match of several deals: when it ends, who begins each deal, and who wins."""

from collections.abc import Iterator, Sequence
from math import floor
from random import Random

from attrs import evolve, frozen

from rulekit.base.english import counted
from rulekit.base.errors import Problem, error, warning
from rulekit.engine import (
    MOST_DEALS,
    NEW_MATCH,
    Action,
    BaseMechanic,
    Game,
    Key,
    MatchRules,
    MatchState,
    ParsedPosition,
    Position,
    Positions,
    Prose,
    Purpose,
    SeatSlot,
    Sentence,
    State,
)
from rulekit.engine.position import whole_number
from rulekit.language.component import setting
from rulekit.language.expressions import Formula
from rulekit.language.formulas import amount
from rulekit.language.values import TRUTHS, Amount, Choice, Expression, Number
from rulekit.language.variables import EVERYWHERE, Scene, Type, Variable
from rulekit.mechanics.match.scored import scored_deals
from rulekit.rummy.counters import counters_of
from rulekit.rummy.matches import DEAL_NUMBER
from rulekit.rummy.teams import seat_scene, team_of
from rulekit.rummy.tiles import tiles_dealt
from rulekit.tiles.tile import Tile, without

_AFTER_A_DEAL = Expression(
    "match",
    "seat",
    gives=Type.TRUTH,
    only=("total", "deals-won", "deals-played", "seat", "team", "players", "match counter", "shared match counter"),
)
# These two slots are filled only if a rule of the deal reads them.
_TOTAL = SeatSlot(
    "total",
    0,
    key="The player's total score at the start of the deal.",
    variable="the player's total from the earlier deals",
    may_be_negative=True,
)
_DEALS_WON = SeatSlot(
    "deals-won",
    0,
    key="How many earlier deals of the match the player has won.",
    variable="the number of deals that the player has won",
)
_SAMPLE_TOTALS = (0, -200, -50, 50, 200, 1000)  # for made-up positions


def _total(scene: Scene) -> float:
    match: Match = scene.game.mechanic(Match)
    return match.totals(scene.subject)[scene.seat]


def _deals_won(match: MatchState, seat: int) -> int:
    return len([deal for deal in match.outcomes if seat in deal.winners])


def _deal_number(scene: Scene) -> int:
    """Return the number of the deal. A rule about a tile or a meld is asked without a state, and so asks the game."""
    number: int = scene.state.match.deal_number if scene.state else scene.game.deal_number
    return number


def _standings_read(game: Game) -> list[SeatSlot[int]]:
    return [slot for slot in (_TOTAL, _DEALS_WON) if game.rules.reads(slot.name, "seat")]


def _is_set(condition: Formula) -> bool:
    """Return whether a condition is anything other than a plain `no`."""
    return TRUTHS.get(condition.text, True)


def _playing(match: MatchState) -> Sequence[int]:
    """Return the seats that are still in a match of which at least one deal is over."""
    return match.playing(len(match.outcomes[0].scores))


def _scene_after_deal(game: Game, match: MatchState, seat: int = 0) -> Scene:
    """Return the scene in which a seat is asked about the match. The deal in question is the one just played."""
    racks: list[list[Tile]] = [[] for _ in match.outcomes[0].scores]
    state = State(racks, [], marks=dict(match.marks), match=match._replace(deal_number=match.deal_number - 1))
    return Scene(game, state, seat, match)


@frozen(kw_only=True)
class Match(BaseMechanic, MatchRules, Positions, Prose):
    name = "match"
    precedence = 70
    heading = "A match"
    declared_state = (_TOTAL, _DEALS_WON)
    keys = {
        "scored": Key(
            "The scores of a match's deals so far, with | between deals.",
            Purpose.QUESTION | Purpose.SCORES,
            "Scores so far",
        ),
        DEAL_NUMBER: Key(
            "Which deal of its match this is. By default the first, or the one after those that are `scored`.",
            Purpose.CIRCUMSTANCE | Purpose.NAMES_TILES,
            "Deal",
        ),
        "absent": Key("The seats that have left the match, as in `2 3`.", Purpose.EMPTY_SEATS | Purpose.CIRCUMSTANCE),
    }
    results = ("totals", "match-out", "match-over", "match-winner")
    result_labels = {
        "totals": "match totals",
        "match-out": "seats out of the match",
        "match-over": "the match is over",
        "match-winner": "winning seats",
    }
    variables = (
        Variable(EVERYWHERE, DEAL_NUMBER, Type.NUMBER, "the number of the deal", _deal_number),
        Variable("match", "total", Type.NUMBER, "their total", _total),
        Variable(
            "match",
            "deals-won",
            Type.NUMBER,
            "the number of deals that they have won",
            lambda s: _deals_won(s.subject, s.seat),
        ),
        Variable("match", "deals-played", Type.NUMBER, "the number of deals played", lambda s: len(s.subject.outcomes)),
    )

    target: int | Formula | None = setting(
        "match.target",
        Amount(1, 1_000_000, or_none=True, only=("players",)),
        "The match ends when a player's total score reaches this number.",
    )
    start: int = setting(
        "match.start", Number(0, 1_000_000), "Every player begins a match with this total score.", as_before="0"
    )
    until: Formula = setting(
        "match.until",
        _AFTER_A_DEAL,
        "The match ends after a deal if this condition is true for any player.",
        as_before="no",
    )
    out: Formula = setting(
        "match.out",
        _AFTER_A_DEAL,
        "A player leaves the match after a deal if this condition is true for them. The others play on until one is "
        "left.",
        as_before="no",
    )
    deals: int | Formula = setting(
        "match.deals",
        Amount(1, MOST_DEALS, only=("players",)),
        "A match has this many deals, unless it is ended by `match.target`, `match.until` or `match.out` instead.",
    )
    starts: str = setting(
        "match.starts",
        Choice("next-seat", "winner", "loser", "same-way"),
        "Each deal after the first is started by the next seat (next-seat), by the last deal's winner (winner), by "
        "its lowest scorer (loser), or by a player who is chosen as in the first deal (same-way).",
        as_before="next-seat",
    )
    winner: str = setting(
        "match.winner",
        Choice("points", "deals", "finisher"),
        "A match is won by the highest total score (points), by the most deals won (deals), or by the player who "
        "meets `match.until` (finisher). The total scores break a tie.",
        as_before="points",
    )

    @property
    def _has_fixed_length(self) -> bool:
        return self.target is None and not _is_set(self.until) and not _is_set(self.out)

    def affects_deals(self, game: Game) -> bool:
        remembers = any(counter.lasts_a_match for counter in counters_of(game).values())
        return game.changes_with_deal or remembers or _is_set(self.out) or bool(_standings_read(game))

    def length(self, game: Game, players: int) -> int | None:
        return amount(self.deals, seat_scene(game, players)) if self._has_fixed_length else None

    def deal_number_in(self, position: Position) -> int:
        following = len(position["scored"].split("|")) + 1 if "scored" in position else None
        if DEAL_NUMBER not in position:
            return following or 1
        number = whole_number(position[DEAL_NUMBER], DEAL_NUMBER)
        if not 1 <= number <= MOST_DEALS:
            raise error(f"there is no deal {number:,}", fix=f"write 1 to {MOST_DEALS:,}", key=DEAL_NUMBER)
        if following not in (None, number):
            message = f"`{DEAL_NUMBER}` is {number}, but the deal after those of `scored` is {following}"
            raise error(message, fix="leave it out", key=DEAL_NUMBER)
        return number

    def leavers(self, game: Game, match: MatchState) -> list[int]:
        leaving = [seat for seat in _playing(match) if self.out(_scene_after_deal(game, match, seat))]
        if len(leaving) < len(_playing(match)):
            return leaving
        return without(leaving, self.winners(game, match))  # somebody must be left to win

    def is_over(self, game: Game, match: MatchState) -> bool:
        return len(match.outcomes) >= MOST_DEALS or self._is_finished(game, match)

    def is_cut_off(self, game: Game, match: MatchState) -> bool:
        return not self._is_finished(game, match)

    def _is_finished(self, game: Game, match: MatchState) -> bool:
        if not match.outcomes:
            return False
        scene = _scene_after_deal(game, match)
        playing = _playing(match)
        if self._has_fixed_length:
            return len(match.outcomes) >= amount(self.deals, scene)
        if len({team_of(game, seat) for seat in playing}) == 1:
            return True
        if tiles_dealt(game, len(scene.state.racks), match) > len(game.tileset.tiles):
            return True
        totals = self.totals(match)
        if self.target is not None and max(totals[seat] for seat in playing) >= amount(self.target, scene):
            return True
        return any(self.until(scene._replace(seat=seat)) for seat in playing)

    def totals(self, match: MatchState) -> list[float]:
        return [self.start + sum(scores) for scores in zip(*(deal.scores for deal in match.outcomes), strict=True)]

    def next_starter(self, match: MatchState, first_starter: int) -> int | None:
        if self.starts == "same-way":
            return None
        scores, winners, _ = match.outcomes[-1]
        playing = _playing(match)
        in_turn = playing[(first_starter + len(match.outcomes)) % len(playing)]
        if self.starts == "next-seat":
            return in_turn
        lowest = min(scores[seat] for seat in playing)
        losers = [seat for seat in playing if scores[seat] == lowest]
        seats = [seat for seat in winners if seat in playing] if self.starts == "winner" else losers
        # If several seats qualify, choose the one that `next-seat` would reach first.
        return min(seats, key=lambda seat: (seat - in_turn) % len(scores), default=in_turn)

    def winners(self, game: Game, match: MatchState) -> list[int]:
        totals = self.totals(match)
        results = {seat: (self._main_result(game, match, seat), totals[seat]) for seat in _playing(match)}
        return [seat for seat, result in results.items() if result == max(results.values())]

    def _main_result(self, game: Game, match: MatchState, seat: int) -> int:
        """Return the number by which `match.winner` ranks a seat. The total scores break a tie in it."""
        if self.winner == "deals":
            return _deals_won(match, seat)
        if self.winner == "finisher":
            side = [each for each in _playing(match) if team_of(game, each) == team_of(game, seat)]
            has_finished = any(self.until(_scene_after_deal(game, match, each)) for each in side)
            return 1 if has_finished else 0
        return 0

    def set_up(self, game: Game, state: State) -> None:
        for slot in _standings_read(game):
            for seat, value in enumerate(self._standings(state, slot)):
                slot.set(state, seat, value)

    def _standings(self, state: State, slot: SeatSlot[int]) -> list[int]:
        """Return each seat's total, rounded down, or its number of deals won."""
        if slot is _DEALS_WON:
            return [_deals_won(state.match, seat) for seat in range(len(state.racks))]
        if not state.match.outcomes:
            return [self.start] * len(state.racks)
        return [floor(total) for total in self.totals(state.match)]

    def find_warnings(self, game: Game) -> Iterator[Problem]:
        rules = game.rules
        target = self.places["match.target"]
        for name in ("match.until", "match.out"):
            if _is_set(rules[name]) and rules.is_changed("match.deals"):
                message = f"`match.deals` has no effect, because `{name}` ends the match"
                fix = f"remove it, and end the match with `deals-played >= {self.deals}` in `match.until`"
                yield warning(message, self.places["match.deals"], fix, (self.places[name],))
                break
        if self.winner == "finisher" and not _is_set(self.until):
            message = "nobody is ever the finisher, because `match.until` is not set"
            yield warning(
                message, self.places["match.winner"], "say what finishes a match, as in `match.until: phase > 3`"
            )
        if self.target is None:
            return
        if rules.is_changed("match.deals"):
            message = "`match.deals` has no effect, because the match has a target"
            yield warning(message, self.places["match.deals"], "set `match.target: none`, or remove it", (target,))
        if self.winner == "deals" and not rules.is_changed("match.winner"):
            message = "whoever reaches the target may still lose, because the most deals won decide the match"
            yield warning(message, target, "set `match.winner: points`", (self.places["match.winner"],))
        for name, value in (("score.zero-sum", False), ("score.loss", "0")):
            if rules.values.get(name) == value and rules.values.get("score.bonus") == "0":
                place, other = rules.latest_first(target, rules.settings[name].place)
                message = f"a winner scores 0, so no total rises to {self.target} and a match runs {MOST_DEALS:,} deals"
                yield warning(message, place, "give the winner a `score.bonus`, or set `match.target: none`", (other,))

    def arrange(self, game: Game, state: State, position: ParsedPosition) -> None:
        deals = scored_deals(game, position)
        if deals and len(deals[0].scores) == len(state.racks):
            state.match = state.match._replace(outcomes=tuple(deals))
        state.match = state.match._replace(deal_number=self.deal_number_in(position))
        for slot in _standings_read(game):
            for seat, value in enumerate(self._standings(state, slot)):
                if seat != state.seat or slot.name not in position:
                    slot.set(state, seat, value)

    def _match_so_far(self, game: Game, state: State, position: Position) -> MatchState:
        """Return the match after the deals of `scored`. The position's counters are used after each of those deals."""
        match = NEW_MATCH
        for outcome in scored_deals(game, position):
            match = match.after(outcome, game.lasting_marks(state))
            match = match.without(self.leavers(game, match))
        return match

    def note(self, game: Game, state: State, moves: tuple[Action, ...]) -> Position:
        keys: dict[str, object] = {slot.name: slot.get(state, state.seat) for slot in _standings_read(game)}
        if game.changes_with_deal:
            keys[DEAL_NUMBER] = state.match.deal_number
        if absent := state.match.absent:
            seats = " ".join(str(seat + 1) for seat in sorted(absent))
            keys |= {"absent": seats, "seat": state.seat + 1, "players": len(state.racks)}
        return keys

    def make_up(self, game: Game, random: Random, position: Position) -> Position:
        samples = {_TOTAL: _SAMPLE_TOTALS, _DEALS_WON: (0, 1, 2, 3)}
        keys = {slot.name: random.choice(samples[slot]) for slot in _standings_read(game)}
        if game.changes_with_deal:
            keys[DEAL_NUMBER] = game.deal_number
        return keys

    def report(self, game: Game, before: State, after: State, position: ParsedPosition) -> Position:
        if "scored" not in position:
            return {}
        match = self._match_so_far(game, before, position)
        if after.ending and "others" in position:
            players = len(match.outcomes[0].scores)
            if len(after.racks) != players:
                message = (
                    f"`scored` has scores for {counted(players, 'player')}, but the position has {len(after.racks)}"
                )
                raise error(message, fix="give every other player's rack in `others`", key="scored")
            if set(match.absent) - set(after.match.absent):
                seats = " ".join(str(seat + 1) for seat in match.absent)
                fix = f"give `absent: {seats}`, and no rack for a seat that has left"
                raise error("somebody has left the match in the deals of `scored`", fix=fix, key="scored")
            match = game.match_after(evolve(after, match=match._replace(absent=after.match.absent)))

        found: dict[str, object] = {"totals": self.totals(match), "match-over": self.is_over(game, match)}
        if match.absent:
            found["match-out"] = sorted(seat + 1 for seat in match.absent)
        if self.is_over(game, match):
            found["match-winner"] = [seat + 1 for seat in self.winners(game, match)]
        return found

    def show(self, game: Game, state: State) -> Iterator[str]:
        if game.changes_with_deal:
            yield f"Deal {state.match.deal_number} of the match"

    def news(self, game: Game, before: State, after: State) -> Iterator[str]:
        if after.ending:
            for seat in without(game.match_after(after).absent, after.match.absent):
                yield f"seat {seat + 1} leaves the match"

    def sentences(self, game: Game) -> Iterator[Sentence]:
        if self.start:
            yield self.say(f"Each player begins a match with a total of {self.start}.", "match.start")
        if self.target is not None:
            yield self.say_value("A match goes on until someone's total reaches", self.target, "match.target")
        if _is_set(self.out):
            text = (
                f"A player leaves the match after a deal if {self.out.in_words}. The others play on until one is left."
            )
            yield self.say(text, "match.out")._replace(formulas=(self.out,))
            text = "If that would leave nobody in the match, whoever is ahead stays."
            yield self.say(text, "match.out", ours=True, small=True)
        if _is_set(self.until):
            also = " also" if self.target or _is_set(self.out) else ""
            text = f"A match{also} ends after a deal if, for any player, {self.until.in_words}."
            yield self.say(text, "match.until")._replace(formulas=(self.until,))
        deal = game.rules["deal"]
        if not self._has_fixed_length and isinstance(deal, Formula) and DEAL_NUMBER in deal.uses:
            yield self.say("A match also ends if there are too few tiles for the next deal.", ours=True)
        if self._has_fixed_length and isinstance(self.deals, int):
            yield self.say(f"A match is {counted(self.deals, 'deal')}.", "match.deals", "match.target")
        elif self._has_fixed_length:
            yield self.say_value("The number of deals in a match is", self.deals, "match.deals")
        if not self._has_fixed_length or self.deals != 1:
            first = {
                "next-seat": "In each new deal, the next seat goes first.",
                "winner": "The winner of a deal goes first in the next.",
                "loser": "Whoever scores lowest in a deal goes first in the next.",
                "same-way": "Who goes first is settled in the same way for every deal.",
            }
            yield self.say(first[self.starts], "match.starts")
            wins = {
                "points": "The highest total score wins the match.",
                "deals": "Whoever wins the most deals wins the match. In a tie, the higher total score wins.",
                "finisher": "The player who ends the match in that way wins it. In a tie, the higher total score wins.",
            }
            among = " Those who have left do not count." if _is_set(self.out) else ""
            yield self.say(wins[self.winner] + among, "match.winner")
