"""Going out, and paying for the tiles that are left."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from attrs import frozen

from rulekit.base.errors import Problem, warning
from rulekit.engine import Action, Game, Measures, Outcome, Prose, ScoreRole, Sentence, State
from rulekit.language.component import setting
from rulekit.language.expressions import Formula
from rulekit.language.values import Choice, Expression, Number, YesNo
from rulekit.language.variables import Scene, Type, Variable
from rulekit.rummy.actions import Play
from rulekit.rummy.bands import bands
from rulekit.rummy.opening import opened_in_last_turn
from rulekit.rummy.seats import OUT
from rulekit.rummy.teams import team_count
from rulekit.rummy.turn_order import EXITS, winning_turn
from rulekit.tiles.tile import JOKER, Tile, in_rack_order


class Debt(NamedTuple):
    """The points that a loser owes, and the seat that has won."""

    owed: int
    winner: int


class Prizes(Protocol):
    """The protocol of a mechanic that says what a player gains by going out."""

    def prize(self) -> Callable[[Scene], int] | None:
        """Return a function for what a player gains by going out, if that is not what the others lose."""
        return None

    def pays_more_for_one_turn(self) -> bool:
        """Return whether it is worth waiting to lay a whole rack in one turn, which is advice for bots."""
        return False


def _prize(game: Game) -> Callable[[Scene], int] | None:
    return next(filter(None, (prize() for prize in game.each(Prizes.prize))), None)


def _equal_share(pot: int, winners: int) -> float:
    """Return each winner's share of a pot. It is an int if the pot divides evenly."""
    return pot / winners if pot % winners else pot // winners


def _rack_value(scene: Scene) -> int:
    value = scene.game.mechanic(Scoring).tile
    return sum(value(scene._replace(subject=tile)) for tile in scene.state.racks[scene.seat])


def _in_one_turn(scene: Scene) -> bool:
    return scene.state.ending == OUT and opened_in_last_turn(scene.state, scene.subject.winner)


def _last_laid(scene: Scene) -> list[Tile]:
    if scene.state.ending != OUT:
        return []
    plays = [move for move in winning_turn(scene.state).moves if isinstance(move, Play)]
    return in_rack_order(tile for play in plays for tile in play.placed)


def _rank(scene: Scene) -> int:
    rank: int = scene.game.mechanic(Scoring).rank(scene.game, scene.state, scene.seat)
    return rank


@frozen(kw_only=True)
class Scoring(ScoreRole, Measures, Prose):
    """The mechanic `scoring`: an empty rack wins, and the others pay for the tiles that they hold."""

    name = "scoring"
    heading = "Scoring"
    metrics = {"tiles_left": "tiles on all racks at the end"}
    variables = (
        Variable("rack", "rack-value", Type.NUMBER, "the sum of its tiles", _rack_value),
        Variable("loss", "owed", Type.NUMBER, "what they owe", lambda s: s.subject.owed),
        Variable("loss", "blocked", Type.TRUTH, "the deal was blocked", lambda s: s.state.ending != OUT),
        Variable("loss", "out-in-one", Type.TRUTH, "the winner opened and went out in one turn", _in_one_turn),
        Variable("loss", "last-laid", Type.TILES, "the tiles laid in going out", _last_laid),
        Variable("loss", "rank", Type.NUMBER, "the player's place", _rank),
        Variable("deal-end", "rank", Type.NUMBER, "the player's place", _rank),
    )

    penalty: int = setting(
        "joker.penalty",
        Number(0, 100_000),
        "A joker that is left on your rack at the end of a deal counts this many points against you.",
    )
    tile: Formula = setting(
        "score.tile",
        Expression("tile"),
        "Each tile that is left on your rack at the end of a deal counts this many points against you.",
    )
    rack: Formula = setting(
        "score.rack",
        Expression("rack", "seat"),
        "Your whole rack counts this many points against you at the end of a deal. `rack-value` is the sum of its "
        "tiles.",
    )
    loss: Formula = setting(
        "score.loss",
        Expression("loss", "seat"),
        "Each loser loses this many points. `owed` is the value of their rack, minus the value of the winner's rack "
        "if nobody went out.",
    )
    bonus: Formula = setting(
        "score.bonus",
        Expression("loss", "seat"),
        "The winner gains this many extra points, which no other player pays. If the expression uses `rank`, it "
        "applies to every player.",
    )
    zero_sum: bool = setting(
        "score.zero-sum",
        YesNo(),
        "If yes, the winner gains the points that the others lose. If no, the winner does not gain them.",
    )
    fewer_tiles: bool = setting(
        "score.tie-to-fewer-tiles",
        YesNo(),
        "If yes, when nobody goes out and the lowest racks have the same value, the one with fewer tiles wins. "
        "Otherwise the win is shared.",
    )
    blocked: str = setting(
        "score.blocked",
        Choice("lowest-rack", "no-winner"),
        "When nobody goes out, the rack with the lowest value wins (lowest-rack), or every player loses the value of "
        "their rack (no-winner).",
        as_before="lowest-rack",
    )
    winner: str = setting(
        "score.winner",
        Choice("out", "highest"),
        "A deal is won in the usual way, by going out or by the lowest rack (out), or by the highest score for the "
        "deal (highest). Going out breaks a tie.",
        as_before="out",
    )

    @property
    def is_won_on_score(self) -> bool:
        return self.winner == "highest"

    def leaders(self, state: State, scores: Sequence[float]) -> tuple[int, ...]:
        highest = super().leaders(state, scores)
        first_out = winning_turn(state).seat
        return (first_out,) if state.ending == OUT and first_out in highest else highest

    def find_warnings(self, game: Game) -> Iterator[Problem]:
        unused = not game.rules.mentions("joker.penalty")
        if game.rules.is_changed("joker.penalty") and (unused or not game.tileset.jokers):
            why = "`score.tile` does not use it" if unused else "there are no jokers"
            cause = game.rules.settings["score.tile" if unused else "tiles.jokers"].place
            yield warning(
                f"`joker.penalty` has no effect, because {why}", self.places["joker.penalty"], "remove it", (cause,)
            )

    def observe(self, game: Game, state: State, action: Action) -> None:
        if not state.racks[state.seat]:
            state.finish(OUT)

    def outcome(self, game: Game, state: State) -> Outcome:
        counts = self._counts(game, state)
        winners = self._winners(state, counts)
        winner = winners[0] if winners else state.seat
        least = counts[winner] if winners else 0
        debts = {seat: Debt(count - least, winner) for seat, count in counts.items() if seat not in winners}
        losses = {seat: self.loss(Scene(game, state, seat, debt)) for seat, debt in debts.items()}
        pot = sum(losses.values()) if self.zero_sum else 0
        prize = _prize(game) if state.ending == OUT else None
        if prize:
            pot = prize(Scene(game, state, winner))

        scores: list[float] = [-losses.get(seat, 0) for seat in range(len(state.racks))]
        for seat in winners:
            scores[seat] = _equal_share(pot, len(winners))
        rewarded = state.seats if self._rewards_every_place(game) else winners
        bonuses = {seat: self.bonus(Scene(game, state, seat, debts.get(seat, Debt(0, seat)))) for seat in rewarded}
        for seat, bonus in bonuses.items():
            scores[seat] += bonus

        is_zero_sum = self.zero_sum and bool(winners) and not prize and not any(bonuses.values())
        return Outcome(tuple(scores), self.leaders(state, scores) if self.is_won_on_score else winners, is_zero_sum)

    def _rewards_every_place(self, game: Game) -> bool:
        return "rank" in self.bonus.uses and game.rules.reads("rank", "loss")

    def _counts(self, game: Game, state: State) -> dict[int, int]:
        """Return what each seat's rack counts."""
        return {seat: self.rack(Scene(game, state, seat)) if state.racks[seat] else 0 for seat in state.seats}

    def _rack_order(self, state: State, counts: Mapping[int, int]) -> dict[int, tuple[int, int]]:
        """Return a sort key for each seat, by which the best rack comes first."""
        return {seat: (count, len(state.racks[seat]) if self.fewer_tiles else 0) for seat, count in counts.items()}

    def _winners(self, state: State, counts: Mapping[int, int]) -> tuple[int, ...]:
        if state.ending == OUT:
            return (winning_turn(state).seat,)
        if self.blocked == "no-winner":
            return ()
        order = self._rack_order(state, counts)
        return tuple(seat for seat, key in order.items() if key == min(order.values()))

    def rank(self, game: Game, state: State, seat: int) -> int:
        """Return a seat's place, from 1. Those who went out come first, and equal racks share the better place."""
        gone_out = []
        if state.ending == OUT:
            exits = EXITS.get(state) or (winning_turn(state),)
            gone_out = [each.seat for each in exits]
        if seat in gone_out:
            return gone_out.index(seat) + 1
        order = self._rack_order(state, self._counts(game, state))
        ahead = [other for other, key in order.items() if other in gone_out or key < order[seat]]
        return len(ahead) + 1

    def measure(self, game: Game, state: State) -> Mapping[str, float]:
        return {"tiles_left": sum(map(len, state.racks))}

    def sentences(self, game: Game) -> Iterator[Sentence]:
        yield from self._winner_sentences(game)
        uses_racks = "owed" in self.loss.uses or self.blocked == "lowest-rack"
        if "rack-value" in self.loss.uses or (uses_racks and "rack-value" in self.rack.uses):
            yield self._tile_sentence(game)
        if uses_racks:
            yield self.say_value("The value of a rack is", self.rack, "score.rack")
        owed = "the value of their rack."
        if self.blocked == "lowest-rack":
            owed += " In a blocked deal, the value of the winner's rack is subtracted from that amount."
        if self.loss.text == "owed":
            yield self.say(f"Every other player loses {owed}", "score.loss")
        elif "owed" in self.loss.uses:
            yield self.say(f"Every other player owes {owed}")
            yield self.say_value("Each of them loses", self.loss, "score.loss")
        else:
            yield self.say_value("Every other player loses", self.loss, "score.loss")
        yield from self._gain_sentences(game)
        if game.rules.reads("rank"):
            yield self.say(
                "The winner takes place 1. The others are ranked by their racks, lowest first, and equal racks share "
                "a place."
            )
        if self.is_won_on_score:
            text = (
                "The player with the highest score wins the deal, no matter who ended it. In a tie, a player who "
                "went out wins."
            )
            yield self.say(text, "score.winner")

    def _gain_sentences(self, game: Game) -> Iterator[Sentence]:
        gain = "what the others lose" if self.zero_sum else "nothing"
        has_bonus = self.bonus.text != "0"
        if self._rewards_every_place(game):
            who = "The winner of a blocked deal" if _prize(game) else "The winner"
            yield self.say(f"{who} gains {gain}.", "score.zero-sum")
            yield self.say_value("Each player also gains", self.bonus, "score.bonus")
        elif _prize(game):
            yield self.say(f"The winner of a blocked deal gains {gain}.", "score.zero-sum")
            if has_bonus:
                yield self.say_value("Any winner also gains", self.bonus, "score.bonus")
        elif has_bonus:
            lead = f"The winner gains {gain}, and also" if self.zero_sum else "The winner gains"
            yield self.say_value(lead, self.bonus, "score.zero-sum", "score.bonus")
        else:
            yield self.say(f"The winner gains {gain}.", "score.zero-sum")

    def _winner_sentences(self, game: Game) -> Iterator[Sentence]:
        aim = "Be the first to lay all of your tiles on the table."
        if self.is_won_on_score:
            aim = "Score the most points by laying your tiles on the table."
        elif team_count(game.rules):
            aim = "Be the first to lay all of your tiles on the table, or help a partner to be the first."
        yield self.say(aim)._replace(heading="The aim")
        out = "Whoever empties their rack " + ("is scored as the winner." if self.is_won_on_score else "wins the deal.")
        if self.blocked == "no-winner":
            yield self.say(
                f"{out} A deal that ends in any other way is blocked, and then every player is scored as a loser.",
                "score.blocked",
            )
            return
        yield self.say(f"{out} A deal that ends in any other way is blocked, and the lowest rack wins.")
        tie = "those players share the win"
        if self.fewer_tiles:
            tie = "the one with fewer tiles wins. If they still tie, they share the win"
        yield self.say(f"If racks tie for lowest, {tie}.", "score.tie-to-fewer-tiles")

    def _tile_sentence(self, game: Game) -> Sentence:
        lead = "A tile left on a rack is worth"
        settings = ("score.tile", "joker.penalty")
        if not self.tile.uses <= {"number", "points", "joker"}:
            return self.say_value(lead, self.tile, *settings)

        def counts(tile: Tile) -> int:
            return int(self.tile(Scene(game, subject=tile)))

        tileset = game.tileset
        rows = bands(tileset, counts)
        if len(rows) > 1 and rows != bands(tileset, tileset.value):
            jokers = (("a joker", str(counts(JOKER))),) if tileset.jokers else ()
            return self.say("The value of a tile left on a rack depends on its number:", *settings)._replace(
                rows=rows + jokers
            )
        plain = rows[0][1] if len(rows) == 1 else "its usual value"
        joker = f", and a joker is worth {counts(JOKER)}" if tileset.jokers else ""
        return self.say(f"{lead} {plain}{joker}.", *settings)
