"""Chooses each question so that it splits the ways that still fit. The turns are random ones, as in `diff`."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from rulekit.authoring.quiz.ways import Way, all_ways
from rulekit.base.errors import RulekitError, error
from rulekit.engine import Game
from rulekit.language.rules import Rules
from rulekit.loading import game_of
from rulekit.positions import answers
from rulekit.positions.samples import MadeUpTurn, small_turn
from rulekit.positions.shrinking import size_of
from rulekit.rummy.actions import Play
from rulekit.rummy.jokers.judging import allows
from rulekit.rummy.jokers.rules import JokerRules
from rulekit.rummy.melds import shapes_of
from rulekit.solver.layouts import OutOfBudget
from rulekit.tiles.tile import JOKER, Table, face, jokers_in, tiles_of, with_jokers

MOST_QUESTIONS = 10
_LOOSEST = ("joker.release: any", "joker.reuse: anywhere", "joker.locked: no", "joker.keep: yes", "joker.judged: turn")
_TRIES = 9_000
_MOST_TILES = 11
_POLLED = 12  # the size of the sample that shows whether a turn is worth putting to all the ways
_VERDICT_BUDGET = 2_000  # for choosing one question
_EVEN = 0.42  # a split is good enough if its smaller side has this share of the ways


class Question(NamedTuple):
    position: MadeUpTurn
    play: Play
    allowing: dict[Way, tuple[Table, ...]]  # the ways that allow the play, each with the steps that it needs


class Answer(NamedTuple):
    question: Question
    is_allowed: bool | None  # None if the question was skipped


class Quiz:
    def __init__(self, parent: Rules) -> None:
        self.game = game_of(parent)
        if not self.game.provider(JokerRules) or not self.game.tileset.jokers:
            raise error(f"{parent.name} has no joker rules to ask about", fix="leave out --ask, or extend classic")
        self.ways = all_ways()
        self.answers: list[Answer] = []
        self._turns = _small_turns(game_of(parent.changed(_LOOSEST, ())))

    @property
    def result(self) -> Way:
        """Return the way that fits the answers and differs least from the parent's rules."""
        inherited = Way.of(self.game)
        return min(self.ways, key=lambda way: len(way.apart_from(inherited)))

    def steps_to_show(self, question: Question) -> tuple[Table, ...]:
        """Return the steps to show, if some way needs any. Every way that allows the turn must allow these steps."""
        shapes = shapes_of(self.game)
        play = question.play
        needing = [way for way, via in question.allowing.items() if via]
        for via in sorted({question.allowing[way] for way in needing}, key=lambda via: (len(via), via)):
            stepped = Play.between(play.before, play.after, via)
            if all(allows(shapes, way.reading, stepped) for way in question.allowing):
                return via
        return ()

    @property
    def verdicts(self) -> list[Answer]:
        """Return the answers that are a yes or a no."""
        return [answer for answer in self.answers if answer.is_allowed is not None]

    def answer(self, question: Question, is_allowed: bool | None) -> None:
        self.answers.append(Answer(question, is_allowed))
        self.ways = [way for way in self.ways if _fits(way, self.answers[-1])]

    def take_back(self) -> None:
        """Forget the last answer."""
        self.answers.pop()
        self.ways = [way for way in all_ways() if all(_fits(way, answer) for answer in self.answers)]

    def agreements(self, way: Way) -> int:
        """Return how many of the answers a way would have given too."""
        return sum(self._allows(way, question.play) == is_allowed for question, is_allowed in self.verdicts)

    def _allows(self, way: Way, play: Play) -> bool:
        return way.steps_for(shapes_of(self.game), play) is not None

    def question(self) -> Question | None:
        """Return the smallest turn that splits the ways evenly, or else the most even one. None ends the quiz."""
        if len(self.ways) == 1 or len(self.answers) == MOST_QUESTIONS:
            return None
        good_enough = min(_EVEN, len(self.ways) // 2 / len(self.ways))
        best, best_evenness = None, 0.0
        for question in filter(self._is_new, self._promising_questions()):
            evenness = _evenness(question, self.ways)
            if evenness > best_evenness:
                best, best_evenness = question, evenness
            if best_evenness >= good_enough:
                break
        return best

    def _is_new(self, question: Question) -> bool:
        """Return whether a question differs from those that were skipped, in which of the ways it tells apart."""
        skipped = (answer.question for answer in self.answers if answer.is_allowed is None)
        return all(question.allowing.keys() != each.allowing.keys() & self.ways for each in skipped)

    def _promising_questions(self) -> Iterator[Question]:
        """Yield the questions that may split the ways well. Each turn is first put to a sample of the ways."""
        polled = Random(0).sample(self.ways, min(_POLLED, len(self.ways)))
        spent = 0
        has_split = False
        for position, play in self._turns:
            if spent > _VERDICT_BUDGET and has_split:
                return
            try:
                question = self._put_to(position, play, polled)
                spent += len(polled)
                if len(polled) < len(self.ways):
                    if _evenness(question, polled) <= 0.3:
                        continue
                    question = self._put_to(position, play, self.ways)
                    spent += len(self.ways) // 4  # a promising turn is charged only a part of its cost
            except OutOfBudget:  # an answer becomes an example, so its verdict must be certain
                continue
            has_split = has_split or (_evenness(question, self.ways) > 0 and self._is_new(question))
            yield question

    def _put_to(self, position: MadeUpTurn, play: Play, ways: list[Way]) -> Question:
        steps = {way: way.steps_for(shapes_of(self.game), play) for way in ways}
        return Question(position, play, {way: via for way, via in steps.items() if via is not None})


def _fits(way: Way, answer: Answer) -> bool:
    return answer.is_allowed in (None, way in answer.question.allowing)


def _evenness(question: Question, ways: list[Way]) -> float:
    """Return the share of the ways on the smaller side of a question. An even split gives 0.5."""
    share = len(question.allowing) / len(ways)
    return min(share, 1 - share)


def _small_turns(game: Game) -> list[tuple[MadeUpTurn, Play]]:
    """Return turns that change a joker's meld and that only a joker rule could refuse, the smallest first."""
    random = Random(0)
    found: dict[object, tuple[MadeUpTurn, Play]] = {}
    for _ in range(_TRIES):
        position = small_turn(game, random, _MOST_TILES, melds=random.choice([1, 1, 2]))
        if not position or not position["opened"]:
            continue
        named = game.named_by(position)
        play = Play.between(named.read_table(position["table"]), named.read_table(position["after"]))
        if len(play.gone) < len(play.before) or jokers_in(tiles_of([*play.before, play.laid])) != 1:
            continue
        if with_jokers(play.gone) and _pattern(play) not in found and _is_legal(game, position):
            found[_pattern(play)] = {**position, "after": named.table_text(play.after)}, play
    return sorted(found.values(), key=lambda each: size_of(each[0]))


def _pattern(play: Play) -> object:
    """Return a key that is the same for turns that differ only in their suits and numbers."""
    names: dict[int, int] = {}

    def named(table: Table) -> tuple[object, ...]:
        return tuple(tuple((names.setdefault(face(tile), len(names)), tile > JOKER) for tile in meld) for meld in table)

    return named(play.before), named(play.after)


def _is_legal(game: Game, position: MadeUpTurn) -> bool:
    try:
        return answers.judge(game.parse(position)).legal
    except RulekitError:  # such as a third copy of a tile
        return False
