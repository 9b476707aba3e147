"""Which figures deserve a warning. Each must be large enough to matter, and too large to be chance."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from rulekit.analysis.learning.challenge import first_bot_wins, wide_share
from rulekit.analysis.learning.report import shares_text, wins_sentence
from rulekit.analysis.learning.search import merit
from rulekit.analysis.reports.figures import out_of, share_text
from rulekit.analysis.review.exploits import CASUAL, GREEDY
from rulekit.analysis.review.probe import Probe
from rulekit.analysis.review.results import REACH_WORDS, Exploit, Flaw, Part
from rulekit.analysis.review.tables import BotTable
from rulekit.analysis.runs.bench import Bench
from rulekit.analysis.runs.trials import Sample, one_against, share_of
from rulekit.analysis.statistics import Estimate, Sums, holm, p_value
from rulekit.base.errors import counted, listed
from rulekit.bots.styles.file import style_text
from rulekit.bots.styles.style import Style
from rulekit.bots.styles.weights import split_stage

_SEAT = 0.2  # a seat is unfair if its wins differ from a fair share by this part of that share
_SEAT_ALPHA = 0.01
_BLOCKED = 0.1  # the largest share of deals that may end with nobody going out
_SKILL = 1.2  # good play should win this many times a fair share
_SKILL_RULED_OUT = 0.35  # luck decides only if good play wins less than this part of the way from a fair share to 100%


class Finding(NamedTuple):
    """A flaw, and the way to look for its cause, if it may have one in the file."""

    flaw: Flaw
    probe: Probe | None = None


def flaws_in(bench: Bench, part: Part, tables: Sequence[BotTable]) -> Iterator[Finding]:
    yield from _exploits(bench, part)
    yield from _seat(part, tables)
    yield from _blocked(part, [table for table in tables if table.bench.unit == part.unit])
    if _is_all_luck(part):
        yield Finding(Flaw("luck", part.players, f"Luck decides. {_widest_gap(part)}"))
    for rule in part.rules:
        if rule.bit is False:
            same = f"{counted(rule.deals, part.unit)} went the same way without it"
            message = f"`{rule.text}` ({rule.at}) never changed a {part.unit}: {same}."
            yield Finding(Flaw("idle-rule", part.players, message, cause=rule.at))


def doubts_in(part: Part, flaws: Sequence[Flaw], tables: Sequence[BotTable]) -> Iterator[Flaw]:
    """Yield what may be a flaw, but has too few deals behind it for a warning."""
    kinds = {flaw.kind for flaw in flaws}
    unsettled = [each for each in part.all_exploits if each.challenge.may_be_wide and not each.challenge.wide_unit]
    if unsettled and not kinds & {"stalling", "exploit"}:
        nearest = max(unsettled, key=lambda each: max(wins.mean for wins in each.challenge.shares.values()))
        message = f"A style may beat the game: {nearest.in_words}. {wins_sentence(nearest.challenge)}"
        yield Flaw("exploit", part.players, message, style=style_text(nearest.style))
    low, high = (1 - _SEAT) * part.fair, (1 + _SEAT) * part.fair
    odd_seats = [
        f"among {table.who}, seat {seat} wins {out_of(wins, table.bench.unit)}"
        for table in tables
        for seat, wins in enumerate(table.figures.seats, 1)
        if wins.is_below(low) or wins.is_above(high)
    ]
    if odd_seats and "seat" not in kinds:
        yield Flaw("seat", part.players, f"The seat may matter: {odd_seats[0]}.")
    if _shows_no_skill(part) and "luck" not in kinds:
        yield Flaw("luck", part.players, f"Luck may decide. {_widest_gap(part)}")


def _exploits(bench: Bench, part: Part) -> Iterator[Finding]:
    """Yield one warning for the styles that win by stalling, and one for those that win in another way."""
    winning = [each for each in part.all_exploits if each.challenge.wide_unit]
    leads = {True: "Stalling pays. This wins", False: "One way of playing beats the game. It is this"}
    for is_stalling in (False, True):
        found = [each for each in winning if each.is_stalling == is_stalling]
        if not found:
            continue
        simplest, *others = sorted(found, key=_follows_the_score)
        message = " ".join([f"{leads[is_stalling]}: {simplest.in_words}.", _told(simplest), *_also(simplest, others)])
        unit = simplest.challenge.wide_unit
        wins = simplest.challenge.shares[unit]
        kind = "stalling" if is_stalling else "exploit"
        flaw = Flaw(kind, part.players, message, "the style's wins", wins, unit=unit, style=style_text(simplest.style))
        yield Finding(flaw, _probe_of(bench, simplest))


def _follows_the_score(exploit: Exploit) -> bool:
    """Return whether a style adapts to any scoring rule, which makes it a poor guide to the rule at fault."""
    return any(split_stage(name)[1] == "lead" for name, _ in exploit.style.weights)


def _told(exploit: Exploit) -> str:
    figures = exploit.challenge
    return (
        f"With {REACH_WORDS[exploit.reach]}, against {figures.against} players, it wins {shares_text(figures)}, "
        f"where {figures.fair:.0%} is fair."
    )


def _also(first: Exploit, others: Sequence[Exploit]) -> Iterator[str]:
    """Yield a sentence for each other kind of player that a style of the same kind beats."""
    by_opponent = {each.challenge.against: each.challenge for each in others}
    for against, figures in by_opponent.items():
        if against != first.challenge.against:
            unit = figures.wide_unit
            yield f"Against {against} players, such a style wins {out_of(figures.shares[unit], unit)}."


def _probe_of(bench: Bench, exploit: Exploit) -> Probe:
    figures = exploit.challenge
    unit = figures.wide_unit
    if unit != bench.unit:
        bench = bench.in_matches or bench
    opponents: dict[str, Style] = {CASUAL.name: CASUAL, GREEDY.name: GREEDY}
    lineup = one_against(exploit.style, opponents.get(figures.against, figures.against), bench.players)
    limit = wide_share(unit, bench.fair)
    return Probe(bench, lineup, first_bot_wins, partial(merit, bench), figures.shares[unit], bench.fair, limit, exploit)


def _seat(part: Part, tables: Sequence[BotTable]) -> Iterator[Finding]:
    seats = [(table, seat) for table in tables for seat in range(part.players)]
    gaps = [Sums.of([(won - part.fair, 1) for won in table.sample.seat_wins(seat)]) for table, seat in seats]
    p_values = holm([p_value(gap.mean, _error_if_fair(gap, part.fair), gap.n) for gap in gaps])
    unfair = [
        table
        for (table, _), gap, p in zip(seats, gaps, p_values, strict=True)
        if p < _SEAT_ALPHA and abs(gap.mean) >= _SEAT * part.fair
    ]
    found = [table for table in tables if table in unfair]
    if not found:
        return
    worst = max(_of_plain_bots(found) or found, key=lambda table: max(wins.mean for wins in table.figures.seats))
    best_seat = _ranked_seats(worst)[0]

    def figure(sample: Sample) -> Estimate:
        return share_of(sample.seat_wins(best_seat))

    message = " ".join(["The seat matters.", *map(_seats_sentence, found)])
    measured = f"the wins of seat {best_seat + 1} among {worst.who}"
    wins = figure(worst.sample)
    flaw = Flaw("seat", part.players, message, measured, wins, unit=worst.bench.unit)
    limit = (1 + _SEAT) * part.fair
    probe = Probe(worst.bench, (worst.bot,), figure, lambda sample: figure(sample).mean, wins, part.fair, limit)
    yield Finding(flaw, probe if _of_plain_bots(found) else None)


def _of_plain_bots(tables: Sequence[BotTable]) -> list[BotTable]:
    """Return the tables of the levels of bot. A flaw at the table of a found style follows from that style's."""
    return [table for table in tables if not table.is_of_found_style]


def _ranked_seats(table: BotTable) -> list[int]:
    shares = table.figures.seats
    return sorted(range(len(shares)), key=lambda seat: -shares[seat].mean)


def _seats_sentence(table: BotTable) -> str:
    shares = table.figures.seats
    best, *_, worst = _ranked_seats(table)
    return (
        f"Among {table.who}, seat {best + 1} wins {out_of(shares[best], table.bench.unit)}, "
        f"and seat {worst + 1} wins {share_text(shares[worst])}."
    )


def _error_if_fair(gap: Sums, fair: float) -> float:
    """Return the standard error that a fair seat would have. A seat that never wins shows no spread of its own."""
    return float((fair * (1 - fair) / gap.n) ** 0.5) if gap.n > 1 else gap.error


def _blocked(part: Part, tables: Sequence[BotTable]) -> Iterator[Finding]:
    found = [table for table in tables if table.sample.unfinished.is_above(_BLOCKED)]
    if not found:
        return
    shares = (f"{out_of(table.sample.unfinished, part.unit)} among {table.who}" for table in found)
    message = f"Many deals end with nobody going out: {listed(shares, 'and')}."
    worst = max(_of_plain_bots(found) or found, key=lambda table: table.sample.unfinished.mean)
    blocked = worst.sample.unfinished
    flaw = Flaw("blocked", part.players, message, f"the blocked deals among {worst.who}", blocked, unit=part.unit)
    probe = Probe(worst.bench, (worst.bot,), _unfinished, lambda each: each.unfinished.mean, blocked, 0, _BLOCKED)
    yield Finding(flaw, probe if _of_plain_bots(found) else None)


def _unfinished(sample: Sample) -> Estimate:
    return sample.unfinished


def _is_all_luck(part: Part) -> bool:
    if not _shows_no_skill(part):
        return False
    widest = part.skill[-1]
    is_same_player = (widest.against, widest.bot) in part.identical
    choices_matter = any(each.style.in_words != GREEDY.in_words for each in part.exploits)
    if is_same_player and choices_matter:  # a bot that meets itself says nothing about skill
        return False
    return widest.wins.is_below(part.fair + _SKILL_RULED_OUT * (1 - part.fair))


def _shows_no_skill(part: Part) -> bool:
    if not part.skill or part.skill[-1].wins.mean >= _SKILL * part.fair:
        return False
    challenges = [*part.skill, *(each.challenge for each in part.all_exploits)]
    return not any(wins.is_above(_SKILL * part.fair) for each in challenges for wins in each.shares.values())


def _widest_gap(part: Part) -> str:
    """Return a sentence on how the strongest bot does against the weakest."""
    widest = part.skill[-1]
    wins = f"One {widest.bot} among {widest.against} players wins only {out_of(widest.wins, part.unit)}"
    return f"{wins}, and a fair share is {part.fair:.0%}."
