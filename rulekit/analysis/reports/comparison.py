"""The report of `compare`."""

from collections.abc import Iterator
from os.path import basename

from attrs import evolve

from rulekit.analysis.comparison import Comparison
from rulekit.analysis.reports import figures, findings
from rulekit.analysis.runs.batches import DISTRIBUTIONS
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

_DOTS = "A filled dot is a difference that is marked * below."


def comparison_report(result: Comparison, command: str) -> Document:
    """Return the report. A page also shows the `command` that repeats the run."""
    others = list(result.differences)
    warnings = dict.fromkeys(each for variant in others for each in findings.warnings(result, variant))
    blocks: list[Block] = [
        *map(Paragraph, warnings),
        OnPage(lambda: [Section("Differences", [*_intervals(result), Notes([_DOTS])])]),
        *(_differences(result, variant) for variant in others),
        *(Section(title, [Figures(rows)]) for title, rows in figures.wins_tables(result).items()),
        Notes([findings.method(result)]),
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
    blocks: list[Block] = [Figures(figures.comparison_rows(result, variant))]
    if example := result.examples.get(variant):
        rows = list(position_facts({key: example[key] for key in example if key not in ("deal", "plays")}).rows)
        for name, play in example["plays"].items():
            if play["tiles"]:
                rows.append((name, ["lays ", TileText(play["laid"]), ": ", TileText(play["after"])]))
            else:
                rows.append((name, ["has no play"]))
        blocks.append(Section(f"It bites in {figures.unit(result)} {example['deal']}:", [Facts(rows)]))
    return Section(f"From {result.baselines[variant]} to {variant}", blocks)


def _appendix(result: Comparison, command: str) -> Iterator[Block]:
    yield Section("Distributions at the mixed table" if result.by_bot else "Distributions", [*_distributions(result)])
    yield Section(
        "Where the rules part", [each for variant in result.differences for each in _witnesses(result, variant)]
    )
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
            yield Plot(plots.intervals(panel), f"Differences in {figures.label(name)}; the tables give them")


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
        title = f"The smallest turn found that parts {variant} from {baseline}"
        yield Section(title, [position_facts(witness.position), verdicts])
    if not witnesses:
        yield Paragraph(f"In {found.tried:,} turns tried, none parted {variant} from {baseline}. One may exist.")
