"""Chooses each question to split the ways that remain. The turns are those that `diff` makes up."""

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
_TRIES, _MOST_TILES = 9_000, 11
_POLLED = 12  # ways that show whether a turn is worth putting to all of them
_VERDICTS = 2_000  # that may go into choosing one question
_EVEN = 0.42  # the smaller side of a split that is good enough


class Question(NamedTuple):
    position: MadeUpTurn
    play: Play
    allowing: dict[Way, tuple[Table, ...]]  # each with the tables that it must pass through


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
        """Of the ways that fit the answers, the one that changes least."""
        inherited = Way.of(self.game)
        return min(self.ways, key=lambda way: len(way.apart_from(inherited)))

    def steps_to_show(self, question: Question) -> tuple[Table, ...]:
        """Tables on the way, if some way needs steps. Whoever says yes must have allowed these very ones."""
        shapes, play = shapes_of(self.game), question.play
        needing = [way for way, via in question.allowing.items() if via]
        for via in sorted({question.allowing[way] for way in needing}, key=lambda via: (len(via), via)):
            stepped = Play.between(play.before, play.after, via)
            if all(allows(shapes, way.reading, stepped) for way in question.allowing):
                return via
        return ()

    @property
    def verdicts(self) -> list[Answer]:
        """The answers that are a yes or a no."""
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
        """The smallest turn that splits them evenly, or else the most even. None once nothing splits them."""
        if len(self.ways) == 1 or len(self.answers) == MOST_QUESTIONS:
            return None
        best, most = None, 0.0
        for question in filter(self._is_new, self._promising()):
            if (evenness := _evenness(question, self.ways)) > most:
                best, most = question, evenness
            if most >= min(_EVEN, len(self.ways) // 2 / len(self.ways)):
                break
        return best

    def _is_new(self, question: Question) -> bool:
        """Return whether a question differs from those that were skipped, in which of the ways it tells apart."""
        skipped = (answer.question for answer in self.answers if answer.is_allowed is None)
        return all(question.allowing.keys() != each.allowing.keys() & self.ways for each in skipped)

    def _promising(self) -> Iterator[Question]:
        polled = Random(0).sample(self.ways, min(_POLLED, len(self.ways)))
        spent, has_split = 0, False
        for position, play in self._turns:
            if spent > _VERDICTS and has_split:
                return
            try:
                question = self._put(position, play, polled)
                spent += len(polled)
                if len(polled) < len(self.ways) and _evenness(question, polled) > 0.3:
                    question = self._put(position, play, self.ways)
                    spent += len(self.ways) // 4  # one that is so near is worth its cost
                elif len(polled) < len(self.ways):
                    continue
            except OutOfBudget:  # no example may be in doubt
                continue
            has_split = has_split or (_evenness(question, self.ways) > 0 and self._is_new(question))
            yield question

    def _put(self, position: MadeUpTurn, play: Play, ways: list[Way]) -> Question:
        steps = {way: way.steps_for(shapes_of(self.game), play) for way in ways}
        return Question(position, play, {way: via for way, via in steps.items() if via is not None})


def _fits(way: Way, answer: Answer) -> bool:
    return answer.is_allowed in (None, way in answer.question.allowing)


def _evenness(question: Question, ways: list[Way]) -> float:
    share = len(question.allowing) / len(ways)
    return min(share, 1 - share)


def _small_turns(game: Game) -> list[tuple[MadeUpTurn, Play]]:
    """Those that change a joker's meld, and that only a joker rule could refuse. The smallest come first."""
    random, found = Random(0), dict[object, tuple[MadeUpTurn, Play]]()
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
    """The same for turns that differ only in their suits and numbers."""
    names: dict[int, int] = {}

    def named(table: Table) -> tuple[object, ...]:
        return tuple(tuple((names.setdefault(face(tile), len(names)), tile > JOKER) for tile in meld) for meld in table)

    return named(play.before), named(play.after)


def _is_legal(game: Game, position: MadeUpTurn) -> bool:
    try:
        return answers.judge(game.parse(position)).legal
    except RulekitError:  # such as a third copy of a tile
        return False
