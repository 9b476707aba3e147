"""The cover kernel, held against brute force and against the linear program."""

from itertools import product
from random import Random
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from project import in_ci

import rulekit
from rulekit import strategies
from rulekit.authoring.brute_force import legal_plays
from rulekit.engine import Wish
from rulekit.plugin import game_of
from rulekit.positions.states import state_for
from rulekit.solver import linear_program, listed
from rulekit.solver.budget import Budget
from rulekit.solver.cover import cases
from rulekit.solver.cover.problem import NO_LIMIT, CoverProblem
from rulekit.solver.cover.search import best_solution

PAIR = "meld pair { tiles: 2; numbers: same; suits: same }"
STAIRS = "meld stairs { tiles: 3..7; numbers: rising by 2; suits: same }"
RAINBOW = "meld rainbow { tiles: 3..4; numbers: rising; suits: different }"
RULES = [
    "forbid play when count(touched) > 1",
    PAIR,
    "forbid play when count(melds) > 2 or tiles > 4",
    "forbid play when count(m.run for m in touched) = 1",
    RAINBOW,
    STAIRS,
    "forbid play when points > 12 or tiles < 2",
    "forbid play when count(melds) - count(touched) > 0",
    "forbid meld when run and tiles > 4 or jokers > 1",
    "joker.keep: yes",
    "opening.worth: if run then 2 * points else points",
]
CHOICES = {
    "joker.release": ["rack-or-table", "any", "rack", "never"],
    "joker.reuse": ["anywhere", "new-meld", "two-from-rack"],
    "run.wrap": ["no", "no", "around"],
    "table.rearrange": ["free", "extend", "none"],
    "opening.then": ["none", "extend"],
    "opening.points": [30, 10, 0],
    "tiles.numbers": [13, 7, 5],
    "tiles.jokers": [2, 3],
}


def random_problem(random):
    items, options, limits = random.randint(1, 5), random.randint(0, 6), random.randint(0, 2)

    def numbers(values, *shape):
        return np.array(random.choices(values, k=int(np.prod(shape))), np.int64).reshape(shape)

    uses = numbers([0, 0, 1, 1, 2], options, items).astype(np.int8)
    uses[~uses.any(1), 0] = 1
    lows = numbers([0, 0, 1, 2, 3], limits)
    highs = np.minimum(lows + numbers([0, 1, 3, NO_LIMIT], limits), NO_LIMIT)
    weights = numbers([0, 0, 1], limits, items), numbers([0, 0, 1, 2], limits, options)
    copies = numbers([0, 0, 1], items), numbers([0, 1, 2], items)
    return CoverProblem(
        *copies, numbers([0, 1, 3], items), uses, *weights, np.stack([lows, highs], 1), random.randint(0, items)
    )


def gain_of(problem, times_chosen):
    """Return the gain of choosing each option so many times, or -1 if that is no solution."""
    spare_used = times_chosen @ problem.uses - problem.needed
    sums = problem.item_weights @ spare_used + problem.option_weights @ times_chosen
    lows, highs = problem.ranges.T
    if (spare_used < 0).any() or (spare_used > problem.spare).any() or (sums < lows).any() or (sums > highs).any():
        return -1
    return spare_used @ problem.gains


def test_the_kernel_agrees_with_trying_every_choice():
    random = Random(0)
    solvable = 0
    for _ in range(400):
        problem = random_problem(random)
        copies = problem.needed + problem.spare
        most_times = [(copies[uses > 0] // uses[uses > 0]).min() for uses in problem.uses]
        every_choice = product(*(range(most + 1) for most in most_times))
        best = max(gain_of(problem, np.array(times, np.int64)) for times in every_choice)
        found = best_solution(problem, -1, np.inf, Budget.of("usual"), 10_000)
        assert (found.gain, found.is_proved) == (best, True), problem
        if best >= 0:
            solvable += 1
            assert gain_of(problem, np.bincount(found.options, minlength=len(problem.uses))) == best
    assert solvable > 100


def most_gained(game, state, goal="tiles"):
    offer = game.plays(state, Wish(goal=goal))
    assert offer.proved
    return sum(each.gain for each in offer.candidates)


@pytest.mark.parametrize("rule", in_ci(4, RULES))
def test_a_bots_search_agrees_with_brute_force_under_any_settings(rule, variant):
    path = variant(f"deal: 2\n{rule}")

    @settings(max_examples=15)
    @given(st.fixed_dictionaries({name: st.sampled_from(values) for name, values in CHOICES.items()}), st.data())
    def agrees(chosen, data):
        game = game_of(rulekit.load(path, chosen))
        for position in data.draw(st.lists(strategies.positions(game, 9), min_size=4, max_size=4)):
            state = state_for(game.parse(position))
            plays = list(legal_plays(game, state))
            for goal in ("tiles", "points"):
                assert most_gained(game, state, goal) == max((getattr(each, goal) for each in plays), default=0)

    with mock.patch.object(cases, "best_solution", wraps=best_solution) as kernel:
        agrees()
    assert kernel.called


@pytest.mark.parametrize("rule", in_ci(3, [*RULES[:3], STAIRS, "table.rearrange: extend", "extends remi"]))
def test_the_kernel_and_the_linear_program_agree_on_whole_deals(rule, variant, monkeypatch):
    rules = rulekit.load(variant(rule))
    game = game_of(rules)
    states = []
    for number in (1, 2):
        deal = rulekit.Deal(rules, number=number)
        while not deal.is_over:
            states.append(game.suppose(deal._loop.state, "play"))
            deal.step()
    by_kernel = [most_gained(game, state) for state in states]
    monkeypatch.setattr(listed, "_FEW_STEPS", 0)
    monkeypatch.setattr(listed, "_MANY_STEPS", 0)
    with mock.patch.object(linear_program, "LinearProgram", wraps=linear_program.LinearProgram) as program:
        assert [most_gained(game, state) for state in states] == by_kernel
    assert program.call_count > 5


def test_runs_and_groups_do_not_make_a_person_wait_for_the_kernel_to_compile(variant):
    path = variant("forbid play when count(touched) > 1")
    with mock.patch.object(cases, "best_solution", wraps=best_solution) as kernel:
        assert rulekit.solve(path, table="r1-3 | b1-3", rack="r4 b4").tiles == 1
        rulekit.simulate("classic", deals=20)
    assert not kernel.called


def test_a_play_of_the_whole_rack_is_proved_even_if_a_joker_could_be_kept(variant):
    kinds = [
        "meld zigzag { tiles: 3..4; numbers: rising; suits: alternating }",
        "meld like { tiles: 2..4; numbers: same; suits: any }",
    ]
    path = variant("\n".join(["tiles.jokers: 4", "joker.keep: yes", *kinds]))
    play = rulekit.solve(path, table="r6 r6 k6 | r4 b4 k4 | J k5 | J b1 | o1 b2 J", rack="o3 r1 k1 r5 J")
    assert (play.tiles, play.proved) == (5, True)


@pytest.mark.parametrize(
    "line", ["table.rearrange: extend", "table.rearrange: none", PAIR, RULES[0], "forbid play when tiles > 3"]
)
def test_special_jokers_agree_with_brute_force_beside_another_rule(line, variant):
    game = game_of(rulekit.load(variant(f"extends twist\n{line}")))

    @settings(max_examples=25)
    @given(strategies.positions(game, 8))
    def agrees(position):
        state = state_for(game.parse(position))
        assert most_gained(game, state) == max((each.tiles for each in legal_plays(game, state)), default=0)

    agrees()
