"""Makes the table of docs/bots.md, of how often `expert` wins: `make ladder`."""

import rulekit
from bench.pages import fill_in, markdown
from rulekit.analysis.reports.figures import with_interval
from rulekit.analysis.runs.workers import all_cores

_MUST_PLAY = "variant must-play extends classic\nforbid draw when can-play\nforbid pass when can-play"
_OTHERS = ("greedy", "casual", "novice", "holder", "planner", "bench.bots:hoarder", "bench.bots:stubborn")
_DEALS, _CLOSE_DEALS = 400, 4000


def _row(variant: str, other: str, deals: int, counts: tuple[int, ...] = (2, 4)) -> list[str]:
    rules = rulekit.load(variant)
    row = [f"`{rules.name}`", f"`{other.rpartition(':')[2]}`", f"{deals:,}"]
    for players in counts:
        bots = ["expert", *[other] * (players - 1)]
        expert = rulekit.simulate(rules, deals=deals, players=players, bots=bots, jobs=all_cores()).by_bot["expert"]
        row += [with_interval(expert["wins"], percent=True), f"{expert['score'].mean:+.0f}"]
    print(*row, flush=True)
    return row + [""] * (7 - len(row))


def main() -> None:
    rows = [["game", "against", "deals", "wins, 2 players", "score", "wins, 4 players", "score"]]
    rows += [_row("classic", other, _DEALS) for other in _OTHERS]
    rows += [_row(variant, "greedy", _DEALS) for variant in ("river-draw", "american", "kids")]
    rows.append(_row(_MUST_PLAY, "greedy", _CLOSE_DEALS, counts=(2,)))
    fill_in("bots.md", "ladder", markdown(rows))


if __name__ == "__main__":
    main()
