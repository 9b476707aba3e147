"""Decides which figures deserve a warning. Each must be large enough to matter, and too large to be chance."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from rulekit.analysis.learning.challenge import first_bot_wins, wide_share
from rulekit.analysis.learning.report import shares_text, wins_sentence
from rulekit.analysis.learning.search import merit
from rulekit.analysis.reports.figures import out_of, share_text
from rulekit.analysis.review.exploits import GREEDY
from rulekit.analysis.review.probe import Probe
from rulekit.analysis.review.results import REACH_WORDS, Exploit, Flaw, Part
from rulekit.analysis.review.tables import BotTable
from rulekit.analysis.runs.bench import Bench
from rulekit.analysis.runs.trials import Sample, one_against, share_of
from rulekit.analysis.statistics import Estimate, Sums, holm, p_value
from rulekit.base.english import counted, listed
from rulekit.bots.styles.file import style_text
from rulekit.bots.styles.style import Style, casual
from rulekit.bots.styles.weights import split_stage

_SEAT = 0.2  # a seat is unfair if its wins differ from a fair share by this part of that share
_SEAT_ALPHA = 0.01
_BLOCKED = 0.1  # the largest share of deals that may end with nobody going out
_SKILL = 1.2  # good play should win this many times a fair share
_SKILL_RULED_OUT = 0.35  # luck decides only if good play wins less than this part of the way from a fair share to 100%
_SIDE_EFFECT = " This happens only among players who use a style that wins too easily, so fix that first."


class Finding(NamedTuple):
    """A flaw, and the way to look for its cause, if it may have one in the file."""

    flaw: Flaw
    probe: Probe | None = None


def flaws_in(bench: Bench, part: Part, tables: Sequence[BotTable]) -> Iterator[Finding]:
    exploits = list(_exploits(bench, part))
    yield from exploits
    stalling_pays = any(each.flaw.kind == "stalling" for each in exploits)
    yield from _seat(part, tables, stalling_pays)
    yield from _blocked(part, [table for table in tables if table.bench.unit == part.unit], stalling_pays)
    if _is_all_luck(part):
        yield Finding(Flaw("luck", part.players, f"Luck decides who wins. {_widest_gap(part)}"))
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
        best = f"The best style that was found is this: {nearest.in_words}."
        message = f"One way of playing may win too easily. {best} {wins_sentence(nearest.challenge)}"
        yield Flaw("exploit", part.players, message, style=style_text(nearest.style))
    low, high = (1 - _SEAT) * part.fair, (1 + _SEAT) * part.fair
    odd_seats = [
        f"among {table.who}, seat {seat} wins {out_of(wins, table.bench.unit)}"
        for table in tables
        for seat, wins in enumerate(table.figures.seats, 1)
        if wins.is_below(low) or wins.is_above(high)
    ]
    if odd_seats and "seat" not in kinds:
        yield Flaw("seat", part.players, f"Some seats may win more often than others: {odd_seats[0]}.")
    if _shows_no_skill(part) and "luck" not in kinds:
        yield Flaw("luck", part.players, f"Luck may decide who wins. {_widest_gap(part)}")


def _exploits(bench: Bench, part: Part) -> Iterator[Finding]:
    """Yield one warning for the styles that win by stalling, and one for those that win in another way."""
    winning = [each for each in part.all_exploits if each.challenge.wide_unit]
    leads = {
        True: "It pays to hold back tiles that you could lay. This style wins too easily",
        False: "This style wins too easily",
    }
    for is_stalling in (False, True):
        found = [each for each in winning if each.is_stalling == is_stalling]
        if not found:
            continue
        simplest, *others = sorted(found, key=_plainest_first)
        lead = f"{leads[is_stalling]}: {simplest.in_words}."
        message = " ".join([lead, _wins_of_style(simplest), *_against_others(simplest, others)])
        unit = simplest.challenge.wide_unit
        wins = simplest.challenge.shares[unit]
        kind = "stalling" if is_stalling else "exploit"
        flaw = Flaw(kind, part.players, message, "the style's wins", wins, unit=unit, style=style_text(simplest.style))
        yield Finding(flaw, _probe_of(bench, simplest))


def _plainest_first(exploit: Exploit) -> tuple[bool, bool, int, float]:
    """Return a key that sorts first the style which best shows the rule at fault.

    A style that follows the score adapts to any scoring rule, and one with several habits may use several flaws.
    """
    style, figures = exploit.style, exploit.challenge
    follows_the_score = any(split_stage(name)[1] == "lead" for name, _ in style.weights)
    habits = len(style.values().items() - Style(reach=style.reach).values().items())
    return follows_the_score, figures.against != GREEDY.name, habits, -figures.wins.mean


def _wins_of_style(exploit: Exploit) -> str:
    figures = exploit.challenge
    text = (
        f"With this style, {REACH_WORDS[exploit.reach]} wins {shares_text(figures)} against {figures.against} "
        f"players. A fair share is {figures.fair:.0%}."
    )
    if figures.match_wins and not figures.match_wins.is_above(figures.fair):
        text += " The style was not shown to win more matches, so this may matter only if you play single deals."
    return text


def _against_others(first: Exploit, others: Sequence[Exploit]) -> Iterator[str]:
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
    opponents: dict[str, Style] = {casual.name: casual, GREEDY.name: GREEDY}
    lineup = one_against(exploit.style, opponents.get(figures.against, figures.against), bench.players)
    limit = wide_share(unit, bench.fair)
    return Probe(bench, lineup, first_bot_wins, partial(merit, bench), figures.shares[unit], bench.fair, limit, exploit)


def _seat(part: Part, tables: Sequence[BotTable], stalling_pays: bool) -> Iterator[Finding]:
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
    to_probe = _tables_to_probe(found, stalling_pays)
    worst = max(to_probe or found, key=lambda table: max(wins.mean for wins in table.figures.seats))
    best_seat = _ranked_seats(worst)[0]

    def figure(sample: Sample) -> Estimate:
        return share_of(sample.seat_wins(best_seat))

    message = " ".join(["Some seats win more often than others.", *map(_seats_sentence, found)])
    if not to_probe:
        message += _SIDE_EFFECT
    measured = f"the wins of seat {best_seat + 1} among {worst.who}"
    wins = figure(worst.sample)
    flaw = Flaw("seat", part.players, message, measured, wins, unit=worst.bench.unit)
    limit = (1 + _SEAT) * part.fair
    probe = Probe(worst.bench, (worst.bot,), figure, lambda sample: figure(sample).mean, wins, part.fair, limit)
    yield Finding(flaw, probe if to_probe else None)


def _tables_to_probe(tables: Sequence[BotTable], stalling_pays: bool) -> list[BotTable]:
    """Return the tables at which to look for the cause of a flaw. There are none if it follows from an exploit.

    A table of experts is the last resort, because experts take long to play, and they stall wherever that pays.
    """
    levels = [table for table in tables if not table.is_of_found_style]
    simpler = [table for table in levels if table.bot != "expert"]
    if simpler or stalling_pays:
        return simpler
    return levels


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


def _blocked(part: Part, tables: Sequence[BotTable], stalling_pays: bool) -> Iterator[Finding]:
    found = [table for table in tables if table.sample.unfinished.is_above(_BLOCKED)]
    if not found:
        return
    shares = (f"{out_of(table.sample.unfinished, part.unit)} among {table.who}" for table in found)
    to_probe = _tables_to_probe(found, stalling_pays)
    message = f"Many deals end with nobody going out: {listed(shares, 'and')}."
    if not to_probe:
        message += _SIDE_EFFECT
    worst = max(to_probe or found, key=lambda table: table.sample.unfinished.mean)
    blocked = worst.sample.unfinished
    flaw = Flaw("blocked", part.players, message, f"the unfinished deals among {worst.who}", blocked, unit=part.unit)
    probe = Probe(worst.bench, (worst.bot,), _unfinished, lambda each: each.unfinished.mean, blocked, 0, _BLOCKED)
    yield Finding(flaw, probe if to_probe else None)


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
    if any(each.challenge.wide_unit for each in part.all_exploits):
        return False
    challenges = [*part.skill, *(each.challenge for each in part.all_exploits)]
    return not any(wins.is_above(_SKILL * part.fair) for each in challenges for wins in each.shares.values())


def _widest_gap(part: Part) -> str:
    """Return a sentence on how the strongest bot does against the weakest."""
    widest = part.skill[-1]
    wins = f"One {widest.bot} bot among {widest.against} players wins only {out_of(widest.wins, part.unit)}"
    return f"{wins}. A fair share is {part.fair:.0%}."
