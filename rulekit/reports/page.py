"""The frame of a self-contained HTML page."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape

from rulekit.base.files import safe

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff; max-width: 46em; margin: 0 auto;
  padding: 1em; overflow-wrap: anywhere }
h1 { font-size: 1.6em; line-height: 1.2 } h2 { font-size: 1.2em; margin: 1.6em 0 .4em; break-after: avoid }
h3 { font-size: 1em; margin: 1.2em 0 .3em } li { margin: .3em 0; break-inside: avoid } img { max-width: 100% }
table { border-collapse: collapse } .position th { white-space: nowrap; font-weight: normal; color: #555 }
.figures { overflow-x: auto } .figures table { font-size: .9em; overflow-wrap: normal }
.figures th, .figures td { padding: .25em .6em; border-bottom: 1px solid #ddd; text-align: right; white-space: nowrap }
.figures :is(th, td):first-child { text-align: left; padding-left: 0; white-space: normal }
@media (max-width: 30em) { .figures table { font-size: .78em } .figures th, .figures td { padding: .25em .3em } }
.item { margin: .8em 0 .3em } .detail { margin: .3em 0 .3em 1.2em } .detail pre { margin: .3em 0; padding: .4em .8em }
pre { white-space: pre-wrap; background: #f4f4f2; padding: .8em } .note { color: #555; font-size: .9em }
@media print { body { font-size: 11pt; max-width: none; padding: 0 } }
"""


def text(words: str) -> str:
    return escape(safe(words))


def tag(name: str, words: str, kind: str = "") -> str:
    return f"<{name}{f' class={kind}' if kind else ''}>{text(words)}</{name}>"


def bullets(items: Iterable[str]) -> str:
    return f"<ul>{''.join(tag('li', item) for item in items)}</ul>"


def figures(rows: Sequence[Sequence[str]]) -> str:
    cells = ("".join(tag("td" if at else "th", cell) for cell in row) for at, row in enumerate(rows))
    return f"<div class=figures><table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table></div>"


def image(svg: str, alt: str) -> str:
    return f'<img alt="{text(alt)}" src="data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}">'


def page(title: str, parts: Iterable[str], style: str = "") -> str:
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    body = "\n".join([tag("h1", title), *parts])
    head += f"{tag('title', title)}<style>{_STYLE}{style}</style>"
    return f'<!doctype html>\n<html lang="en"><head>{head}</head>\n<body>\n{body}\n</body></html>\n'
