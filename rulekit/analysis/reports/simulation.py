"""The report of `simulate`."""

from collections.abc import Iterator

from rulekit.analysis.reports import figures, tables
from rulekit.analysis.reports.blind_spots import blind_spots
from rulekit.analysis.reports.findings import OFTEN_UNPROVED, unproved_share
from rulekit.analysis.simulation import Simulation, seat_shares
from rulekit.analysis.statistics import Estimate
from rulekit.base.english import counted, listed
from rulekit.documents.tree import Block, Bullet, Bullets, Document, Figures, Notes, OnPage, Paragraph, Plot, Section
from rulekit.language.rules import Rules
from rulekit.loading import game_of

_FEW_MATCHES = 10


def simulation_report(name: str, rules: Rules, result: Simulation) -> Document:
    blocks: list[Block] = [Figures(tables.simulation_rows(game_of(rules), result), text_columns=(0, 3))]
    blocks += map(Paragraph, blind_spots(game_of(rules), result.bots, result.metrics))
    if len(set(result.bots)) == 1:
        advice = f"These results are for {result.bots[0]} bots. `rulekit review` tries weaker and stronger bots too."
        blocks.append(Paragraph(advice))
    summary = [_findings(result), *map(Paragraph, _cautions(result))]
    return Document(f"A simulation of {name}", blocks, f"{name}: {figures.heading(result)}", summary)


def _findings(result: Simulation) -> Block:
    """Return the main figures in sentences. A page also has a plot of who wins."""
    turns = result.metrics.get("turns")
    if not turns or not turns.n:
        return Paragraph("No deal was played to its end, so there is nothing to report.")
    sentences = [f"A deal takes {figures.with_interval(turns)} turns on average, counting the turns of all players."]
    if blocked := result.metrics.get("blocked"):
        sentences.append(f"In {figures.share_text(blocked)} of the deals, nobody goes out.")
    seats = [f"{seat} wins {figures.share_text(wins)}" for seat, wins in _wins_by_seat(result).items()]
    sentences.append(f"Of all the deals, {listed(seats, 'and')}.")
    for bot, wins in _wins_by_bot(result).items():
        sentences.append(f"One {bot} bot wins {figures.share_text(wins)} of its deals.")
    legend = Notes(["The ranges in brackets are 95% confidence intervals."])
    return Section("Findings", [Bullets(list(map(Bullet, sentences))), legend, OnPage(lambda: _plot_of_wins(result))])


def _wins_by_seat(result: Simulation) -> dict[str, Estimate]:
    return {f"seat {seat}": wins for seat, wins in enumerate(seat_shares(result.metrics), 1)}


def _wins_by_bot(result: Simulation) -> dict[str, Estimate]:
    """Return each kind of bot's share of wins, or nothing if only one kind played."""
    if len(result.by_bot) < 2:
        return {}
    return {bot: each["wins"] for bot, each in result.by_bot.items() if "wins" in each}


def _plot_of_wins(result: Simulation) -> Iterator[Block]:
    from rulekit.analysis.reports import plots  # only a page needs matplotlib

    shares = _wins_by_seat(result) | _wins_by_bot(result)
    yield Plot(plots.shares("Deals won", shares, 1 / result.players), "Deals won; the text above gives the figures")
    yield Notes(["The bars show 95% confidence intervals. The dashed line marks a fair share of wins."])


def _cautions(result: Simulation) -> Iterator[str]:
    """Yield the reasons to doubt the figures."""
    if result.matches and result.matches < _FEW_MATCHES:
        played = counted(result.matches, "match")
        yield f"These figures come from only {played}, so even their intervals are unreliable. Raise `--matches`."
    share = unproved_share(result.metrics)
    if share >= OFTEN_UNPROVED:
        yield (
            f"The bots' search for a play was cut short in about {min(1, share):.0%} of turns. The bots may have "
            "missed plays, which can affect every figure. `rulekit check` names the rules that can cause this."
        )
