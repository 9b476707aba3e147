"""What import-linter cannot say about the layout of the source."""

import ast
import re
from collections import Counter

import pytest
from project import ROOT

from rulekit import plugin

SOURCE = sorted((ROOT / "rulekit").rglob("*.py"))
# These work inside the solver and the language, as docs/mechanics.md says.
INSIDERS = {"jokers.py", "counters.py", "forbids", "triggers"}
MODELS = [path for path in SOURCE if "mechanics" in path.parts and INSIDERS.isdisjoint(path.parts)]


def nodes_of(path, kind):
    return [node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, kind)]


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_a_stranger_can_import_all_that_a_built_in_mechanic_shares(path):
    imports = [node for node in nodes_of(path, ast.ImportFrom) if re.match(r"rulekit\.(engine|rummy)", node.module)]
    names = {alias.name for node in imports for alias in node.names}
    assert names <= set(plugin.__all__)


def test_no_two_classes_have_the_same_name():
    names = Counter(node.name for path in SOURCE for node in nodes_of(path, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_every_function_and_class_for_plug_ins_has_a_docstring():
    definitions = [node for path in SOURCE for node in ast.parse(path.read_text("utf-8")).body]
    public = [node for node in definitions if getattr(node, "name", None) in plugin.__all__]
    assert len(public) > 100
    assert [node.name for node in public if not ast.get_docstring(node)] == []
