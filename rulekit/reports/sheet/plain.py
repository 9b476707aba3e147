"""The rule sheet as text and as Markdown."""

import re

from rulekit.base.files import safe
from rulekit.reports.sheet import STAR, Sheet, preface
from rulekit.reports.text import table, wrapped


def as_text(sheet: Sheet) -> list[str]:
    lines = [sheet.title, "=" * min(len(sheet.title), 80)]
    for heading, items in sheet.sections.items():
        lines += ["", heading]
        if preface(heading):
            lines += wrapped(preface(heading), "  ")
        for item in items:
            sample = f" As in {item.sentence.tiles}." if item.sentence.tiles else ""
            lines += wrapped(item.text + sample, "    ", f"  {STAR if item.is_own else '-'} ")
            lines += table(item.sentence.rows, indent="      ")
    return [*lines, "", *(line for note in sheet.notes for line in wrapped(note))]


def _plain(text: str) -> str:
    return re.sub(r"([\\`*_<>\[\]#|&~!$])", r"\\\1", safe(text))


def as_markdown(sheet: Sheet) -> str:
    parts = [f"# {_plain(sheet.title)}"]
    for heading, items in sheet.sections.items():
        lines = []
        for item in items:
            star = f"{STAR} " if sheet.is_starred(heading, item) else ""
            sample = f" As in {item.sentence.tiles}." if item.sentence.tiles else ""
            lines.append(f"- {_plain(star + item.text + sample)}")
            if item.sentence.rows:
                rows = [f"  | {_plain(case)} | {_plain(value)} |" for case, value in item.sentence.rows]
                lines += ["", "  | | |", "  | --- | --- |", *rows, ""]
        parts += filter(None, [f"## {heading}", preface(heading), "\n".join(lines).rstrip()])
    return "\n\n".join([*parts, *map(_plain, sheet.notes)]) + "\n"
