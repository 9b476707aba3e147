"""Kinds of win, each with its price: melding over several turns, or all in one."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from attrs import frozen

from rulekit.engine import (
    Advice,
    BaseMechanic,
    Candidate,
    Game,
    Measures,
    ParsedPosition,
    Position,
    Positions,
    Prose,
    Sentence,
    Share,
    State,
)
from rulekit.language.component import Component, setting
from rulekit.language.expressions import Formula, Vocabulary
from rulekit.language.syntax import Statement
from rulekit.language.values import Choice, Expression
from rulekit.language.variables import Scene, Type, Variable
from rulekit.rummy.actions import Play
from rulekit.rummy.discarding import joker_discarded
from rulekit.rummy.opening import has_opened, opened_in_last_turn
from rulekit.rummy.scoring import Prizes
from rulekit.rummy.seats import OUT
from rulekit.rummy.turn_order import winning_turn

_KINDS = ("open", "foot", "hand")
_PROMISING = 0.4  # A hand is worth waiting for once this share of the rack is in melds.
_DANGER = 3  # Waiting is unsafe once a rack is down to this many tiles, or the pool to this many rounds.


@frozen
class Hand:
    """A type of hand with its price, as a `hand` statement declares it."""

    words: str
    price: Formula
    condition: Formula


def _winning(scene: Scene) -> Scene:
    """Return the scene of the last turn's play, for the player who went out."""
    seat, _, moves = winning_turn(scene.state)
    return Scene(scene.game, scene.state, seat, next((move for move in moves if isinstance(move, Play)), None))


def _kind(scene: Scene) -> str:
    """Return the kind of the win: "open", "foot" or "hand"."""
    winning = _winning(scene)
    play = winning.subject
    if not opened_in_last_turn(scene.state, winning.seat) or not play:
        return "open"
    return "foot" if play.gone else "hand"


def _price(scene: Scene) -> int:
    hands = scene.game.mechanic(Wins).clauses
    return max((hand.price(scene) for hand in hands if hand.condition(scene)), default=0)


def _plain_value(scene: Scene) -> int:
    """Return what `win.open`, `win.foot` or `win.hand` gives for this win, before `win.value` is applied."""
    formula = getattr(scene.game.mechanic(Wins), _kind(scene))
    return int(formula(_winning(scene)))


def _value(scene: Scene) -> int:
    return int(scene.game.mechanic(Wins).value(_winning(scene))) if scene.state.ending == OUT else 0


@frozen(kw_only=True)
class Wins(BaseMechanic, Advice, Measures, Positions, Prizes, Prose):
    name = "wins"
    precedence = 95
    needs = ("melds", "opening", "scoring")
    heading = "Scoring"
    grammar = """
        hand: "hand" label expression "when" expression [STRING]
        %extend statement: hand
    """
    statements = {"hand": 'hand all-runs: 400 when all(m.run for m in melds) "runs alone"'}
    metrics = {
        f"{kind}_wins": Share(f"share of deals won by {'an' if kind == 'open' else 'a'} {kind} win") for kind in _KINDS
    }
    results = ("win", "win-value")
    result_labels = {"win": "kind of win", "win-value": "value of the win"}
    variables = (
        Variable("hand", "price", Type.NUMBER, "the price of the best type that fits", _price),
        Variable("win", "value", Type.NUMBER, "that worth", _plain_value),
        Variable("win", "joker-discarded", Type.TRUTH, "the last discard was a joker", joker_discarded),
        Variable("loss", "joker-discarded", Type.TRUTH, "the last discard was a joker", joker_discarded),
        Variable("loss", "win", Type.NUMBER, "the value of the win", _value),
    )

    open: Formula = setting(
        "win.open",
        Expression("seat"),
        "A win is worth this many points if you laid your tiles over several turns (an open win).",
    )
    foot: Formula = setting(
        "win.foot",
        Expression("play", "seat"),
        "A win is worth this many points if you laid all your tiles in one turn, and added some to melds on the table "
        "(a foot win).",
    )
    hand: Formula = setting(
        "win.hand",
        Expression("hand", "play", "seat"),
        "A win is worth this many points if you laid all your tiles in one turn, in melds of your own (a hand win).",
    )
    value: Formula = setting(
        "win.value",
        Expression("win", "seat"),
        "This is the final value of any win. `value` is what `win.open`, `win.foot` or `win.hand` gave it.",
    )
    gain: str = setting(
        "win.gain",
        Choice("losses", "value"),
        "A player who goes out gains what the others lose (losses), or the value of the win (value).",
        as_before="losses",
    )

    @classmethod
    def clause(cls, statement: Statement, vocabulary: Vocabulary, others: Iterable[type[Component]]) -> Hand:
        price, condition, *words = statement.parts
        price_formula = vocabulary.formula(price, Type.NUMBER, "play")
        condition_formula = vocabulary.formula(condition, Type.TRUTH, "play")
        description = words[0].word if words else f"{statement.name}, when {condition_formula.in_words}"
        return Hand(description, price_formula, condition_formula)

    def prize(self) -> Callable[[Scene], int] | None:
        return _value if self.gain == "value" else None

    def pays_more_for_one_turn(self) -> bool:
        return bool(self.clauses)

    def weigh(self, game: Game, state: State, candidate: Candidate) -> Candidate:
        """Advise a player with a promising rack to hold it back for a hand, while nobody is about to go out."""
        play = candidate.actions[0]
        if not isinstance(play, Play) or has_opened(state, state.seat):
            return candidate
        rack_size = len(state.rack)
        is_promising = _PROMISING * rack_size <= play.tiles < rack_size - 1
        if not is_promising:
            return candidate
        smallest_rack = min(len(state.racks[seat]) for seat in state.seats)
        is_safe = smallest_rack > _DANGER and len(state.pool) > _DANGER * len(state.seats)
        return candidate._replace(worth=-1) if is_safe else candidate

    def report(self, game: Game, before: State, after: State, position: ParsedPosition) -> Position:
        scene = Scene(game, after)
        return {"win": _kind(scene), "win-value": _value(scene)} if after.ending == OUT else {}

    def measure(self, game: Game, state: State) -> Mapping[str, float]:
        return {f"{kind}_wins": state.ending == OUT and kind == _kind(Scene(game, state)) for kind in _KINDS}

    def sentences(self, game: Game) -> Iterator[Sentence]:
        yield self.say_value(
            "Laying your tiles over several turns is called an open win. It is worth", self.open, "win.open"
        )
        foot = "Laying all your tiles in one turn, with some added to other melds, is called a foot. It is worth"
        yield self.say_value(foot, self.foot, "win.foot")
        yield self.say_value(
            "Laying all your tiles in one turn, in melds of your own, is called a hand. It is worth",
            self.hand,
            "win.hand",
        )
        if self.clauses:
            rows = tuple((each.words, each.price.in_words) for each in self.clauses)
            yield Sentence(
                "The types of hand have these prices:", tuple(each.price.place for each in self.clauses), rows=rows
            )
        yield self.say_value("The value of the win is", self.value, "win.value")
        if self.gain == "value":
            yield self.say("A player who goes out gains the value of the win.", "win.gain")
