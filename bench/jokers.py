"""Makes the figures and the picture of docs/jokers.md: `make jokers`."""

import re
from pathlib import Path

import rulekit
from rulekit.commands.positions import READINGS
from rulekit.reports import plots
from rulekit.reports.figures import cells
from rulekit.studies.workers import all_cores

ROOT = Path(__file__).parents[1]
DEALS = 5000
OTHERS = [name for name in READINGS if name != "classic"]


def table(result: rulekit.Comparison) -> str:
    def difference(name: str, metric: str, percent: bool = False) -> str:
        found = result.differences[name][metric]
        return "{} ({})".format(*cells(found, percent, signed=True)) + " *" * found.found

    turns, score, edge = (result.metrics["classic"][name] for name in ("turns", "winner_score", "first_seat_advantage"))
    head = "turns | winner's score | first seat's advantage | bites: turns | bites: deals | winner changes"
    rows = [
        f"{result.players} players | {head}",
        " | ".join(["---"] * 7),
        f"`classic` itself | {cells(turns, False)[0]} | {cells(score, False)[0]} | {cells(edge, True, True)[0]} | | |",
    ]
    for name in OTHERS:
        differences = (
            difference(name, "turns"),
            difference(name, "winner_score"),
            difference(name, "first_seat_advantage", True),
        )
        bites = (
            f"{result.bites[name][key].mean:.{1 + (key == 'turns')}%}" for key in ("turns", "deals", "winner_changes")
        )
        rows.append(" | ".join([f"`{name}`", *differences, *bites]))
    return "".join(f"| {row} |\n" for row in rows)


def main() -> None:
    (ROOT / "build").mkdir(exist_ok=True)
    results = [
        rulekit.compare(
            "classic",
            *OTHERS,
            deals=DEALS,
            players=players,
            jobs=all_cores(),
            checkpoint=ROOT / f"build/jokers-{players}.json",
        )
        for players in (4, 2)
    ]
    if any(result.interrupted for result in results):
        raise SystemExit("Stopped. The same command goes on from here.")
    panels = {
        f"Turns more than classic, {result.players} players": (
            {name: result.differences[name]["turns"] for name in OTHERS},
            False,
        )
        for result in results
    }
    (ROOT / "docs/jokers.svg").write_text(plots.intervals(panels, across=2), "utf-8")
    page = ROOT / "docs/jokers.md"
    tables = "\n".join(map(table, results))
    page.write_text(
        re.sub(r"(?s)(?<=<!-- make jokers -->\n).*(?=<!-- end -->)", tables, page.read_text("utf-8")), "utf-8"
    )


if __name__ == "__main__":
    main()
