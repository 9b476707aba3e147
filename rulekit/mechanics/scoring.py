"""Going out, and paying for the tiles that are left."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from attrs import frozen

from rulekit.base.errors import Problem, warning
from rulekit.engine import Action, Game, Measures, Outcome, Prose, ScoreRole, Sentence, State
from rulekit.language.component import setting
from rulekit.language.expressions import Formula
from rulekit.language.values import Expression, Number, YesNo
from rulekit.language.variables import Scene, Type, Variable
from rulekit.mechanics.opening import opened_in_last_turn
from rulekit.mechanics.seats import OUT
from rulekit.mechanics.shared.actions import Play
from rulekit.mechanics.shared.bands import bands
from rulekit.tiles.tile import JOKER, Tile, in_rack_order


class Debt(NamedTuple):
    owed: int
    winner: int


def _rack_value(scene: Scene) -> int:
    value = scene.game.mechanic(Scoring).tile
    return sum(value(scene._replace(subject=tile)) for tile in scene.state.racks[scene.seat])


def _in_one_turn(scene: Scene) -> bool:
    return scene.state.ending == OUT and opened_in_last_turn(scene.state, scene.subject.winner)


def _last_laid(scene: Scene) -> list[Tile]:
    plays = [move for move in scene.state.moves if isinstance(move, Play) and scene.state.ending == OUT]
    return in_rack_order(tile for play in plays for tile in play.placed)


@frozen(kw_only=True)
class Scoring(ScoreRole, Measures, Prose):
    name = "scoring"
    heading = "Scoring"
    metrics = {"tiles_left": "tiles on all racks at the end"}
    variables = (
        Variable("rack", "rack-value", Type.NUMBER, "the sum of its tiles", _rack_value),
        Variable("loss", "owed", Type.NUMBER, "what they owe", lambda s: s.subject.owed),
        Variable("loss", "blocked", Type.TRUTH, "the deal was blocked", lambda s: s.state.ending != OUT),
        Variable("loss", "out-in-one", Type.TRUTH, "the winner opened and went out in one turn", _in_one_turn),
        Variable("loss", "last-laid", Type.TILES, "the tiles laid in going out", _last_laid),
    )

    penalty: int = setting("joker.penalty", Number(0, 100_000), "What a joker left on a rack counts.")
    tile: Formula = setting("score.tile", Expression("tile"), "What a tile left on a rack counts.")
    rack: Formula = setting("score.rack", Expression("rack", "seat"), "What a whole rack counts.")
    loss: Formula = setting(
        "score.loss",
        Expression("loss", "seat"),
        "What a loser pays. They owe their rack's count, less the winner's if the deal was blocked.",
    )
    bonus: Formula = setting("score.bonus", Expression("loss", "seat"), "What a winner gains besides, from nobody.")
    zero_sum: bool = setting("score.zero-sum", YesNo(), "Whether the winner gains what the others lose, or scores 0.")
    fewer_tiles: bool = setting(
        "score.tie-to-fewer-tiles", YesNo(), "Whether a tie in a blocked deal goes to fewer tiles before it is shared."
    )

    def doubts(self, game: Game) -> Iterator[Problem]:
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
        seats = range(len(state.racks))
        counts = [self.rack(Scene(game, state, seat)) if state.racks[seat] else 0 for seat in seats]
        ranks = [(counts[seat], len(state.racks[seat]) if self.fewer_tiles else 0) for seat in seats]
        winners = (state.seat,) if state.ending == OUT else tuple(seat for seat in seats if ranks[seat] == min(ranks))
        debts = {seat: Debt(counts[seat] - counts[winners[0]], winners[0]) for seat in seats if seat not in winners}
        losses = {seat: self.loss(Scene(game, state, seat, debt)) for seat, debt in debts.items()}
        pot = sum(losses.values()) if self.zero_sum else 0
        share = pot / len(winners) if pot % len(winners) else pot // len(winners)
        bonuses = {seat: self.bonus(Scene(game, state, seat, Debt(0, seat))) for seat in winners}
        scores = tuple(-losses[seat] if seat in losses else share + bonuses[seat] for seat in seats)
        return Outcome(scores, winners, self.zero_sum and not any(bonuses.values()))

    def measure(self, game: Game, state: State) -> Mapping[str, float]:
        return {"tiles_left": sum(map(len, state.racks))}

    def sentences(self, game: Game) -> Iterator[Sentence]:
        yield self.say("Be the first to lay all of your tiles on the table.")._replace(heading="The aim")
        yield self.say("Whoever empties their rack wins the deal. If it is blocked, the lowest rack wins.")
        tie = "goes to fewer tiles, and then is shared" if self.fewer_tiles else "is shared"
        yield self.say(f"A tie for the lowest rack {tie}.", "score.tie-to-fewer-tiles")
        yield self._tile_sentence(game)
        yield self.say_value("A rack counts", self.rack, "score.rack")
        owed = "their rack's count, less the winner's if the deal was blocked."
        if self.loss.text == "owed":
            yield self.say(f"Each other player loses {owed}", "score.loss")
        else:
            yield self.say_value(f"Each other player owes {owed} They lose", self.loss, "score.loss")
        if self.bonus.text == "0":
            yield self.say(
                f"The winner gains {'what the others lose' if self.zero_sum else 'nothing'}.", "score.zero-sum"
            )
        else:
            lead = "The winner gains what the others lose, and also" if self.zero_sum else "The winner gains only"
            yield self.say_value(lead, self.bonus, "score.zero-sum", "score.bonus")

    def _tile_sentence(self, game: Game) -> Sentence:
        lead, settings = "A tile left on a rack counts", ("score.tile", "joker.penalty")
        if not self.tile.uses <= {"number", "points", "joker"}:
            return self.say_value(lead, self.tile, *settings)

        def counts(tile: Tile) -> int:
            return int(self.tile(Scene(game, subject=tile)))

        tileset = game.tileset
        rows = bands(tileset, counts)
        if len(rows) > 1 and rows != bands(tileset, tileset.value):
            jokers = (("a joker", str(counts(JOKER))),) if tileset.jokers else ()
            return self.say(f"{lead} by its number:", *settings)._replace(rows=rows + jokers)
        plain = rows[0][1] if len(rows) == 1 else "what it is worth"
        joker = f", and a joker {counts(JOKER)}" if tileset.jokers else ""
        return self.say(f"{lead} {plain}{joker}.", *settings)
