import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, Phase, settings

from rulekit.commands import main

settings.register_profile(
    "ci",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate, Phase.shrink],
)
settings.load_profile("ci")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")


@pytest.fixture
def run():
    """Return a function that runs a command line in this process. A traceback fails the test."""

    def run(line, input=None):
        result = CliRunner().invoke(main, shlex.split(line), input=input, catch_exceptions=False)
        result.json = lambda: json.loads(result.stdout)
        return result

    return run


@pytest.fixture
def variant():
    """Return a function that writes a variant file and returns its name. By default the file extends classic."""

    def write(text, name="mine"):
        heading = "" if "extends" in text else f"variant {name} extends classic\n"
        Path(f"{name}.rules").write_text(heading + text + "\n", "utf-8")
        return f"{name}.rules"

    return write
