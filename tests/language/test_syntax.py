"""The tests of where statements end, of how parsing goes on after an error, and of blocks in mechanics' statements."""

import time

import pytest

from rulekit.language import grammar
from rulekit.language.component import Component
from rulekit.language.parser import parse
from rulekit.language.registry import installed
from rulekit.language.source import Source


def read(text):
    problems = []
    return parse(Source(text, "mine.rules"), problems), problems


def texts(text):
    file, problems = read(text)
    assert problems == []
    return [statement.text for statement in file.statements]


@pytest.mark.parametrize(
    "text",
    [
        'forbid a:\n  meld\n  when tiles >\n  3  # why\n\n  and\n  jokers = 1\n  "no"',
        "forbid meld when any(\n  t.joker\n  for t\n  in\n  meld\n  where\n  tiles\n  = 3\n)",
        "forbid meld when max(tiles\n  , jokers,\n  2)\n  != 3",
        "end when\n  pool = 0",
        "define x:\n  if run\n  then (1)\n  else 2\n  - 1",
        'note\n  "text" [ours]',
    ],
)
def test_a_statement_over_several_lines_is_stored_as_one(text):
    assert texts(f"{text}\ndeal = 9") == [" ".join(text.replace("# why", "").split()), "deal: 9"]


@pytest.mark.parametrize(
    "text",
    [
        "a { b: 1; c: x, y }",
        "a { b = 1, c = x y, }",
        "a\n{\n  b: 1,\n  c: x,\n     y,\n}",
        "a: {\n  b: 1\n  , c:\n  [x, y]\n};",
        "a.b: 1;\n; a.c = x,\n  y",
    ],
)
def test_the_ways_to_part_settings(text):
    assert texts(text) == ["a.b: 1", "a.c: x, y"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("tiles.suits: rouge, bleu, or\n  noir", ["tiles.suits: rouge, bleu, or, noir"]),
        ("drop built-in\njoker\n{ penalty: 5 }", ["drop built-in", "joker.penalty: 5"]),
        ("opening {\n  points: 30\n  then\n  : none\n}", ["opening.points: 30", "opening.then: none"]),
        ("a: 1\nwhen: 2\nend = 3", ["a: 1", "when: 2", "end: 3"]),
        ('always 3 >\n  note "x"\ndefine note: 2\nnote "y"', ['always 3 > note "x"', "define note: 2", 'note "y"']),
    ],
)
def test_a_name_may_look_like_a_keyword(text, said):
    assert texts(text) == said


@pytest.mark.parametrize("unfinished", ["deal:", "deal", "use a,", "title", "forbid meld", "end when (pool", "x: 1.."])
@pytest.mark.parametrize("following", ["players: 2", "players = 2", "use river", 'note "x"', "joker { penalty: 5 }"])
def test_an_unfinished_line_has_the_error_and_the_next_is_read(unfinished, following):
    file, problems = read(f"{unfinished}\n\n{following}")
    assert [problem.place.line for problem in problems] == [1]
    assert [statement.text for statement in file.statements] == texts(following)


@pytest.mark.parametrize(
    ("text", "lines", "names"),
    [
        ("deal\nplayers 2\nz: 1", [1, 2], ["z"]),
        ("forbid meld whn run and\n  jokers > 1\n  or group\nz: 1", [1], ["z"]),
        ("a {\n  b: 1\n  c 2\n  d:\n  e { f: 1 } g\n  h { i: }\n  j: 1\n}\nz: 1", [3, 4, 5, 6], ["a.b", "a.j", "z"]),
        ("a b {\n  c: 1\n}\nz: 1", [1], ["z"]),
        ("a {\n  b {\n    c: 1\nuse z", [1, 2], ["a.b.c", "z"]),
        ('example "x" {\n  rack: r1\nuse z', [1], ["z"]),
        ('example "x" {\n  r1\n  rack: r1\n}\nz: 1', [2], ["z"]),
        ('example "x" {\n  rack: {r1}\n}\nz: 1', [2], ["z"]),
        ("a: 1; b: 2\n}\nz: 1", [1, 2], ["z"]),
    ],
)
def test_reading_goes_on_after_an_error(text, lines, names):
    file, problems = read(text)
    assert [problem.place.line for problem in problems] == lines
    assert [statement.name for statement in file.statements] == names


@pytest.mark.parametrize("shape", ["%s", "a {\n%s}"])
def test_errors_in_a_long_file_do_not_make_it_slow(shape):
    text = shape % (("deal: 14\n" * 560 + "deal 14\n") * 49)
    began = time.process_time()
    file, problems = read(text)
    assert len(file.statements) == 560 * 49
    assert len(problems) == 49
    assert time.process_time() - began < 20


def test_the_text_of_an_example_runs_to_the_next_key():
    file, problems = read('example "x"\n{ Table = r1 J=r2 r3 |\n  b1-3, rack: "k1"; others: after: r1\n}')
    fields = [(key, text, place.line, place.column) for key, text, place in file.examples[0].fields]
    assert problems == []
    assert fields == [
        ("table", "r1 J=r2 r3 |\n  b1-3", 2, 3),
        ("rack", "k1", 3, 9),
        ("others", "", 3, 21),
        ("after", "r1", 3, 29),
    ]


@pytest.fixture
def _shapes(monkeypatch):
    """Install a statement that has fields, and whose keyword `rack` is also the name of a variable."""

    class Shapes(Component):
        name = "shapes"
        grammar = 'rack: "rack" NAME fields\n%extend statement: rack'
        statements = {"rack": "rack stairs { tiles: 3 }"}

    monkeypatch.setitem(installed(), Shapes.name, Shapes)
    grammar.parser.cache_clear()
    grammar.usages.cache_clear()
    yield
    grammar.parser.cache_clear()
    grammar.usages.cache_clear()


@pytest.mark.usefixtures("_shapes")
@pytest.mark.parametrize(
    "text",
    [
        "rack stairs { tiles: 3..7; numbers: rising by 2; suits: same }",
        "rack Stairs { TILES = 3 to 7, numbers = rising by 2, suits = same, } [ours]",
        "rack stairs\n{\n  tiles: 3..7  # why\n\n  numbers:\n    rising by 2,\n  suits: same\n} [ours]",
    ],
)
def test_a_statement_with_fields(text):
    (statement,) = read(text)[0].statements
    (fields,) = statement.parts
    assert statement.kind == "rack"
    assert statement.name == "stairs"
    assert statement.ours == ("[ours]" in text)
    assert str(fields) == "{ tiles: 3..7; numbers: rising by 2; suits: same }"
    assert [part.kind for part in fields.parts[1].parts[0].parts] == ["name", "name", "number"]
    (again,) = read(statement.text)[0].statements
    assert "\n" not in statement.text
    assert again.name == statement.name
    assert again.parts == statement.parts
    assert again.text == statement.text


@pytest.mark.usefixtures("_shapes")
def test_a_keyword_that_is_a_variable_may_go_on_with_a_statement():
    assert texts("end when any(t.joker for t in\n  rack where yes)") == [
        "end when any(t.joker for t in rack where yes)"
    ]
    for unfinished in ("deal:", "joker {"):
        file, problems = read(f"{unfinished}\nrack stairs {{ tiles: 3 }}")
        assert [problem.place.line for problem in problems] == [1]
        assert file.statements[0].name == "stairs"


@pytest.mark.usefixtures("_shapes")
def test_every_bad_field_is_reported_and_its_statement_is_left_out():
    file, problems = read("rack stairs {\n  tiles 3\n  numbers:\n  suits: same\n}")
    assert [problem.place.line for problem in problems] == [2, 3]
    assert file.statements == ()
