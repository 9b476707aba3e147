"""Makes the figures and the picture of docs/jokers.md: `make jokers`."""

from collections.abc import Callable, Sequence

import rulekit
from bench.pages import ROOT, fill_in, markdown
from rulekit.analysis.reports import plots
from rulekit.analysis.reports.figures import cells, with_interval
from rulekit.analysis.runs.workers import all_cores
from rulekit.positions.readings import READINGS

DEALS = {"casual": 500, "greedy": 2000, "expert": 300}
OTHERS = [name for name in READINGS if name != "classic"]
DISPUTES = {"steps": "joker.judged: steps", "slide": "joker.slide: yes", "keep": "joker.keep: yes"}
Results = dict[str, rulekit.Comparison]  # by bot


def _compared(study: str, others: Sequence[str], bot: str, players: int) -> rulekit.Comparison:
    checkpoint = ROOT / f"build/{study}-{bot}-{players}.json"
    checkpoint.parent.mkdir(exist_ok=True)
    result = rulekit.compare(
        "classic", *others, bots=bot, deals=DEALS[bot], players=players, jobs=all_cores(), checkpoint=checkpoint
    )
    if result.interrupted:
        raise SystemExit("Stopped. The same command goes on from here.")
    return result


def _measured(study: str, others: Sequence[str]) -> dict[int, Results]:
    return {players: {bot: _compared(study, others, bot, players) for bot in DEALS} for players in (4, 2)}


def _rows(results: Results, cell: Callable[[rulekit.Comparison, str], str]) -> list[list[str]]:
    names = next(iter(results.values())).differences
    return [[f"`{name}`", *(cell(result, name) for result in results.values())] for name in names]


def _turns(players: int, results: Results) -> str:
    def change(result: rulekit.Comparison, name: str) -> str:
        difference = result.differences[name]["turns"]
        return with_interval(difference, signed=True) + (" *" if difference.found else "")

    head = [f"turns, {players} players", *(f"`{bot}`" for bot in results)]
    start = ["`classic` itself", *(cells(each.metrics["classic"]["turns"], False)[0] for each in results.values())]
    return markdown([head, start, *_rows(results, change)])


def _shares(heading: str, figure: str, by_players: dict[int, Results]) -> str:
    results = {f"`{bot}`, {players}": each for players, found in by_players.items() for bot, each in found.items()}
    rows = _rows(results, lambda result, name: f"{result.bites[name][figure].mean:.0%}")
    return markdown([[heading, *results], *rows])


def _tables(by_players: dict[int, Results]) -> list[str]:
    turns = [_turns(players, results) for players, results in by_players.items()]
    return [*turns, _shares("winner changes", "winner_changes", by_players)]


def disputes() -> None:
    by_players = _measured("disputes", [f"variant {name} extends classic\n{line}" for name, line in DISPUTES.items()])
    bites = _shares("deals in which it changes a best play", "deals", by_players)
    fill_in("jokers.md", "disputes", "\n".join([*_tables(by_players), bites]))


def readings() -> None:
    by_players = _measured("jokers", OTHERS)
    panels = {
        f"Extra turns, {players} {bot} bots": (
            {name: by_players[players][bot].differences[name]["turns"] for name in OTHERS},
            False,
        )
        for bot in DEALS
        for players in by_players
    }
    (ROOT / "docs/jokers.svg").write_text(plots.intervals(panels, across=2, is_one_scale=True), "utf-8")
    fill_in("jokers.md", "jokers", "\n".join(_tables(by_players)))


if __name__ == "__main__":
    readings()
    disputes()
