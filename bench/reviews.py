"""Makes the table of docs/findings.md: `make reviews`. Each review is kept in build/reviews, and is not repeated."""

import json
from typing import Any

import rulekit
from bench.pages import ROOT, fill_in, markdown
from rulekit.analysis.runs.workers import all_cores
from rulekit.language.citing import shipped
from rulekit.play.seating import players_for

_MAIN_GAMES = ("classic", "river-draw", "american", "kids")  # these are reviewed with two players too
_SLOW_GAMES = ("add-only", "joker-in-steps", "okey-101", "remi", "vatikan")  # a review cuts its own effort for these
_EFFORTS = dict.fromkeys([*_MAIN_GAMES, *_SLOW_GAMES], 1.0) | {"twist": 0.1}
_USUAL_EFFORT = 0.5


def _review(name: str, players: int) -> dict[str, Any]:
    path = ROOT / f"build/reviews/{name}-{players}.json"
    if not path.exists():
        effort = _EFFORTS.get(name, _USUAL_EFFORT)
        result = rulekit.review(name, players=players, effort=effort, jobs=all_cores())
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(result.as_json()), "utf-8")
    found: dict[str, Any] = json.loads(path.read_text("utf-8"))
    return found


def _kinds(flaws: list[dict[str, Any]]) -> str:
    return ", ".join(dict.fromkeys(each["kind"] for each in flaws)) or "none"


def _share(wins: dict[str, float]) -> str:
    return f"{wins['mean']:.0%} ({100 * wins['low']:.0f} to {wins['high']:.0%})"


def _row(name: str, players: int) -> list[str]:
    review = _review(name, players)
    (part,) = review["parts"]
    row = [
        f"`{name}`",
        str(players),
        f"{part['effort']:g}",
        _kinds(review["warnings"]),
        _kinds(review["doubts"]),
        *(_share(each["challenge"]["wins"]) for each in part["exploits"]),
        _share(part["skill"][-1]["wins"]),
    ]
    print(*row, sep="  ", flush=True)
    return row


def main() -> None:
    rows = [["game", "players", "effort", "warnings", "doubts", "simple style", "perfect style", "expert"]]
    for name in sorted(shipped(), key=lambda name: name not in _MAIN_GAMES):
        if name in _MAIN_GAMES:
            rows.append(_row(name, 2))
        rows.append(_row(name, players_for({name: rulekit.load(name)}, None)))
    fill_in("findings.md", "reviews", markdown(rows))


if __name__ == "__main__":
    main()
