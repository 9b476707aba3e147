"""What a comparison found, in plain sentences."""

from collections.abc import Collection, Iterator, Mapping
from itertools import chain

from rulekit.analysis.comparison import Comparison, Difference, too_wide
from rulekit.analysis.reports.blind_spots import blind_spots
from rulekit.analysis.reports.figures import cells, is_percent, label, unit, with_interval
from rulekit.analysis.statistics import Estimate, unseen_share
from rulekit.base.errors import counted, listed, plural
from rulekit.engine import Game
from rulekit.loading import game_of

OFTEN_UNPROVED = 0.01
_HEADLINES = ("turns", "winner_score", "first_seat_advantage")


def findings(result: Comparison) -> list[str]:
    """Return a paragraph for each variant that is compared with a baseline."""
    return [" ".join(sentences(result, variant)) for variant in result.differences]


def sentences(result: Comparison, variant: str) -> Iterator[str]:
    yield from warnings(result, variant)
    if _never_differed(result, variant):
        share = unseen_share(result.matches or result.deals, bool(result.until))
        same = f"Against {result.baselines[variant]}, {variant} gave the same figures in every {unit(result)}."
        yield f"{same} They could still differ in up to {share:.2%} of {plural(unit(result))}."
    elif result.by_bot:
        yield from _by_bot(result, variant)
    else:
        yield from _changes(result, variant)
    for at, sentence in enumerate(_bites(result.bites.get(variant, {}), plural(unit(result)))):
        if result.by_bot and at == 0:
            yield f"At the mixed table, {sentence[0].lower()}{sentence[1:]}"
        else:
            yield sentence
    yield from _cautions(result, variant)


def unproved_share(metrics: Mapping[str, Estimate]) -> float:
    """Return how many searches used up their budget, for each turn played."""
    return metrics["unproved"].mean / max(1, metrics["turns"].mean) if "unproved" in metrics else 0


def warnings(result: Comparison, variant: str) -> Iterator[str]:
    """Yield what a reader must know before reading any figure."""
    for name in (result.baselines[variant], variant):
        share = unproved_share(result.metrics[name])
        if share >= OFTEN_UNPROVED:
            often = f"Under {name} the solver met its budget in about {min(1, share):.0%} of turns"
            yield f"{often}, so the differences may come from missed plays, and not from the rule."


def _never_differed(result: Comparison, variant: str) -> bool:
    tables = (result.differences, *result.by_bot.values())
    differences = [each for table in tables for each in table[variant].values()]
    return bool(differences) and not any(each.was_seen for each in differences)


def _changes(result: Comparison, variant: str) -> Iterator[str]:
    game = game_of(result.variants[variant])
    differences = result.differences[variant]
    subject = f"Against {result.baselines[variant]}, {variant}"
    found = [name for name, each in differences.items() if each.found]
    if found:
        yield f"{subject} changes {listed((_change(game, name, differences[name]) for name in found), 'and')}."
    else:
        yield f"{subject} makes no difference that {counted(result.matches or result.deals, unit(result))} can show."
    not_found = [name for name in _HEADLINES if name in differences and name not in found]
    bounds = [_bound(game, name, differences[name]) for name in not_found if _is_bounded(differences[name])]
    if bounds:
        yield f"No difference was found in {listed(bounds)}."


def _change(game: Game, name: str, difference: Difference) -> str:
    return f"{label(name)} {_by(game, name, difference)}"


def _by(game: Game, name: str, difference: Difference) -> str:
    mean, span = cells(difference, is_percent(game, name), signed=True)
    return f"by {mean.replace('%', ' percentage points')} ({span.rstrip('%')})"


def _is_bounded(difference: Difference) -> bool:
    return 0 < difference.margin < 1e9


def _bound(game: Game, name: str, difference: Difference) -> str:
    """Return a metric's name with the largest difference that its interval still allows."""
    scale, unit = (100, " percentage points") if is_percent(game, name) else (1, "")
    most = scale * (abs(difference.mean) + difference.margin)
    return f"{label(name)} (it could still be up to {most:{'.2g' if most < 10 else ',.0f'}}{unit})"


def _by_bot(result: Comparison, variant: str) -> Iterator[str]:
    """Yield the changes that hold for every kind of bot, then those of each kind, then those of the mixed table."""
    game = game_of(result.variants[variant])
    tables = {bot: differences[variant] for bot, differences in result.by_bot.items()}
    general = [name for name in result.differences[variant] if _holds_for_all(name, tables.values())]
    subject = f"Against {result.baselines[variant]}, {variant}"
    if general:
        yield f"{subject} changes {listed(map(label, general), 'and')} for every kind of bot."
    else:
        yield f"{subject} makes no change that was found for every kind of bot."
    for name in general:
        sizes = (f"{_by(game, name, each[name])} with {bot}" for bot, each in tables.items())
        yield f"It changes {label(name)} {listed(sizes, 'and')}."
    places = {f"With {bot} in every seat": each for bot, each in tables.items()}
    for place, differences in (places | {"At the mixed table": result.differences[variant]}).items():
        found = [name for name, each in differences.items() if each.found and name not in general]
        changes = [_change(game, name, differences[name]) for name in found]
        if changes:
            yield f"{place}, it {'also ' if general else ''}changes {listed(changes, 'and')}."
        elif not general:
            is_bounded = "turns" in differences and _is_bounded(differences["turns"])
            bound = f", not even in {_bound(game, 'turns', differences['turns'])}" if is_bounded else ""
            yield f"{place}, no difference was found{bound}."


def _holds_for_all(name: str, tables: Collection[Mapping[str, Difference]]) -> bool:
    """Return whether a change was found at each table, and always in the same direction."""
    if not all(name in each and each[name].found for each in tables):
        return False
    return len({each[name].mean > 0 for each in tables}) == 1


def _bites(bites: Mapping[str, Estimate], units: str) -> Iterator[str]:
    def share(name: str) -> str:
        return with_interval(bites[name], percent=True)

    if "tiles" in bites:
        gap = f"{abs(bites['tiles'].mean):.1f} {'more' if bites['tiles'].mean > 0 else 'fewer'} tiles on average"
        often = f"{share('turns')} of turns and {share('deals')} of {units}"
        yield f"The rule bites in {often}: the best play then lays {gap}."
    elif "turns" in bites:
        yield f"The best play never laid a different number of tiles: {share('deals')} of {units}."
    elif "unproved_turns" not in bites and bites:
        yield "How often the rule bites is not measured, for a position of one game is not one of the other."
    if "turns" in bites and (skipped := bites["skipped_turns"].mean):
        yield f"That leaves out the {skipped:.1%} of turns whose table this variant does not allow."
    if "unproved_turns" in bites and (unproved := bites["unproved_turns"].mean):
        yield f"On {unproved:.1%} of turns the best play was not proved, and those count as no bite."
    if "winner_changes" in bites and "winner_changes_by_chance" in bites:
        changes = f"The winner changes in {share('winner_changes')} of {units}."
        yield f"{changes} Chance alone would change it in {share('winner_changes_by_chance')}."


def _cautions(result: Comparison, variant: str) -> Iterator[str]:
    if not all(each.paired for each in result.differences[variant].values()):
        pair = (game_of(result.variants[each]).tileset for each in (result.baselines[variant], variant))
        what = "tiles" if len(set(pair)) > 1 else "numbers of players"
        yield f"The two have different {what}, so their deals are not the same ones, and the intervals are unpaired."
    for name in (result.baselines[variant], variant):
        metrics = result.metrics[name]
        if share := metrics["cut_off"].mean:
            deals = f"{share:.1%} of the deals" if result.matches else counted(round(share * result.deals), "deal")
            yield f"{deals} of {name} met the turn limit: the other figures leave them out."
        if 0 < unproved_share(result.metrics[name]) < OFTEN_UNPROVED:
            often = f"{metrics['unproved'].mean:.2g} times a deal"
            yield f"Under {name} the solver met its budget {often}, so the bots may have missed plays."
    pair_of_variants = (result.baselines[variant], variant)
    spots = (
        blind_spots(game_of(result.variants[name]), result.bots, result.metrics[name]) for name in pair_of_variants
    )
    yield from dict.fromkeys(chain(*spots))
    tables = (result.differences, *result.by_bot.values())
    wide = dict.fromkeys(name for each in tables for name in too_wide({variant: each[variant]}, result.until))
    if wide:
        yield f"The run ended before {listed(map(label, wide), 'and')} reached the margin asked for."


def method(result: Comparison) -> str:
    cell = "Each cell has the starting value and the change, with the change's interval below. "
    stop = " They hold wherever the run stops." if result.until else ""
    return (
        f"{cell if result.by_bot else ''}Intervals are 95%, each by itself.{stop} A * marks a difference that stands "
        "after Holm's correction for all of the run's comparisons."
    )


def how_to_check(result: Comparison) -> str:
    """Return advice to try other bots, or an empty string if several kinds of bot have played."""
    if result.by_bot:
        return ""
    return f"This holds for {result.bots[0]} bots. To check it against weaker and stronger players, add --bots panel."
