"""The report of `simulate`."""

from rulekit.analysis.reports import figures
from rulekit.analysis.simulation import Simulation
from rulekit.documents.tree import Block, Document, Figures, Paragraph
from rulekit.language.rules import Rules
from rulekit.loading import game_of


def simulation_report(name: str, rules: Rules, result: Simulation) -> Document:
    blocks: list[Block] = [Figures(figures.simulation_rows(game_of(rules), result), text_columns=(0, 3))]
    if len(set(result.bots)) == 1:
        advice = f"This holds for {result.bots[0]} bots. `rulekit review` tries weaker and stronger ones."
        blocks.append(Paragraph(advice))
    return Document(f"A simulation of {name}", blocks, lead=f"{name}: {figures.heading(result)}")
