"""One tree, rendered for a terminal, as Markdown and as HTML."""

import pytest

from rulekit.documents.html import as_html
from rulekit.documents.markdown import as_markdown
from rulekit.documents.text import as_lines
from rulekit.documents.tree import (
    Bullet,
    Bullets,
    Card,
    Code,
    Document,
    Facts,
    Figures,
    Notes,
    OnPage,
    Paragraph,
    Plot,
    Section,
    TileText,
)

REPORT = Document(
    "A report",
    [
        Section("Turns", [Figures([["", "mean"], ["classic", "32"]]), Facts([("rack", [TileText("r1 J")])])]),
        OnPage(lambda: [Code("rulekit simulate classic")]),
    ],
    lead="100 deals",
    summary=[
        Section("Findings", [Bullets([Bullet("It is long."), Bullet("Try this.", code=["deal: 9"], is_detail=True)])])
    ],
)


def test_a_terminal_begins_with_the_summary():
    assert as_lines(REPORT) == [
        "100 deals",
        "",
        "Findings",
        "  - It is long.",
        "    - Try this.",
        "          deal: 9",
        "",
        "Turns",
        "           mean",
        "  classic    32",
        "",
        "  rack  r1 J",
    ]


def test_markdown_begins_with_the_summary():
    assert as_markdown(REPORT).split("\n\n") == [
        "# A report",
        "100 deals",
        "## Findings",
        "- It is long.\n  - Try this.",
        "        deal: 9",
        "## Turns",
        "| | mean |\n| --- | --- |\n| classic | 32 |",
        "| | |\n| --- | --- |\n| rack | r1 J |\n",
    ]


def test_a_page_begins_with_the_summary_and_has_blocks_of_its_own():
    page = as_html(REPORT)
    assert page.index("Findings") < page.index("Turns") < page.index("<pre>rulekit simulate classic</pre>")


@pytest.mark.parametrize("render", [as_lines, as_markdown])
def test_the_blocks_of_a_page_are_made_only_for_a_page(render):
    made = []
    render(Document("A report", [OnPage(lambda: made.append("a plot"))]))
    assert not made


def test_a_page_sets_what_stands_between_backticks_as_code():
    page = as_html(Document("A report", [Paragraph("The cause is `tiles < 3`, not a lone `.")]))
    assert "<p>The cause is <code>tiles &lt; 3</code>, not a lone `.</p>" in page


def test_every_text_on_a_page_stays_text():
    text = '"><script>\x1b[2J'
    facts = Facts([(text, [text, TileText(text)])])
    bullet = Bullet(text, mark=text, sample=text, rows=[(text, text)], code=[text])
    blocks = [
        Paragraph(text),
        Notes([text]),
        Bullets([bullet]),
        Figures([[text, text], [text, text]]),
        Code(text),
        Card(text, facts, text, text),
        Plot(text, text),
    ]
    page = as_html(Document(text, [Section(text, blocks, text)], text))
    assert "<script>" not in page
    assert "\x1b" not in page
    assert page.count("&lt;script&gt;") == 25
