"""The report of `compare`."""

from collections.abc import Iterator
from os.path import basename

from attrs import evolve

from rulekit.analysis.comparison import Comparison
from rulekit.analysis.reports import figures, findings, tables
from rulekit.analysis.runs.tally import DISTRIBUTIONS
from rulekit.analysis.witnesses import diff
from rulekit.documents.tile_colours import position_facts
from rulekit.documents.tree import (
    Block,
    Bullet,
    Bullets,
    Code,
    Document,
    Facts,
    Figures,
    Notes,
    OnPage,
    Paragraph,
    Plot,
    Section,
    TileText,
)
from rulekit.loading import game_of

_DOTS = "A filled dot marks a difference that is statistically significant."


def comparison_report(result: Comparison, command: str) -> Document:
    """Return the report. A page also shows the `command` that repeats the run."""
    others = list(result.differences)
    blocks: list[Block] = [
        OnPage(lambda: [Section("Differences", [*_intervals(result), Notes([_DOTS])])]),
        *(_differences(result, variant) for variant in others),
        *(Section(title, [Figures(rows)]) for title, rows in tables.wins_tables(result).items()),
        Section("What the figures mean", [Figures(tables.meaning_rows(result), text_columns=(0, 1))]),
        Notes(list(findings.method(result))),
        OnPage(lambda: _appendix(result, command)),
    ]
    against = others[0] if len(others) == 1 else f"{len(others)} variants"
    title = f"{result.baseline} against {against}"
    return Document(title, blocks, lead=figures.heading(result), summary=list(_summary(result)))


def _summary(result: Comparison) -> Iterator[Block]:
    by_variant = [Bullets(list(map(Bullet, findings.sentences(result, each))), each) for each in result.differences]
    yield Section("Findings", by_variant)
    if advice := findings.how_to_check(result):
        yield Notes([advice])


def _differences(result: Comparison, variant: str) -> Section:
    blocks: list[Block] = [Figures(tables.comparison_rows(result, variant))]
    if example := result.examples.get(variant):
        rows = list(position_facts({key: example[key] for key in example if key not in ("deal", "plays")}).rows)
        for name, play in example["plays"].items():
            if play["tiles"]:
                rows.append(
                    (name, ["lays ", TileText(play["laid"]), ", and the table becomes ", TileText(play["after"])])
                )
            else:
                rows.append((name, ["has no play"]))
        title = f"A turn of {figures.unit(result)} {example['deal']} in which the best plays differ"
        blocks.append(Section(title, [Facts(rows)]))
    return Section(f"From {result.baselines[variant]} to {variant}", blocks)


def _appendix(result: Comparison, command: str) -> Iterator[Block]:
    yield Section("Distributions at the mixed table" if result.by_bot else "Distributions", [*_distributions(result)])
    disagreements = [block for variant in result.differences for block in _witnesses(result, variant)]
    yield Section("Where the rules disagree", disagreements)
    names = [Bullet(f"{label}: {rules.title}") for label, rules in result.variants.items()]
    yield Section("The variants", [Bullets(names)])
    yield Section("To repeat this", [Code(command)])


def _intervals(result: Comparison) -> Iterator[Plot]:
    from rulekit.analysis.reports import plots  # only a page needs matplotlib

    game = game_of(result.variants[result.baseline])
    rows = dict(result.differences)
    if result.by_bot:
        rows = {f"{variant}, {bot}": each[variant] for variant in rows for bot, each in result.by_bot.items()}
    for name in dict.fromkeys(name for each in rows.values() for name in each):
        differences = {row: each[name] for row, each in rows.items() if name in each}
        if any(each.was_seen for each in differences.values()):
            panel = {figures.label(name): (differences, figures.is_percent(game, name))}
            yield Plot(plots.intervals(panel), f"Differences in {figures.label(name)}; the tables give the figures")


def _distributions(result: Comparison) -> Iterator[Plot]:
    from rulekit.analysis.reports import plots

    for name in DISTRIBUTIONS:
        counts = {variant: each[name] for variant, each in result.distributions.items() if each[name]}
        if counts:
            title = f"Deals by {figures.label(name)}"
            yield Plot(plots.distribution(title, counts), title)


def _witnesses(result: Comparison, variant: str) -> Iterator[Block]:
    baseline = result.baselines[variant]
    found = diff({label: result.variants[label] for label in (baseline, variant)})
    witnesses = [*found.witnesses, found.scoring] if found.scoring else found.witnesses
    for witness in witnesses:
        # A page is passed on to others, so it names no folder of this machine.
        shared = {label: evolve(each, at=basename(each.at or "")) for label, each in witness.verdicts.items()}
        verdicts = Bullets([Bullet(f"{label}: {verdict}") for label, verdict in shared.items()])
        title = f"The smallest turn that was found on which {variant} and {baseline} disagree"
        yield Section(title, [position_facts(witness.position), verdicts])
    if not witnesses:
        agreed = f"{variant} and {baseline} agreed on all {found.tried:,} turns that were tried."
        yield Paragraph(f"{agreed} They may still disagree on another turn.")
