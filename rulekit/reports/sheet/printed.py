"""The rule sheet as a page, to print or to read on a phone. It also draws the file's examples."""

from collections.abc import Iterable, Iterator

from rulekit import questions
from rulekit.base.errors import RulekitError, as_sentence, counted
from rulekit.engine import Game, Position
from rulekit.language.syntax import Example
from rulekit.language.values import as_text
from rulekit.mechanics.shared.actions import split_steps
from rulekit.questions import examples
from rulekit.questions.answers import Verdict
from rulekit.reports import page
from rulekit.reports.sheet import OWN, SMALL_PRINT, STAR, Item, Sheet, preface
from rulekit.tiles.drawing import tiles_html

_STYLE = """
ul { margin: .2em 0; padding-left: 1.2em } section > p { margin: 0 } li.own { list-style: "\\2605  " }
li.own::marker { color: #b45309 } .choice { color: #555; font-size: .85em; white-space: nowrap }
.ours { border: 2px solid #b45309; border-radius: 6px; padding: .5em .8em; margin: 1em 0 } .ours h2 { margin-top: 0 }
.bands { margin: .3em 0 } .bands td { border: 1px solid #bbb; padding: .1em .6em; overflow-wrap: normal }
.small { font-size: .8em; color: #444 }
.examples { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(19em, 100%), 1fr)); gap: .6em }
.example { border: 1px solid #bbb; border-radius: 6px; padding: .4em .6em; break-inside: avoid }
.example p { margin: .1em 0 } .example th { text-align: left; font-weight: normal; color: #555; padding-right: .6em;
  white-space: nowrap; overflow-wrap: normal } .yes { color: #166534 } .no { color: #b91c1c }
@page { margin: 13mm }
@media print {
  body { font-size: 9.5pt; line-height: 1.3 } h1 { font-size: 1.5em; margin: 0 0 .4em } h2 { margin: .8em 0 .2em }
  li { margin: .15em 0 } .rules { columns: 2; column-gap: 2em } .rules > :first-child h2 { margin-top: 0 }
  .examples { grid-template-columns: repeat(3, 1fr); font-size: 8pt; gap: .5em } p.note { margin: .2em 0 }
}
"""
_ROWS = {
    "table": "Table",
    "river": "Discards",
    "market": "Market",
    "rack": "Rack",
    "others": "Others",
    "via": "Step",
    "after": "After",
}
_CIRCUMSTANCES = {"action": "The player's action", "scored": "Scores so far", "event": "At"}
_SHOWN_OTHERWISE = ("triggers", "messages", "counters-after")


def as_html(sheet: Sheet, game: Game, shown: Iterable[Example]) -> str:
    """The examples that are `shown` follow the rules."""
    sections = {heading: _section(sheet, heading) for heading in sheet.sections}
    first, last = sections.pop(OWN, ""), sections.pop(SMALL_PRINT, "")
    parts = [first, f"<div class=rules>{''.join(sections.values())}</div>"]
    if cards := "".join(card for each in shown for card in _card(game, each)):
        parts.append(f"{page.tag('h2', 'Examples')}<div class=examples>{cards}</div>")
    notes = [note.replace(STAR, "\u2605", 1) if note.startswith(STAR) else note for note in sheet.notes]
    return page.page(sheet.title, [*parts, last, *(page.tag("p", note, "note") for note in notes)], _STYLE)


def _section(sheet: Sheet, heading: str) -> str:
    kind = {OWN: " class=ours", SMALL_PRINT: " class=small"}.get(heading, "")
    lead = page.tag("p", preface(heading), "note") if preface(heading) else ""
    items = "".join(map(_item, sheet.sections[heading]))
    return f"<section{kind}>{page.tag('h2', heading)}{lead}<ul>{items}</ul></section>"


def _item(item: Item) -> str:
    sentence = item.sentence
    parts = [page.text(sentence.text)]
    if item.choice:
        parts.append(page.tag("span", item.choice, "choice"))
    if sentence.tiles:
        parts.append(tiles_html(sentence.tiles))
    if sentence.rows:
        rows = "".join(f"<tr>{page.tag('td', case)}{page.tag('td', value)}</tr>" for case, value in sentence.rows)
        parts.append(f"<table class=bands>{rows}</table>")
    return f"<li{' class=own' if item.is_own else ''}>{' '.join(parts)}</li>"


def _card(game: Game, example: Example) -> Iterator[str]:
    """The referee marks it, whatever the example expects. One that has an error is for `check` to report."""
    try:
        position, expected = examples.read(game, example)
        if "best" in expected and "expect" not in expected:
            play = questions.solve(game, position)
            position = {**position, "after": play.after} if play.tiles else position
            is_legal, mark = bool(play.tiles), "Allowed" if play.tiles else "No play"
            outcome = f"The best play lays {counted(play.tiles, 'tile')}." if play.tiles else ""
        else:
            verdict = questions.judge(game, position)
            is_legal, mark, outcome = verdict.legal, "Allowed" if verdict else "Not allowed", _outcome(verdict)
        rows = "".join(_rows(game, position))
    except RulekitError:
        return
    sign = "<b class=yes>\u2713" if is_legal else "<b class=no>\u2717"
    heading = f"{sign} {mark}.</b> " if position.keys() - {"scored", "rack"} else ""
    notes = " ".join([*_circumstances(position), outcome])
    yield (
        f"<div class=example><p>{heading}{page.text(as_sentence(example.title))}</p>"
        f"<table>{rows}</table>{page.tag('p', notes, 'note')}</div>"
    )


def _rows(game: Game, position: Position) -> Iterator[str]:
    game = game.renamed(game.named_by(position).tileset.pictured)
    for key, label in _ROWS.items():
        for written in filter(None, map(game.notation.table, split_steps(position.get(key, "")))):
            text = " | ".join(map(game.tileset.text, written))
            yield f"<tr><th>{label}</th><td>{tiles_html(text)}</td></tr>"


def _circumstances(position: Position) -> Iterator[str]:
    if position.get("opened") is False:
        yield "The player has yet to open."
    for key, value in position.items():
        if key not in _ROWS and key != "opened":
            yield f"{_CIRCUMSTANCES.get(key, key.capitalize())}: {value.strip()}."


def _outcome(verdict: Verdict) -> str:
    if not verdict:
        return as_sentence(verdict.why)
    results = {name: value for name, value in verdict.results.items() if value and name not in _SHOWN_OTHERWISE}
    said = [f"{name.replace('-', ' ')}: {as_text(value)}" for name, value in results.items()]
    return " ".join(map(as_sentence, [*verdict.results.get("messages", ()), *said]))
