"""The shared positions with known answers, where that folder lies beside the checkout."""

import json

import pytest
from project import ROOT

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
