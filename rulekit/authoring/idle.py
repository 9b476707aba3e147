"""Finds the rules of a file that change nothing in play.

Bots play under the file's rules. The same actions are then taken in a copy of the game that lacks one rule, and the
two are compared at every step. So a rule does not count as effective only because it makes a bot choose another of
two equally good plays.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from math import ceil
from typing import NamedTuple

from rulekit.base.errors import RulekitError
from rulekit.bots.view import View
from rulekit.engine import Candidate, Game, IllegalAction, MatchRules
from rulekit.language.rules import Rules
from rulekit.language.syntax import Statement
from rulekit.loading import game_of, with_changes
from rulekit.play.loop import GameLoop
from rulekit.play.seating import dealt
from rulekit.rummy.matches import depends_on_match, usual_match_length
from rulekit.rummy.teams import player_counts

_EXPLORING = 0.2  # the share of choices that are random, so that rules against poor moves are tried too
_FEWEST_MATCHES = 3
_MOST_DEALS_OF_A_MATCH = 30


class IdleRules(NamedTuple):
    """The rules that changed nothing, and how many deals and matches were played."""

    statements: list[Statement]
    deals: int
    matches: int


def idle_rules(rules: Rules, seed: int, deals: int) -> IdleRules:
    """Play about `deals` deals, or until each rule has changed something. A rule on the match needs whole matches."""
    game = game_of(rules)
    about_match = len(rules.removable(in_matches=True)) > len(rules.removable(in_matches=False))
    in_matches = game.provider(MatchRules) is not None and (about_match or depends_on_match(game))
    waiting: dict[Statement, Game] = {}
    for statement in rules.removable(in_matches):
        with suppress(RulekitError):  # the other rules may not work without it
            waiting[statement] = game_of(with_changes(rules, removed=[statement]))

    units = max(_FEWEST_MATCHES, ceil(deals / usual_match_length(game))) if in_matches else deals
    counts = player_counts(rules)[::-1]
    played = []
    for number in range(units):
        if not waiting:
            break
        shadows = _Shadows(game, waiting, counts[number % len(counts)], f"{seed}/{number + 1}", in_matches)
        played.append(shadows.play())
        waiting = {statement: waiting[statement] for statement in shadows.alike}
    return IdleRules(list(waiting), sum(played), len(played) if in_matches else 0)


def _explorer(view: View) -> Candidate | None:
    """Choose the best candidate, or sometimes a random one."""
    offered = view.candidates(lapses=_EXPLORING / 10)
    if offered and view.random.random() < _EXPLORING:
        return view.random.choice(offered)
    return view.best(offered)


class _Shadows:
    """One deal or match, and its shadows. A shadow repeats the same actions in a game that lacks one rule.

    `alike` holds the shadow of each rule that has made no difference so far.
    """

    def __init__(self, game: Game, without: Mapping[Statement, Game], players: int, seed: str, is_match: bool) -> None:
        def loop_of(its_game: Game) -> GameLoop:
            return GameLoop(its_game, ["bot"] * players, dealt(its_game, players, seed), is_match=is_match)

        self._loop = loop_of(game)
        self.alike: dict[Statement, GameLoop] = {}
        for statement, other in without.items():
            with suppress(RulekitError):
                self.alike[statement] = loop_of(other)

    def play(self) -> int:
        """Play to the end, or until every rule has made a difference. Return the number of deals."""
        loop = self._loop
        self._keep_alike(lambda shadow: None)
        while self.alike and not loop.is_over:
            if not loop.state.ending:
                self._take_a_choice()
            elif loop.state.match.deal_number < _MOST_DEALS_OF_A_MATCH:
                loop.next_deal()
                self._keep_alike(GameLoop.next_deal)
            else:
                break
        return loop.state.match.deal_number

    def _take_a_choice(self) -> None:
        loop = self._loop
        choice = loop.choice_of(_explorer)
        self._keep_alike(self._try_its_choices)
        for action in choice.actions:
            text = action.text(loop.game.named_in(loop.state))
            loop.act(action)
            self._keep_alike(partial(_follow, text))

    def _keep_alike(self, step: Callable[[GameLoop], None]) -> None:
        """Take a step in each shadow, and drop those in which it fails, or that then differ."""
        seen = _as_players_see_it(self._loop)
        for statement, shadow in list(self.alike.items()):
            with suppress(RulekitError):
                step(shadow)
                if _as_players_see_it(shadow) == seen:
                    continue
            del self.alike[statement]

    def _try_its_choices(self, shadow: GameLoop) -> None:
        """Raise an error if the rule forbids something that a bot could choose without it."""
        loop = self._loop
        for candidate in shadow.view().candidates():
            text = candidate.actions[0].text(shadow.game.named_in(shadow.state))
            if refusal := loop.game.judge(loop.state, loop.game.read_action(loop.state, text)):
                raise IllegalAction.of(refusal)


def _follow(text: str, shadow: GameLoop) -> None:
    shadow.act(shadow.game.read_action(shadow.state, text))


def _as_players_see_it(loop: GameLoop) -> object:
    """Return the parts of a game that are compared. Counters are left out: they matter only through their effects."""
    state = loop.state
    tiles = (
        [sorted(rack) for rack in state.racks],
        state.pool,
        state.table,
        {name: row for name, row in state.zones.items() if row},
    )
    if not state.ending:
        return tiles, state.seat, state.phase
    match = loop.match
    standing = None
    if loop.match_rules:
        match_winners = loop.match_rules.winners(loop.game, match) if loop.is_over else None
        standing = loop.match_rules.totals(match), match_winners
    outcome = match.outcomes[-1]
    return tiles, state.ending, outcome.scores, outcome.winners, match.absent, standing
