"""What must hold under every variant. Hypothesis looks for a counter-example, and shrinks it."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, product
from math import isclose
from typing import Any
from unittest import mock

from hypothesis import HealthCheck, Phase, Verbosity, given, reject, settings
from hypothesis import seed as seeded
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from rulekit.authoring import strategies
from rulekit.authoring.brute_force import legal_plays
from rulekit.base.errors import RulekitError
from rulekit.engine import Action, Candidate, Game, IllegalAction, Invariants, State, Wish, best_candidate
from rulekit.engine.position import THEN
from rulekit.play.picture import picture_text
from rulekit.positions import answers
from rulekit.positions.acting import act_out
from rulekit.positions.describing import as_example
from rulekit.positions.states import state_for
from rulekit.rummy.melds import has_melds
from rulekit.rummy.seats import BLOCKED, CUT_OFF
from rulekit.tiles.looks import looks_of
from rulekit.tiles.tile import tiles_of

_STEPS = 25
_TRIES = 4
_MOST_ACTIONS_IN_A_TURN = 100
_ODD_ARGUMENTS = ("", "0", "-1", "999", "9" * 20, "nonsense")
_DRAWS_CONSTANTS = "_maybe_draw_constant"  # a private method of Hypothesis
_PHASES = (Phase.generate, Phase.shrink)


class Broken(AssertionError):
    """A property does not hold. The message says what happened, and shows the position."""


class _Deal:
    """A deal that checks itself after every action."""

    def __init__(self, game: Game, state: State) -> None:
        self.game = game.in_deal(state.match.deal_number)
        self.state = state
        self.texts = list[str]()
        self._state_to_show = state.copy()
        self._check()

    def fail(self, what: str) -> Broken:
        state = self._state_to_show
        last = f", where the last action was `{self.texts[-1]}`" if self.texts else ""
        where = f"On turn {state.turn + 1} of a deal for {len(state.racks)}, with seat {state.seat + 1} to move{last}:"
        return Broken("\n".join([what, where, picture_text(self.game, state, everything=True)]))

    def take(self, action: Action) -> None:
        game, state = self.game, self.state
        self._state_to_show = state.copy()
        self.texts.append(action.text(game.named_in(state)))
        if game.read_action(state, self.texts[-1]) != action:
            raise self.fail("an action that is written as text and read back becomes a different action")
        try:
            game.apply(state, action)
        except IllegalAction as failure:
            raise self.fail(f"the referee refuses an action that was offered: {failure}") from None
        self._check()
        self._state_to_show = state.copy()

    def follow(self, candidate: Candidate | None) -> None:
        if not candidate:
            raise self.fail("a player is left with no action")
        for action in candidate.actions:
            self.take(action)

    def play_well(self, turns: int) -> None:
        last = self.state.turn + turns
        while not self.state.ending and self.state.turn < last:
            candidates = self.game.candidates(self.state.seen_by(self.state.seat), Wish(effort="little"))
            self.follow(best_candidate(candidates))

    def _check(self) -> None:
        game, state = self.game, self.state
        held = Counter(chain(state.pool, *state.racks, *state.zones.values(), tiles_of(state.table)))
        in_the_box = Counter(game.tileset.tiles)
        if extra := held - in_the_box:
            raise self.fail(f"an extra tile has appeared: {game.tileset.text(extra.elements())}")
        if lost := in_the_box - held:
            raise self.fail(f"a tile is lost: {game.tileset.text(lost.elements())}")
        looks = looks_of(chain(state.pool, *state.racks, *state.zones.values(), *state.table))
        if sorted(looks) != sorted(looks_of(game.tileset.tiles)):
            raise self.fail("a wild tile has turned into another")
        faults = game.faults(state)
        if not state.moves or state.ending:
            faults += [fault for deal_faults in game.each(Invariants.deal_faults) for fault in deal_faults(game, state)]
        if faults:
            self._state_to_show = state
            raise self.fail(faults[0])
        if len(state.moves) > _MOST_ACTIONS_IN_A_TURN:
            raise self.fail("a turn never ends")

    def check_ending(self, first: State) -> None:
        game, state = self.game, self.state
        outcome = game.outcome(state)
        seats = range(len(state.racks))
        is_of_seats = isinstance(outcome.winners, tuple | list) and all(seat in seats for seat in outcome.winners)
        if not is_of_seats or len(outcome.scores) != len(seats):
            raise self.fail(f"{outcome} must have a score for each seat, and a tuple of the seats that win")
        lacks_a_winner = not outcome.winners and state.ending not in (BLOCKED, CUT_OFF)
        if lacks_a_winner or (outcome.zero_sum and not isclose(sum(outcome.scores), 0, abs_tol=1e-6)):
            raise self.fail(f"the scores {outcome.scores} must have a winner, and sum to zero if the rules say so")
        again = game.deal(len(first.racks), first.seed, match=first.match)
        if again == first:
            for text in self.texts:
                game.apply(again, game.read_action(again, text))
        if again != state:
            raise self.fail("repeating the deal with the same seed and the same actions gives a different result")


# The docstring of each of the three properties is the claim that `rulekit test` prints.
def whole_deals(game: Game, seed: int, options: settings) -> None:
    """In random deals, illegal actions are refused, no tile is lost, and each deal can be replayed exactly."""

    class Machine(RuleBasedStateMachine):
        deal: _Deal | None = None

        @initialize(state=strategies.deals(game))
        def begin(self, state: State) -> None:
            self.first = state.copy()
            self.deal = _Deal(game, state)

        def step(self, act: Callable[[_Deal], None]) -> None:
            deal, self.deal = self.deal, None  # after a failure there is nothing left to finish
            if deal and not deal.state.ending:
                act(deal)
            self.deal = deal

        @rule(turns=st.integers(1, 12))
        def play_well(self, turns: int) -> None:
            self.step(lambda deal: deal.play_well(turns))

        @rule(data=st.data())
        def play_anything_offered(self, data: st.DataObject) -> None:
            self.step(lambda deal: deal.follow(data.draw(strategies.candidates(deal.game, deal.state))))

        @rule(data=st.data())
        def try_anything(self, data: st.DataObject) -> None:
            for _ in range(_TRIES):
                self.step(lambda deal: _try(deal, data.draw(strategies.actions(deal.game, deal.state))))

        @rule()
        def try_odd_arguments(self) -> None:
            self.step(_try_odd_arguments)

        def teardown(self) -> None:
            if self.deal:
                self.deal.play_well(game.rules["turn-limit"])
                self.deal.check_ending(self.first)

    run_state_machine_as_test(seeded(seed)(Machine), settings=settings(options, stateful_step_count=_STEPS))


def _try(deal: _Deal, action: Action) -> None:
    """Check that judging an action changes nothing, and that a refusal gives a reason.

    An allowed action is taken on a copy, because it may lead to a dead end.
    """
    before = deal.state.copy()
    refusal = deal.game.judge(deal.state, action)
    if deal.state != before:
        raise deal.fail(f"judging `{action.text(deal.game)}` changes the state")
    if refusal and not (refusal.why and refusal.rule):
        raise deal.fail(f"`{action.text(deal.game)}` is refused with no reason")
    if not refusal:
        _Deal(deal.game, before).take(action)


def _try_odd_arguments(deal: _Deal) -> None:
    for verb, argument in product(deal.game.verbs, _ODD_ARGUMENTS):
        try:
            action = deal.game.read_action(deal.state, f"{verb} {argument}")
        except IllegalAction:
            continue
        _try(deal, action)


def deals_end(game: Game, seed: int, options: settings) -> None:
    """When every player makes the best play that the solver finds, deals end before the turn limit."""
    played: list[_Deal] = []

    @seeded(seed)
    @settings(options, phases=[Phase.generate])
    @given(strategies.deals(game))
    def ends(state: State) -> None:
        deal = _Deal(game, state)
        deal.play_well(game.rules["turn-limit"])
        played.append(deal)

    ends()
    if endless := [deal for deal in played if deal.state.ending == CUT_OFF]:
        raise endless[0].fail(f"{len(endless)} of {len(played)} deals never end: they are cut off at the turn limit")


def solver_is_exact(game: Game, seed: int, options: settings) -> None:
    """In small positions, the solver's play is legal, and trying every possible play finds no better one."""

    @seeded(seed)
    @settings(options, max_examples=4 * options.max_examples)
    @given(strategies.positions(game))
    def agrees(position: dict[str, Any]) -> None:
        parsed = game.parse(position)
        state = state_for(parsed)
        if act_out(state, parsed) or state.ending:
            reject()  # the draw that comes before the play is forbidden, or ends the deal
        play = answers.solve(parsed)
        most = next((each.tiles for each in legal_plays(parsed.game, state)), 0)
        played = parsed.with_keys({"after": THEN.join(play.steps) or play.after})
        if play.tiles and not answers.judge(played).legal:
            raise Broken(f"the solver's play is illegal:\n{as_example(position, 'found', after=play.after)}")
        is_too_many = play.tiles > most and not play.steps  # brute force takes one step
        if is_too_many or (play.tiles < most and play.proved):
            raise Broken(f"the solver lays {play.tiles} tiles, not {most}:\n{as_example(position, 'found', best=most)}")

    agrees()


@contextmanager
def repeatable_hypothesis() -> Iterator[None]:
    """Make what Hypothesis tries depend on the seed alone.

    Hypothesis also tries the constants of the local modules that are imported, and keeps them in a folder. It has no
    setting to turn that off.
    """
    from hypothesis.internal.conjecture.providers import HypothesisProvider

    if not hasattr(HypothesisProvider, _DRAWS_CONSTANTS):
        logging.getLogger("rulekit").warning("warning: with this version of Hypothesis, a seed may not repeat")
        yield
        return
    with mock.patch.object(HypothesisProvider, _DRAWS_CONSTANTS, lambda *_, **__: None):
        yield


def run_properties(game: Game, seed: int, runs: int) -> Iterator[tuple[str, str | None]]:
    """Yield each property's claim, with the reason why it fails, or with None if it holds."""
    options = settings(
        max_examples=runs,
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=Verbosity.quiet,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        phases=_PHASES,
    )
    checks = [whole_deals, deals_end]
    if has_melds(game):
        checks.append(solver_is_exact)
    for check in checks:
        claim = check.__doc__ or ""
        try:
            with repeatable_hypothesis():
                check(game, seed, options)
        except (Broken, RulekitError) as failure:
            yield claim, str(failure)
        except Unsatisfiable:
            yield claim, "this could not be tested, because no position that the rules allow could be made up"
        except Exception as failure:  # a mechanic's own fault
            yield claim, f"{type(failure).__name__}: {failure}"
        else:
            yield claim, None
