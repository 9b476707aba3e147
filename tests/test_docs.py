"""The examples in the docs must run. `make docs` rewrites the output that they show."""

import doctest
import json
import os
import re
from pathlib import Path

import pytest
from project import ROOT

import rulekit
from rulekit.authoring.reference import reference
from rulekit.language.grammar import usages

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(rules|rules wrong|style|console)\n(.*?)^```$", re.M | re.S)
COMMAND = re.compile(r"^\$ rulekit (.*)\n((?:(?!\$ ).*\n)*)", re.M)


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name)
def test_files_pass_and_commands_print_what_is_shown(page, run):
    def command(match):
        output = run(match[1]).output.replace(f"{ROOT}/", "")
        is_same = doctest.OutputChecker().check_output(match[2], output, doctest.ELLIPSIS)
        return match[0] if is_same else f"$ rulekit {match[1]}\n{output}"

    def block(match):
        if match[1] == "console":
            return f"```console\n{COMMAND.sub(command, match[2])}```"
        name = match[2].split()[1]
        Path(name).write_text(match[2])
        if match[1] == "style":  # A later command on the page reads this file.
            return match[0]
        result = run(f"test {name} --runs 0")
        passes_cleanly = result.exit_code == 0 and not result.stderr
        should_pass = match[1] == "rules"
        assert passes_cleanly == should_pass, result.output
        return match[0]

    current = BLOCK.sub(block, page.read_text())
    if os.environ.get("UPDATE_DOCS"):
        page.write_text(current)
    assert current == page.read_text()


@pytest.mark.parametrize("page", [page for page in PAGES if ">>>" in page.read_text()], ids=lambda page: page.name)
def test_python_examples(page):
    assert doctest.testfile(str(page), module_relative=False).failed == 0


def test_settings_reference_is_current():
    assert (ROOT / "docs/settings.md").read_text() == reference()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, _, anchor in (link.partition("#") for link in re.findall(r"\]\(([^)]+)\)", page.read_text())):
        text = (page.parent / (target or page.name)).read_text(errors="replace")
        assert not anchor or anchor in [h.lower().replace(" ", "-") for h in re.findall(r"^#+ (.*)", text, re.M)]


def test_joker_witnesses_part_their_readings():
    rows = re.findall(
        r"^\| `(\S+)` \| `(\S+)` \| `(.*)` \| `(.*)` \| `(.*)` \|$", (ROOT / "docs/jokers.md").read_text(), re.M
    )
    assert len(rows) == 8
    for allows, refuses, *texts in rows:
        position = dict(zip(("table", "rack", "after"), (text.replace("\\", "") for text in texts), strict=True))
        assert rulekit.judge(allows, position).legal
        assert not rulekit.judge(refuses, position).legal


def test_each_dispute_has_a_turn_that_only_its_value_allows():
    row = r"^\| `(joker\.\w+: \w+)` \| `(.*)` \| `(.*)` \| `(.*)` \|$"
    rows = re.findall(row, (ROOT / "docs/jokers.md").read_text(), re.M)
    assert len(rows) == 3
    for line, *texts in rows:
        position = dict(zip(("table", "rack", "after"), (text.replace("\\", "") for text in texts), strict=True))
        assert rulekit.judge(f"extends classic\n{line}", position).legal
        assert not rulekit.judge("classic", position).legal


def test_casual_makes_each_small_move():
    rows = re.findall(r"^\| [a-z ]+ \| `(.*)` \| `(.*)` \| `(.*)` \|$", (ROOT / "docs/bots.md").read_text(), re.M)
    assert len(rows) == 5
    for row in rows:
        table, rack, after = (text.replace("\\", "") for text in row)
        deal = rulekit.Deal("classic", position={"table": table, "rack": rack})
        deal.step(rulekit.Style(reach=1))
        assert sorted(deal.view.table.split(" | ")) == sorted(after.split(" | "))


def test_textmate_grammar_knows_every_statement():
    patterns = json.loads((ROOT / "editors/rulekit.tmLanguage.json").read_text())["patterns"]
    for word, usage in usages().items():
        first = next(pattern for pattern in patterns if re.match(pattern["match"], usage))
        assert first["name"] == "keyword.other.rulekit"
        assert re.match(first["match"], usage)[0] == word
