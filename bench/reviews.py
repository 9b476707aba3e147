"""Makes the table of docs/findings.md: `make reviews`. Each review is kept in build/reviews, and is not repeated."""

import json
from typing import Any

import rulekit
from bench.pages import ROOT, fill_in, markdown
from rulekit.analysis.runs.workers import all_cores
from rulekit.language.citing import shipped
from rulekit.play.seating import players_for

_MAIN_GAMES = ("classic", "river-draw", "american", "kids")  # reviewed with two players too, and at twice the effort
_LEFT_OUT = ("joker-in-steps", "junior", "machiavelli", "okey", "okey-101", "remi", "twist", "vatikan")


def _review(name: str, players: int) -> dict[str, Any]:
    path = ROOT / f"build/reviews/{name}-{players}.json"
    if not path.exists():
        effort = 1 if name in _MAIN_GAMES else 0.5
        result = rulekit.review(name, players=players, effort=effort, jobs=all_cores())
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(result.as_json()), "utf-8")
    found: dict[str, Any] = json.loads(path.read_text("utf-8"))
    return found


def _row(name: str, players: int) -> list[str]:
    review = _review(name, players)
    (part,) = review["parts"]
    row = [
        f"`{name}`",
        str(players),
        ", ".join(dict.fromkeys(each["kind"] for each in review["warnings"])) or "none",
        ", ".join(f"{play['turns']['mean']:.0f}" for play in part["ladder"]),
        ", ".join(f"{each['challenge']['wins']['mean']:.0%}" for each in part["exploits"]),
        f"{part['skill'][-1]['wins']['mean']:.0%}",
        f"{part['same_winner']['mean']:.0%}",
    ]
    print(*row, sep="  ", flush=True)
    return row


def main() -> None:
    rows = [["game", "players", "warnings", "turns", "best style", "skill", "same winner"]]
    names = [name for name in shipped() if name not in _LEFT_OUT]
    for name in sorted(names, key=lambda name: name not in _MAIN_GAMES):
        if name in _MAIN_GAMES:
            rows.append(_row(name, 2))
        rows.append(_row(name, players_for({name: rulekit.load(name)}, None)))
    fill_in("findings.md", "reviews", markdown(rows))


if __name__ == "__main__":
    main()
