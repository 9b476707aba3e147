"""What a comparison found, in plain sentences."""

from collections.abc import Collection, Iterator, Mapping

from attrs import evolve

from rulekit.analysis.comparison import Comparison, Difference, too_wide
from rulekit.analysis.reports.blind_spots import blind_spots
from rulekit.analysis.reports.figures import cells, is_percent, quoted_label, unit, with_interval
from rulekit.analysis.statistics import Estimate, unseen_share
from rulekit.base.english import counted, listed, plural
from rulekit.bots.lookup import PANEL
from rulekit.engine import Game
from rulekit.loading import game_of

OFTEN_UNPROVED = 0.01
_AT_THE_MIXED_TABLE = "With the kinds of bot mixed at one table"
_HEADLINES = ("turns", "winner_score", "first_seat_advantage")


def findings(result: Comparison) -> list[str]:
    """Return a paragraph for each variant that is compared with a baseline."""
    return [" ".join(sentences(result, variant)) for variant in result.differences]


def sentences(result: Comparison, variant: str) -> Iterator[str]:
    yield from warnings(result, variant)
    if _never_differed(result, variant):
        share = unseen_share(result.matches or result.deals, bool(result.until))
        yield (
            f"{variant} gave the same figures as {result.baselines[variant]} in every {unit(result)}. "
            f"The two could still differ in up to {share:.2%} of {plural(unit(result))}."
        )
    elif result.by_bot:
        yield from _by_bot(result, variant)
    else:
        yield from _changes(result, variant)
    for at, sentence in enumerate(_effects_on_play(result.bites.get(variant, {}), variant, plural(unit(result)))):
        if result.by_bot and at == 0:
            yield f"{_AT_THE_MIXED_TABLE}, {sentence[0].lower()}{sentence[1:]}"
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
            yield (
                f"Under {name}, the bots' search for a play was cut short in about {min(1, share):.0%} of turns. "
                "The differences may therefore come from plays that the bots missed, and not from the rules."
            )


def _never_differed(result: Comparison, variant: str) -> bool:
    tables = (result.differences, *result.by_bot.values())
    differences = [each for table in tables for each in table[variant].values()]
    return bool(differences) and not any(each.was_seen for each in differences)


def _changes(result: Comparison, variant: str) -> Iterator[str]:
    game = game_of(result.variants[variant])
    differences = result.differences[variant]
    baseline = result.baselines[variant]
    found = [name for name, each in differences.items() if each.found]
    changes = listed((_change(game, name, differences[name]) for name in found if name != "turns"), "and")
    if "turns" in found:
        yield f"Compared with {baseline}, {variant} makes a deal {_longer_or_shorter(differences['turns'])}."
        if changes:
            yield f"It also changes {changes}."
    elif found:
        yield f"Compared with {baseline}, {variant} changes {changes}."
    else:
        played = counted(result.matches or result.deals, unit(result))
        yield f"In {played}, no difference between {baseline} and {variant} was statistically significant."
    yield from _still_possible(game, differences, _HEADLINES)


def _longer_or_shorter(turns: Difference) -> str:
    if turns.mean > 0:
        size, direction = turns, "longer"
    else:
        size, direction = _negated(turns), "shorter"
    mean, span = cells(size, percent=False)
    return f"{mean} turns {direction} on average ({span})"


def _negated(difference: Difference) -> Difference:
    if difference.low is None or difference.high is None:
        return evolve(difference, mean=-difference.mean)
    return evolve(difference, mean=-difference.mean, low=-difference.high, high=-difference.low)


def _still_possible(game: Game, differences: Mapping[str, Difference], names: Collection[str]) -> Iterator[str]:
    """Yield a sentence on how much the named metrics could differ, for those in which no difference was found."""
    not_found = [name for name in names if name in differences and not differences[name].found]
    bounds = [_bound(game, name, differences[name]) for name in not_found if _is_bounded(differences[name])]
    if bounds:
        yield f"There may still be a difference of {listed(bounds)}, which only more deals could show."


def _change(game: Game, name: str, difference: Difference) -> str:
    return f"{quoted_label(name)} {_by_how_much(game, name, difference)}"


def _by_how_much(game: Game, name: str, difference: Difference) -> str:
    mean, span = cells(difference, is_percent(game, name), signed=True)
    return f"by {mean.replace('%', ' percentage points')} ({span.rstrip('%')})"


def _is_bounded(difference: Difference) -> bool:
    return 0 < difference.margin < 1e9


def _bound(game: Game, name: str, difference: Difference) -> str:
    """Return a metric's name with the largest difference that its interval still allows."""
    scale, unit = (100, " percentage points") if is_percent(game, name) else (1, "")
    most = scale * (abs(difference.mean) + difference.margin)
    amount = f"{most:.2g}" if most < 10 else f"{most:,.0f}"
    return f"up to {amount}{unit} in {quoted_label(name)}"


def _by_bot(result: Comparison, variant: str) -> Iterator[str]:
    """Yield the changes that hold for every kind of bot, then those of each kind, then those of the mixed table."""
    game = game_of(result.variants[variant])
    tables = {bot: differences[variant] for bot, differences in result.by_bot.items()}
    general = [name for name in result.differences[variant] if _holds_for_all(name, tables.values())]
    baseline = result.baselines[variant]
    if general:
        yield (
            f"Compared with {baseline}, {variant} changes {listed(map(quoted_label, general), 'and')} for every kind "
            "of bot."
        )
    else:
        yield f"No difference between {baseline} and {variant} held for every kind of bot."
    for name in general:
        sizes = (f"{_by_how_much(game, name, each[name])} with {bot} bots" for bot, each in tables.items())
        yield f"It changes {quoted_label(name)} {listed(sizes, 'and')}."
    places = {f"With {bot} bots in every seat": each for bot, each in tables.items()}
    places[_AT_THE_MIXED_TABLE] = result.differences[variant]
    for place, differences in places.items():
        found = [name for name, each in differences.items() if each.found and name not in general]
        changes = [_change(game, name, differences[name]) for name in found]
        if changes:
            yield f"{place}, {variant} {'also ' if general else ''}changes {listed(changes, 'and')}."
        elif not general:
            sentence = f"{place}, no difference was statistically significant."
            yield " ".join([sentence, *_still_possible(game, differences, ["turns"])])


def _holds_for_all(name: str, tables: Collection[Mapping[str, Difference]]) -> bool:
    """Return whether a change was found at each table, and always in the same direction."""
    if not all(name in each and each[name].found for each in tables):
        return False
    return len({each[name].mean > 0 for each in tables}) == 1


def _effects_on_play(effects: Mapping[str, Estimate], variant: str, units: str) -> Iterator[str]:
    """Yield sentences on how often the change of rules affects the best play, and how often the winner."""

    def share(name: str) -> str:
        return with_interval(effects[name], percent=True)

    if "tiles" in effects:
        tiles = effects["tiles"].mean
        gap = f"{abs(tiles):.1f} {'more' if tiles > 0 else 'fewer'} tiles on average"
        often = f"{share('turns')} of turns and in {share('deals')} of {units}"
        yield f"The change of rules affects the best play in {often}. In those turns, the best play lays {gap}."
    elif "turns" in effects:
        yield f"The best play laid a different number of tiles in {share('deals')} of {units}."
    elif "unproved_turns" not in effects and effects:
        yield "The best plays were not compared, because a position of one game is not a position of the other."
    skipped = effects["skipped_turns"].mean if "turns" in effects else 0
    if skipped:
        yield (
            f"The comparison of best plays leaves out {skipped:.1%} of turns, because they began from a position that "
            f"{variant} does not allow."
        )
    unproved = effects["unproved_turns"].mean if "unproved_turns" in effects else 0
    if unproved:
        yield (
            f"To compare the best plays, each turn was solved again under both variants. In {unproved:.1%} of turns "
            "this extra search was cut short, and those turns are left out."
        )
    if "winner_changes" in effects and "winner_changes_by_chance" in effects:
        changes = f"The two variants have different winners in {share('winner_changes')} of {units}."
        yield (
            f"{changes} For comparison, shuffling the tiles again gives a different winner in "
            f"{share('winner_changes_by_chance')}. If these two figures are close, the new rules change the winner "
            "about as often as a new shuffle does."
        )


def _cautions(result: Comparison, variant: str) -> Iterator[str]:
    """Yield the reasons to doubt the figures of one variant and its baseline."""
    baseline = result.baselines[variant]
    games = {name: game_of(result.variants[name]) for name in (baseline, variant)}
    if not all(each.paired for each in result.differences[variant].values()):
        what = "tiles" if games[baseline].tileset != games[variant].tileset else "numbers of players"
        yield f"The two variants have different {what}, so they could not play the same deals: the test is unpaired."
    for name in games:
        metrics = result.metrics[name]
        if share := metrics["cut_off"].mean:
            deals = f"{share:.1%} of the deals" if result.matches else counted(round(share * result.deals), "deal")
            yield f"{deals} of {name} reached the turn limit. The other figures leave those deals out."
        if 0 < unproved_share(metrics) < OFTEN_UNPROVED:
            often = f"{metrics['unproved'].mean:.2g} times a deal"
            yield f"Under {name}, the bots' search for a play was cut short {often}, so they may have missed plays."
    spots = [spot for name, game in games.items() for spot in blind_spots(game, result.bots, result.metrics[name])]
    yield from dict.fromkeys(spots)
    tables = (result.differences, *result.by_bot.values())
    wide = dict.fromkeys(name for each in tables for name in too_wide({variant: each[variant]}, result.until))
    if wide:
        yield (
            f"The simulation ended before {listed(map(quoted_label, wide), 'and')} reached the margin that you asked "
            "for."
        )


def method(result: Comparison) -> Iterator[str]:
    """Yield the notes that say how to read the tables."""
    yield "Each interval is a 95% confidence interval for that one figure."
    if result.until:
        yield "The intervals allow for the fact that --until chose when to stop."
    yield (
        "When many figures are compared, some differ by luck alone. A * marks a difference that is unlikely to be "
        "luck: it is statistically significant after Holm's correction for multiple comparisons."
    )


def how_to_check(result: Comparison) -> str:
    """Return advice to try other bots, or an empty string if several kinds of bot have played."""
    if result.by_bot:
        return ""
    panel = listed(PANEL, "and")
    return (
        f"These results are for {result.bots[0]} bots. To see whether they hold for weaker and stronger players, "
        f"compare again with {panel} bots. On the command line, add --bots panel."
    )
