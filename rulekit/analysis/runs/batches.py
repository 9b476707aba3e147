"""A study's unit of work: a few deals under each variant, summed up.

A deal depends on the seed and its number alone, and batches merge in order, so it never matters who plays them.
"""

import traceback
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from rulekit.analysis.runs.affected_turns import AffectedTurns, can_compare_plays
from rulekit.analysis.runs.leader import EarlyLeader
from rulekit.analysis.runs.metrics import measure
from rulekit.analysis.runs.study import Study
from rulekit.analysis.runs.tally import AFFECTED, DISTRIBUTIONS, SumKey, Tally
from rulekit.analysis.statistics import Sums
from rulekit.base.errors import Place, Problem, RulekitError
from rulekit.bots.lookup import find_bot
from rulekit.bots.view import Bot
from rulekit.engine import Game, MatchRules, MatchState, Outcome
from rulekit.loading import game_of
from rulekit.play.loop import GameLoop, Watcher
from rulekit.play.seating import dealt, seated
from rulekit.rummy.teams import team_count

BATCH = 25


class Batch(NamedTuple):
    """The result of a few deals: their sums and, if the study asks for them, their rows and record lines."""

    tally: Tally
    rows: list[dict[str, Any]]
    record: list[str]


class Failure(NamedTuple):
    """A deal that raised an error, and that error."""

    lineup: int
    variant: int
    number: int
    problem: Problem


class _Played(NamedTuple):
    """The result of one deal."""

    metrics: dict[str, float]
    outcome: Outcome
    seats: Sequence[int]  # the seats that took part


class _Unit(NamedTuple):
    """The result of one deal or one match. A metric of a match is the mean over its deals."""

    metrics: dict[str, float]
    winners: tuple[int, ...] | None  # None if it was cut off


def play_batch(study: Study, numbers: range) -> Batch | Failure:
    """Play the deals or matches with these numbers. Stop at the first one that raises an error."""
    scorer = _Scorer(study)
    for number in numbers:
        for lineup in range(len(study.lineups)):
            try:
                scorer.play(lineup, number)
            except RulekitError as failure:
                return Failure(lineup, scorer.variant, number, failure.problems[0])
            except (Exception, SystemExit) as failure:  # in a user's bot or mechanic, most likely
                frame = traceback.extract_tb(failure.__traceback__)[-1]
                place = Place(frame.filename, frame.lineno or 1, 1, len(frame.line or ""), frame.line or "")
                return Failure(lineup, scorer.variant, number, Problem(f"{type(failure).__name__}: {failure}", place))
    scorer.batch.tally.units = len(numbers)
    scorer.batch.tally.sums = {key: Sums.of(pairs) for key, pairs in scorer.pairs.items()}
    return scorer.batch


def _match_figures(game: Game, match: MatchState, bots: list[str]) -> Iterator[tuple[str, str, float]]:
    """Yield the kind, the name and the value of each figure of a match."""
    (rules,) = game.providers(MatchRules)
    yield "metric", "match_deals", len(match.outcomes)
    yield "metric", "match_cut_off", rules.is_cut_off(game, match)
    if rules.is_cut_off(game, match):
        return
    winners = rules.winners(game, match)
    yield "metric", "match_winner_total", rules.totals(match)[winners[0]]
    for seat, bot in enumerate(bots):
        won = 1 / len(winners) if seat in winners else 0
        yield "metric", f"match_wins_seat_{seat + 1}", won
        yield f"bot {bot}", "match_wins", won


def _as_one_deal(metrics: dict[str, float]) -> dict[str, float]:
    """Return the mean metrics of a match, with the wins of the match itself in the place of those of its deals."""
    figures = {name: value for name, value in metrics.items() if not name.startswith("wins_seat_")}
    wins = {name.removeprefix("match_"): value for name, value in metrics.items() if name.startswith("match_wins_")}
    return {**figures, **wins, "cut_off": max(metrics["cut_off"], metrics["match_cut_off"])}


class _Scorer:
    """Plays a batch's deals, and keeps their figures."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.batch = Batch(Tally(), [], [])
        self.variant = 0  # the one being played, which a failure names
        self.pairs: defaultdict[SumKey, list[tuple[float, float]]] = defaultdict(list)
        self._games = [game_of(rules) for rules in study.variants]
        self._previous: list[_Unit] = []  # each variant's last deal or match, with the first lineup
        # For each baseline, the variants whose best plays are compared with its own.
        self._watched: defaultdict[int, dict[int, Game]] = defaultdict(dict)
        for variant, game in enumerate(self._games):
            baseline = study.baseline_of(variant)
            if variant > 0 and study.is_paired(variant) and can_compare_plays(self._games[baseline], game):
                self._watched[baseline][variant] = game

    def play(self, lineup: int, number: int) -> None:
        """Have one lineup play the deal or match with this number under each variant."""
        study = self.study
        units: list[_Unit] = []
        for variant, game in enumerate(self._games):
            self.variant = variant
            bots = seated(study.lineups[lineup], study.players_in(variant), number)
            watcher = None
            if lineup == 0 and variant in self._watched:
                watcher = AffectedTurns(game, self._watched[variant])
            deals, match = self._deals(game, bots, study.seed_of(variant, number), number, watcher)
            names = study.names(bots)
            metrics = self._add_unit(lineup, variant, names, deals, match)
            if lineup == 0:
                self._add_to_distributions(variant, deals)
            if study.rows and study.matches and study.row_for_match:
                self._add_row({"deal": number}, variant, names, _as_one_deal(metrics))
            elif study.rows:
                for deal, played in enumerate(deals, 1):
                    numbers = {"match": number, "deal": deal} if study.matches else {"deal": number}
                    self._add_row(numbers, variant, names, played.metrics)
            units.append(_Unit(metrics, self._winners(game, deals, match)))
            if watcher:
                self._add_affected_turns(watcher, number)
            if variant > 0 and study.is_paired(variant):
                self._add_differences(lineup, variant, units[study.baseline_of(variant)], units[variant])
        if lineup == 0:
            self._previous = units

    def _winners(self, game: Game, deals: list[_Played], match: MatchState | None) -> tuple[int, ...] | None:
        if match is None:
            return None if deals[0].metrics["cut_off"] else deals[0].outcome.winners
        (rules,) = game.providers(MatchRules)
        return None if rules.is_cut_off(game, match) else tuple(rules.winners(game, match))

    def _add_differences(self, lineup: int, variant: int, baseline: _Unit, own: _Unit) -> None:
        for name, value in own.metrics.items():
            if name in baseline.metrics:
                self.pairs[SumKey(lineup, variant, "difference", name)].append((value - baseline.metrics[name], 1))
        if lineup > 0:
            return
        self._add_change_of_winner("winner_changes", variant, baseline, own)
        if self._previous:  # the previous deal had other tiles, so it shows what chance alone gives
            previous = self._previous[self.study.baseline_of(variant)]
            self._add_change_of_winner("winner_changes_by_chance", variant, previous, own)

    def _add_change_of_winner(self, name: str, variant: int, baseline: _Unit, own: _Unit) -> None:
        if baseline.winners is None or own.winners is None:
            return
        has_changed = own.winners != baseline.winners
        if team_count(self._games[variant].rules) != team_count(self._games[self.study.baseline_of(variant)].rules):
            has_changed = set(own.winners).isdisjoint(baseline.winners)  # a winner's partner is no new winner
        self.pairs[SumKey(0, variant, AFFECTED, name)].append((1 if has_changed else 0, 1))

    def _deals(
        self, game: Game, bots: list[str | Bot], seed: str, number: int, watch: Watcher | None
    ) -> tuple[list[_Played], MatchState | None]:
        """Play one deal or one match. Return the result of each deal, and the state of the match if there is one."""
        study = self.study
        functions = [find_bot(bot) if isinstance(bot, str) else bot for bot in bots]
        record = self.batch.record if study.record else None
        state = dealt(game, len(bots), seed)
        loop = GameLoop(game, study.names(bots), state, number, is_match=study.matches, record=record)
        deals = []
        while True:
            starter = loop.state.seat
            leader = EarlyLeader(loop.game) if study.leader else None
            loop.play_deal(functions, leader or watch)
            outcome = loop.game.outcome(loop.state)
            metrics = measure(loop.game, loop.state, outcome, starter)
            if leader and not metrics["cut_off"]:
                metrics["early_leader_loses"] = leader.loses(outcome)
            deals.append(_Played(metrics, outcome, loop.state.seats))
            if loop.is_over:
                return deals, loop.match if study.matches else None
            loop.next_deal()

    def _add_unit(
        self, lineup: int, variant: int, names: list[str], deals: list[_Played], match: MatchState | None
    ) -> dict[str, float]:
        """Add a deal, or the deals of a match as one independent unit, and return the mean of each metric."""
        values: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
        for metrics, outcome, seats in deals:
            for name, value in metrics.items():
                values["metric", name].append(value)
            if not metrics["cut_off"]:
                shares = outcome.shares_among(seats)
                for seat in seats:
                    values[f"bot {names[seat]}", "wins"].append(shares[seat])
                    values[f"bot {names[seat]}", "score"].append(outcome.scores[seat])
        if match is not None:
            for kind, name, value in _match_figures(self._games[variant], match, names):
                values[kind, name].append(value)
        for (kind, name), each in values.items():
            self.pairs[SumKey(lineup, variant, kind, name)].append((sum(each), len(each)))
        return {name: sum(each) / len(each) for (kind, name), each in values.items() if kind == "metric"}

    def _add_to_distributions(self, variant: int, deals: list[_Played]) -> None:
        for metrics, _, _ in deals:
            for name in DISTRIBUTIONS:
                if not metrics["cut_off"] and name in metrics:  # a deal may have no winner
                    self.batch.tally.count(SumKey(0, variant, "metric", name), round(metrics[name]))

    def _add_row(self, numbers: dict[str, int], variant: int, names: list[str], metrics: dict[str, float]) -> None:
        seating = {f"bot_seat_{seat}": name for seat, name in enumerate(names, 1)}
        self.batch.rows.append({**numbers, "variant": variant, "bots": " ".join(names), **metrics, **seating})

    def _add_affected_turns(self, watcher: AffectedTurns, number: int) -> None:
        for variant, gaps in watcher.gaps.items():
            affected = [gap for gap in gaps if gap]
            turns = len(gaps) + watcher.skipped[variant] + watcher.unproved[variant]
            figures = {
                "turns": (len(affected), len(gaps)),
                "deals": (1 if affected else 0, 1),
                "tiles": (sum(affected), len(affected)),
                "skipped_turns": (watcher.skipped[variant], turns),
                "unproved_turns": (watcher.unproved[variant], turns),
            }
            for name, (amount, out_of) in figures.items():
                if out_of:
                    self.pairs[SumKey(0, variant, AFFECTED, name)].append((amount, out_of))
        self.batch.tally.keep_smaller(
            {variant: (size, {**position, "deal": number}) for variant, (size, position) in watcher.examples.items()}
        )
