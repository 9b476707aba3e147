"""A comparison as one self-contained HTML page."""

from collections.abc import Iterator
from os.path import basename

from attrs import evolve

from rulekit.games.loading import game_of
from rulekit.reports import figures, findings, plots
from rulekit.reports.page import bullets, image, page, tag
from rulekit.reports.page import figures as table
from rulekit.studies.batches import DISTRIBUTIONS
from rulekit.studies.comparison import Comparison
from rulekit.studies.witnesses import diff
from rulekit.tiles.drawing import position_html


def comparison_page(result: Comparison, command: str) -> str:
    names = [f"{label}: {rules.title}" for label, rules in result.variants.items()]
    others = list(result.differences)
    parts = [
        tag("p", figures.heading(result), "note"),
        tag("h2", "Findings"),
        *(tag("h3", each) + bullets(findings.sentences(result, each)) for each in result.differences),
        tag("p", findings.how_to_check(result), "note"),
        tag("h2", "Differences"),
        *_intervals(result),
        tag("p", f"A filled dot is a difference that is marked * below. {findings.method(result)}", "note"),
        *(
            tag("h3", f"From {baseline} to {variant}") + table(figures.comparison_rows(result, variant))
            for variant, baseline in result.baselines.items()
        ),
        *(tag("h2", title) + table(rows) for title, rows in figures.wins_tables(result).items()),
        tag("h2", "Distributions at the mixed table" if result.by_bot else "Distributions"),
        *_distributions(result),
        tag("h2", "Where the rules part"),
        *(part for variant in result.differences for part in _turns(result, variant)),
        tag("h2", "The variants"),
        bullets(names),
        tag("h2", "To repeat this"),
        tag("pre", command),
    ]
    return page(f"{result.baseline} against {others[0] if len(others) == 1 else f'{len(others)} variants'}", parts)


def _intervals(result: Comparison) -> Iterator[str]:
    game = game_of(result.variants[result.baseline])
    rows = dict(result.differences)
    if result.by_bot:
        rows = {f"{variant}, {bot}": each[variant] for variant in rows for bot, each in result.by_bot.items()}
    for name in dict.fromkeys(name for each in rows.values() for name in each):
        differences = {row: each[name] for row, each in rows.items() if name in each}
        if any(each.was_seen for each in differences.values()):
            panel = {figures.label(name): (differences, figures.is_percent(game, name))}
            yield image(plots.intervals(panel), f"Differences in {figures.label(name)}; the tables below give them")


def _distributions(result: Comparison) -> Iterator[str]:
    for name in DISTRIBUTIONS:
        if counts := {variant: each[name] for variant, each in result.distributions.items() if each[name]}:
            title = f"Deals by {figures.label(name)}"
            yield image(plots.distribution(title, counts), title)


def _turns(result: Comparison, variant: str) -> Iterator[str]:
    baseline = result.baselines[variant]
    found = diff({label: result.variants[label] for label in (baseline, variant)})
    for witness in filter(None, (*found.witnesses, found.scoring)):
        assert witness
        yield tag("h3", f"The smallest turn found that parts {variant} from {baseline}")
        yield position_html(witness.position)
        shared = {label: evolve(each, at=basename(each.at or "")) for label, each in witness.verdicts.items()}
        yield bullets(f"{label}: {verdict}" for label, verdict in shared.items())  # with no path of this machine
    if not found.witnesses and not found.scoring:
        yield tag("p", f"In {found.tried:,} turns tried, none parted {variant} from {baseline}. One may exist.")
    if example := result.examples.get(variant):
        yield tag("h3", f"A turn from {figures.unit(result)} {example['deal']} on which {variant} bites")
        yield position_html({key: value for key, value in example.items() if key not in ("deal", "plays")})
        for label, play in example["plays"].items():
            lays = f"{play['tiles']}:" if play["tiles"] else "nothing"
            yield tag("p", f"Under {label} the best play lays {lays}")
            yield position_html({"lays": play["laid"], "after": play["after"]}) if play["tiles"] else ""
