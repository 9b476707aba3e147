"""Chooses the questions. The first is an everyday turn, and each later one best splits the ways that still fit."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from rulekit.authoring.quiz.ways import Way, all_ways
from rulekit.base.errors import RulekitError, error
from rulekit.engine import Game, per_game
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
# A joker in a run is replaced by its tile from the rack, and is then used in a new meld.
_EVERYDAY_TURN = {"table": "r4 J=r5 r6", "rack": "r5 b9 k9", "after": "r4 r5 r6 | b9 k9 J", "opened": True}
_TRIES = 9_000
_MOST_TILES = 11
_POLLED = 12  # the size of the sample that shows whether a turn is worth putting to all the ways
_VERDICT_BUDGET = 2_000  # for choosing one question
_PROMISING = 0.3  # a turn is put to all the ways if the smaller side of the sample has more than this share
_EVEN = 0.42  # a split is good enough if its smaller side has this share of the ways


class Question(NamedTuple):
    """A turn on which the family is asked for its verdict."""

    position: MadeUpTurn
    play: Play
    allowing: dict[Way, tuple[Table, ...]]  # the ways that allow the play, each with the steps that it needs


class Answer(NamedTuple):
    question: Question
    is_allowed: bool | None  # None if the question was skipped


class Quiz:
    """The answers so far, and the `ways` to set the joker rules that still fit them."""

    def __init__(self, parent: Rules) -> None:
        self.game = game_of(parent)
        if not self.game.provider(JokerRules) or not self.game.tileset.jokers:
            raise error(f"{parent.name} has no joker rules to ask about", fix="leave out --ask, or extend classic")
        self.ways = all_ways()
        self.answers: list[Answer] = []
        self._loosest_game = game_of(parent.changed(_LOOSEST, ()))

    @property
    def result(self) -> Way:
        """Return the way that fits the answers and differs least from the parent's rules."""
        inherited = Way.of(self.game)
        return min(self.ways, key=lambda way: len(way.apart_from(inherited)))

    def rows_to_show(self, question: Question) -> list[tuple[str, Table]]:
        """Return a question as rows of tiles, each with the words that introduce it."""
        play = question.play
        rows = [("the table is", play.before), ("the player lays", (tuple(play.laid),))]
        rows += [("during the turn it is", table) for table in self._steps_to_show(question)]
        rows.append(("the table is then", play.after))
        if play.taken:
            rows.append(("the player keeps", (tuple(play.taken),)))
        return rows

    def _steps_to_show(self, question: Question) -> tuple[Table, ...]:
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
        self.answers = [*self.answers, Answer(question, is_allowed)]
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
        """Return the next question, or None if the quiz is over."""
        if len(self.ways) == 1 or len(self.answers) == MOST_QUESTIONS:
            return None
        if not self.answers and _is_legal(self._loosest_game, _EVERYDAY_TURN):  # some games have other tiles
            return self._put_to(_EVERYDAY_TURN, _play_in(self.game, _EVERYDAY_TURN), self.ways)
        return self._most_even_question()

    def _most_even_question(self) -> Question | None:
        """Return the smallest turn that splits the ways evenly, or else the most even one."""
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
        """Return whether a question splits the ways differently from every question that was skipped."""
        skipped = (answer.question for answer in self.answers if answer.is_allowed is None)
        return all(question.allowing.keys() != each.allowing.keys() & self.ways for each in skipped)

    def _promising_questions(self) -> Iterator[Question]:
        """Yield the questions that may split the ways well. Each turn is first put to a sample of the ways."""
        polled = Random(0).sample(self.ways, min(_POLLED, len(self.ways)))
        spent = 0
        has_split = False
        for position, play in _small_turns(self._loosest_game):
            if spent > _VERDICT_BUDGET and has_split:
                return
            try:
                question = self._put_to(position, play, polled)
                spent += len(polled)
                if len(polled) < len(self.ways):
                    if _evenness(question, polled) <= _PROMISING:
                        continue
                    question = self._put_to(position, play, self.ways)
                    spent += len(self.ways) // 4  # a promising turn is charged only a part of its cost
            except OutOfBudget:  # an answer becomes an example, so its verdict must be certain
                continue
            has_split = has_split or (_evenness(question, self.ways) > 0 and self._is_new(question))
            yield question

    def _put_to(self, position: MadeUpTurn, play: Play, ways: list[Way]) -> Question:
        """Return a turn as a question, with the verdicts of these ways on it."""
        steps = {way: way.steps_for(shapes_of(self.game), play) for way in ways}
        return Question(position, play, {way: via for way, via in steps.items() if via is not None})


def _fits(way: Way, answer: Answer) -> bool:
    if answer.is_allowed is None:
        return True
    way_allows_it = way in answer.question.allowing
    return way_allows_it == answer.is_allowed


def _evenness(question: Question, ways: list[Way]) -> float:
    """Return the share of the ways on the smaller side of a question. An even split gives 0.5."""
    share = len(question.allowing) / len(ways)
    return min(share, 1 - share)


@per_game
def _small_turns(game: Game) -> list[tuple[MadeUpTurn, Play]]:
    """Return turns that change a joker's meld and that only a joker rule could refuse, the smallest first."""
    random = Random(0)
    found: dict[object, tuple[MadeUpTurn, Play]] = {}
    for _ in range(_TRIES):
        position = small_turn(game, random, _MOST_TILES, melds=random.choice([1, 1, 2]))
        if not position or not position["opened"]:
            continue
        play = _play_in(game, position)
        if len(play.gone) < len(play.before) or jokers_in(tiles_of([*play.before, play.laid])) != 1:
            continue
        if with_jokers(play.gone) and _pattern(play) not in found and _is_legal(game, position):
            found[_pattern(play)] = {**position, "after": game.named_by(position).table_text(play.after)}, play
    return sorted(found.values(), key=lambda each: size_of(each[0]))


def _play_in(game: Game, position: MadeUpTurn) -> Play:
    named = game.named_by(position)
    return Play.between(named.read_table(position["table"]), named.read_table(position["after"]))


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
