"""What a comparison found, in plain sentences."""

from collections.abc import Iterator, Mapping

from rulekit.engine import Game
from rulekit.errors import counted, listed
from rulekit.loading import game_of
from rulekit.reports.figures import cells, is_percent, label
from rulekit.studies.comparison import Comparison, Difference, too_wide
from rulekit.studies.statistics import Estimate, unseen_share

_OFTEN_UNPROVED = 0.01


def findings(result: Comparison) -> list[str]:
    """A paragraph for each variant."""
    return [" ".join(sentences(result, variant)) for variant in result.differences]


def sentences(result: Comparison, variant: str) -> Iterator[str]:
    yield from doubts(result, variant)
    yield from _changes(result, variant)
    yield from _by_bot(result, variant)
    yield from _bites(result.bites.get(variant, {}))
    yield from _cautions(result, variant)


def _unproved_share(result: Comparison, name: str) -> float:
    """Searches that met their budget, for each turn."""
    metrics = result.metrics[name]
    return metrics["unproved"].mean / max(1, metrics["turns"].mean) if "unproved" in metrics else 0


def doubts(result: Comparison, variant: str) -> Iterator[str]:
    """What a reader must know before any figure."""
    for name in (result.baseline, variant):
        if (share := _unproved_share(result, name)) >= _OFTEN_UNPROVED:
            often = f"Under {name} the solver met its budget in about {min(1, share):.0%} of turns"
            yield f"{often}, so the differences may come from missed plays, and not from the rule."


def _changes(result: Comparison, variant: str) -> Iterator[str]:
    game, differences = game_of(result.variants[variant]), result.differences[variant]
    subject = f"Against {result.baseline}, {variant}"
    found = [name for name, each in differences.items() if each.found]
    if found:
        yield f"{subject} changes {listed((_change(game, name, differences[name]) for name in found), 'and')}."
    elif differences and not any(each.was_seen for each in differences.values()):
        share = unseen_share(result.deals, bool(result.until))
        yield f"{subject} gave the same figures in every deal. They could still differ in up to {share:.2%} of deals."
    else:
        yield f"{subject} makes no difference that {counted(result.deals, 'deal')} can show."
    open_ = [name for name in ("turns", "winner_score", "first_seat_advantage") if name in differences.keys() - found]
    if bounds := [_bound(game, name, differences[name]) for name in open_ if 0 < differences[name].margin < 1e9]:
        yield f"No difference was found in {listed(bounds)}."


def _change(game: Game, name: str, difference: Difference) -> str:
    mean, span = cells(difference, is_percent(game, name), True)
    return f"{label(name)} by {mean.replace('%', ' percentage points')} ({span.rstrip('%')})"


def _bound(game: Game, name: str, difference: Difference) -> str:
    scale, unit = (100, " percentage points") if is_percent(game, name) else (1, "")
    most = scale * (abs(difference.mean) + difference.margin)
    return f"{label(name)} (it could still be up to {most:{'.2g' if most < 10 else ',.0f'}}{unit})"


def _by_bot(result: Comparison, variant: str) -> Iterator[str]:
    game, mixed = game_of(result.variants[variant]), result.differences[variant]
    found = [name for name, each in mixed.items() if each.found]
    shown = {
        bot: [name for name, each in theirs[variant].items() if each.found and name in mixed]
        for bot, theirs in result.by_bot.items()
    }

    def holds(bot: str, name: str) -> bool:
        return name in shown[bot] and result.by_bot[bot][variant][name].mean * mixed[name].mean > 0

    if shown and (general := [label(name) for name in found if all(holds(bot, name) for bot in shown)]):
        yield f"The change in {listed(general, 'and')} holds for each kind of bot."
    for bot, names in shown.items():
        changes = [_change(game, name, result.by_bot[bot][variant][name]) for name in names]
        missing = [label(name) for name in found if not holds(bot, name)]
        clauses = [f"it changes {listed(changes, 'and')}" if changes else "no difference was found"]
        clauses += [f"the change in {listed(missing, 'and')} was not found"] * bool(changes and missing)
        yield f"With {bot} in every seat, {'; '.join(clauses)}."


def _bites(bites: Mapping[str, Estimate]) -> Iterator[str]:
    def share(name: str) -> str:
        return "{} ({})".format(*cells(bites[name], True))

    if "tiles" in bites:
        gap = f"{abs(bites['tiles'].mean):.1f} {'more' if bites['tiles'].mean > 0 else 'fewer'} tiles on average"
        often = f"{share('turns')} of turns and {share('deals')} of deals"
        yield f"The rule bites in {often}: the best play then lays {gap}."
    elif "turns" in bites:
        yield f"The best play never laid a different number of tiles: {share('deals')} of deals."
    elif "unproved_turns" not in bites and bites:
        yield "How often the rule bites is not measured, for the two games take their turns in different ways."
    if "turns" in bites and (skipped := bites["skipped_turns"].mean):
        yield f"That leaves out the {skipped:.1%} of turns whose table this variant does not allow."
    if "unproved_turns" in bites and (unproved := bites["unproved_turns"].mean):
        yield f"On {unproved:.1%} of turns the best play was not proved, and those count as no bite."
    if "winner_changes" in bites:
        yield f"The winner changes in {share('winner_changes')} of deals."


def _cautions(result: Comparison, variant: str) -> Iterator[str]:
    if not all(each.paired for each in result.differences[variant].values()):
        yield "The two have different tiles, so their deals are not the same ones, and the intervals are unpaired."
    for name in (result.baseline, variant):
        metrics = result.metrics[name]
        if cut_off := round(metrics["cut_off"].mean * metrics["cut_off"].n):
            yield f"{counted(cut_off, 'deal')} of {name} met the turn limit: the other figures leave them out."
        if 0 < _unproved_share(result, name) < _OFTEN_UNPROVED:
            often = f"{metrics['unproved'].mean:.2g} times a deal"
            yield f"Under {name} the solver met its budget {often}, so the bots may have missed plays."
    if wide := too_wide({variant: result.differences[variant]}, result.until):
        yield f"The run ended before {listed(map(label, wide), 'and')} reached the margin asked for."


def method(result: Comparison) -> str:
    stop = " They hold wherever the run stops." if result.until else ""
    return (
        f"Intervals are 95%, each by itself.{stop} A * marks a difference that stands after Holm's correction "
        "for all of the run's comparisons. It is a fact about these bots, too."
    )
