"""Runs a review."""

from collections.abc import Callable, Sequence

from attrs import evolve

from rulekit.analysis.review import ladder
from rulekit.analysis.review.causes import with_causes
from rulekit.analysis.review.cures import cures_for
from rulekit.analysis.review.exploits import Exploits
from rulekit.analysis.review.flaws import Finding, doubts_in, flaws_in
from rulekit.analysis.review.own_rules import own_rules
from rulekit.analysis.review.pace import paced
from rulekit.analysis.review.results import SEES, Exploit, Flaw, Part, Review
from rulekit.analysis.review.tables import BotTable, table_of
from rulekit.analysis.runs.bench import Bench
from rulekit.analysis.runs.study import Lineup
from rulekit.analysis.runs.trials import Trials
from rulekit.bots.lookup import bot_names
from rulekit.bots.styles.features import features_of
from rulekit.bots.styles.style import Style
from rulekit.language.rules import Rules

_USUAL_DEALS = 7000  # about as many as one number of players takes, for the progress bar
_LADDER_DEALS, _MATCH_DEALS, _EVERYONE_DEALS = 160, 320, 60
_FEWEST_MATCH_DEALS = 64
_STALLER = Style(hold="everything", name="staller")  # only such a player can show that a rule against stalling works
_STALLER_DEALS = 40


def review(
    rules: Rules,
    counts: Sequence[int],
    levels: Lineup,
    effort: float,
    trials: Trials,
    progress: Callable[[float], None],
) -> Review:
    """Review a game for each number of players in `counts`, with the `levels` of bot from weakest to strongest.

    After Ctrl-C, the result holds whatever had been measured.
    """
    reviewers: list[_Reviewer] = []
    played = 0

    def count(deals: int) -> None:
        nonlocal played
        played += deals
        expected = _USUAL_DEALS * reviewers[-1].part.effort
        progress((len(reviewers) - 1 + min(0.99, played / expected)) / len(counts))

    interrupted = False
    try:
        for players in counts:
            played = 0
            bench = paced(Bench(rules, players, effort, evolve(trials, count=count)), "greedy")
            reviewers.append(_Reviewer(bench, levels))
            reviewers[-1].run()
            progress(len(reviewers) / len(counts))
    except KeyboardInterrupt:
        interrupted = True
        reviewers = [each for each in reviewers if each.part.ladder]
        if not reviewers:
            raise
    warnings = [flaw for each in reviewers for flaw in each.warnings()]
    doubts = [doubt for each in reviewers for doubt in each.doubts()]
    parts = tuple(each.part for each in reviewers)
    bots = tuple(bot_names(levels))
    return Review(rules.name, bots, trials.seed, effort, interrupted, tuple(warnings), parts, tuple(doubts))


class _Reviewer:
    """Reviews one number of players, a step at a time. `part` can be reported after any step."""

    def __init__(self, bench: Bench, levels: Lineup) -> None:
        self._bench = bench
        self._expert_bench = paced(bench, "expert") if "expert" in levels else bench
        self._levels = levels
        self._exploits = Exploits(bench)
        self._ladder: list[BotTable] = []
        self._other_tables: list[BotTable] = []
        self._findings: list[Finding] | None = None
        self._steps = {
            "the deals of each level of bot": self._play_ladder,
            "the search among players who see every play": self._search_with_perfect_reach,
            "the test of the seats in whole matches": self._play_matches,
            "the search among players who see only simple moves": self._search_with_a_persons_reach,
            "the comparison of the levels of bot": self._compare_levels,
            "the searches against better players": self._search_again,
            "the test of the file's own rules": self._try_own_rules,
            "the search for causes": self._find_causes,
            "the test of the fixes": self._try_cures,
        }
        features = tuple(features_of(bench.game))
        self.part = Part(
            bench.players, unit=bench.unit, features=features, not_done=tuple(self._steps), effort=bench.effort
        )

    def run(self) -> None:
        for step in self._steps.values():
            step()
            self.part = evolve(self.part, not_done=self.part.not_done[1:])

    def warnings(self) -> list[Flaw]:
        findings = self._findings if self._findings is not None else self._find_flaws()
        return [finding.flaw for finding in findings]

    def doubts(self) -> list[Flaw]:
        return list(doubts_in(self.part, self.warnings(), self._tables))

    @property
    def _tables(self) -> list[BotTable]:
        return [*self._ladder, *self._other_tables]

    def _find_flaws(self) -> list[Finding]:
        return list(flaws_in(self._bench, self.part, self._tables))

    def _play_ladder(self) -> None:
        for bot, name in zip(self._levels, bot_names(self._levels), strict=True):
            table = table_of(self._expert_bench if bot == "expert" else self._bench, bot, _LADDER_DEALS)
            self._ladder.append(evolve(table, sample=table.sample.renamed(name), who=f"{name} players"))
            self.part = evolve(self.part, ladder=tuple(each.figures for each in self._ladder))
        identical = tuple(ladder.identical(self._ladder))
        self.part = evolve(self.part, identical=identical, same_winner=ladder.same_winner(self._ladder))

    def _play_matches(self) -> None:
        matches = self._bench.in_matches
        middle = self._ladder[len(self._ladder) // 2]
        if matches and not middle.never_ends:
            table = table_of(matches, middle.bot, _MATCH_DEALS, _FEWEST_MATCH_DEALS)
            self._other_tables.append(table)
            self.part = evolve(self.part, matches=table.figures)

    def _search_with_perfect_reach(self) -> None:
        best, single_habits = self._exploits.among_greedy()
        self.part = evolve(self.part, exploits=(self._with_everyone(best),), single_habits=tuple(single_habits))

    def _search_with_a_persons_reach(self) -> None:
        best = self._with_everyone(self._exploits.among_casual())
        self.part = evolve(self.part, exploits=(best, *self.part.exploits))

    def _with_everyone(self, exploit: Exploit) -> Exploit:
        """Return an exploit with the deals in which every player has its style."""
        table = table_of(self._bench, exploit.style, _EVERYONE_DEALS)
        # Nobody would adopt a style that does not win, so what happens if everyone uses such a style is not a flaw.
        if exploit.challenge.is_ahead:
            who = f"players who see {SEES[exploit.reach]} and all use the best style"
            self._other_tables.append(evolve(table, who=who, is_of_found_style=True))
        return evolve(exploit, everyone=table.figures)

    def _compare_levels(self) -> None:
        self.part = evolve(self.part, skill=tuple(ladder.skill(self._bench, self._ladder)))

    def _search_again(self) -> None:
        best = self.part.exploits[-1]
        some_deals_end = best.everyone is not None and best.everyone.turns.n > 0
        if best.challenge.is_ahead and some_deals_end:
            self.part = evolve(self.part, against_best=self._exploits.reply_to(best.style))
        if "expert" in self._levels:
            self.part = evolve(self.part, against_expert=self._exploits.among_experts(self._expert_bench))

    def _try_own_rules(self) -> None:
        tables = [table for table in self._tables if table.bench.unit == self._bench.unit]
        if self._bench.rules.removable(self._bench.trials.in_matches):
            tables.append(table_of(self._bench, _STALLER, _STALLER_DEALS))
        self.part = evolve(self.part, rules=tuple(own_rules(self._bench, tables)))

    def _find_causes(self) -> None:
        self._findings = self._find_flaws()
        for at, (flaw, probe) in enumerate(self._findings):
            if probe:
                self._findings[at] = Finding(with_causes(flaw, probe), probe)

    def _try_cures(self) -> None:
        findings = self._findings or []
        for at, (flaw, probe) in enumerate(findings):
            if probe and flaw.kind == "stalling":
                findings[at] = Finding(evolve(flaw, cures=tuple(cures_for(self._bench, probe))), probe)
