"""How a game is shown to a person."""

from attrs import define

from rulekit.base.errors import error
from rulekit.reports.text import columns, say, wrapped

_ORDERS = dict.fromkeys(["number", "numbers", "rank"], True) | dict.fromkeys(
    ["suit", "suits", "colour", "color"], False
)


@define
class Display:
    """How a person likes to see things. It lasts from turn to turn."""

    by_number: bool = False

    def sort(self, words: str) -> None:
        order = words.lower().removeprefix("by").strip()
        if not order:
            self.by_number = not self.by_number
        elif order in _ORDERS:
            self.by_number = _ORDERS[order]
        else:
            raise error(f"a rack cannot be sorted by `{order[:40]}`", fix="Type sort number, or sort suit.")


def show(lines: list[str]) -> None:
    """Lines wrap between their parts, which three spaces set apart, so that no meld is cut in two."""
    for line in lines:
        rows = [""]
        for part in line.split("   ") if len(line) > columns() else [line]:
            if rows[-1] and len(rows[-1]) + len(part) + 3 > columns():
                rows.append("    ")
            rows[-1] += f"   {part}" if rows[-1] else part
        say(*(each for row in rows for each in ([row] if len(row) <= columns() else wrapped(row, " " * 7, ""))))
