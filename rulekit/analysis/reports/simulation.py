"""The report of `simulate`."""

from collections.abc import Iterator

from rulekit.analysis.reports import figures
from rulekit.analysis.reports.blind_spots import blind_spots
from rulekit.analysis.reports.findings import OFTEN_UNPROVED, unproved_share
from rulekit.analysis.simulation import Simulation
from rulekit.base.errors import counted
from rulekit.documents.tree import Block, Document, Figures, Paragraph
from rulekit.language.rules import Rules
from rulekit.loading import game_of

_FEW_MATCHES = 10


def simulation_report(name: str, rules: Rules, result: Simulation) -> Document:
    blocks: list[Block] = [Figures(figures.simulation_rows(game_of(rules), result), text_columns=(0, 3))]
    blocks += map(Paragraph, _cautions(result))
    blocks += map(Paragraph, blind_spots(game_of(rules), result.bots, result.metrics))
    if len(set(result.bots)) == 1:
        advice = f"This holds for {result.bots[0]} bots. `rulekit review` tries weaker and stronger ones."
        blocks.append(Paragraph(advice))
    return Document(f"A simulation of {name}", blocks, lead=f"{name}: {figures.heading(result)}")


def _cautions(result: Simulation) -> Iterator[str]:
    """Yield the reasons to doubt the figures."""
    if result.matches and result.matches < _FEW_MATCHES:
        played = counted(result.matches, "match")
        yield f"These figures rest on only {played}, so even their intervals are unreliable. Give more `--matches`."
    share = unproved_share(result.metrics)
    if share >= OFTEN_UNPROVED:
        yield (
            f"The solver met its budget in about {min(1, share):.0%} of turns, so the bots may have missed plays, and "
            "every figure may be affected. `rulekit check` names the rules that can cause this."
        )
