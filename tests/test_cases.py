"""The shared positions with known answers, where that folder lies beside the checkout."""

import json
from functools import cache

import pytest
from project import ROOT

import rulekit

FILES = sorted((ROOT.parent / "shared" / "cases").glob("*.jsonl"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_every_row_gets_its_known_answer(path, run):
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    for key, command in (("legal", "judge"), ("most_tiles", "solve"), ("can_open", "solve")):
        asked = [row for row in rows if key in row]
        wanted = [{"classic": row[key]} if key == "can_open" else row[key] for row in asked]
        names = " ".join({name: None for known in wanted for name in known} or ["classic"])
        output = run(f"{command} {names} --positions - --json", "\n".join(map(json.dumps, asked))).stdout
        for row, known, line in zip(asked, wanted, output.splitlines(), strict=True):
            (answers,) = json.loads(line).values()
            for name, answer in known.items():
                found = answers[name]
                assert found.get("proved", True), row
                assert (found["legal"] if key == "legal" else type(answer)(found["tiles"])) == answer, (name, row)


WIDER = ROOT.parent / "shared" / "cases" / "wider"
BUILT = ("limits", "melds", "slow", "steps")


@pytest.mark.parametrize(
    "path", [path for name in BUILT for path in WIDER.glob(f"{name}.jsonl")], ids=lambda path: path.name
)
def test_every_row_under_a_house_rule_is_proved(path, variant):
    @cache
    def rules_of(name, text, setting):
        return rulekit.load(variant(f"extends {name}\n{text}"), setting)

    for row in map(json.loads, path.read_text().splitlines()):
        rules = rules_of(row.get("variant", "joker-free"), row.get("rules", ""), row.get("set", ()))
        play = rulekit.solve(rules, table=row["table"], rack=row["rack"], opened=row.get("opened", True))
        assert play.proved, row
        assert (play.tiles, play.changed) == (row.get("most_tiles", play.tiles), row.get("changed", play.changed)), row


@pytest.mark.parametrize(
    "path",
    [path for name in ("family", "reported") for path in WIDER.glob(f"{name}.jsonl")],
    ids=lambda path: path.name,
)
def test_every_row_of_the_wider_family_gets_its_known_answer(path):
    for row in map(json.loads, path.read_text().splitlines()):
        position = {key: row[key] for key in ("table", "rack", "after", "opened", "indicator") if key in row}
        if "legal" in row:
            assert rulekit.judge(row["variant"], position).legal == row["legal"], row
            continue
        play = rulekit.solve(row["variant"], position)
        assert play.proved, row
        if "can_open" in row:
            assert bool(play.tiles) == row["can_open"], row
        else:
            assert play.tiles == row["most_tiles"], row
