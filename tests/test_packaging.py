"""These tests install Rulekit outside the checkout. Its dependencies come from the running environment."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
from pathlib import Path

import pytest
from project import ROOT, in_ci


def install(*sources):
    options = ["-q", "--no-deps", "--no-build-isolation", "--no-compile", "--target", "site"]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, *sources], check=True)


def rulekit(*words, alone):
    """Run a command with the packages that `install` has installed, and return its JSON output.

    With `alone`, Python skips its `site` module, so it does not see the checkout's own editable install.
    """
    path = os.pathsep.join([str(Path("site").resolve()), sysconfig.get_path("purelib")])
    flags = ["-S"] if alone else []
    command = [sys.executable, *flags, "-c", "from rulekit.commands import main; main()", *words, "--json"]
    return json.loads(
        subprocess.run(command, env={**os.environ, "PYTHONPATH": path}, check=True, stdout=subprocess.PIPE).stdout
    )


def test_the_package_holds_its_code_grammar_and_variants():
    shutil.copytree(
        ROOT, "source", ignore=shutil.ignore_patterns(".*", "build", "node_modules", "*.egg-info", "__pycache__")
    )
    install("./source")
    modules = {path.relative_to(ROOT) for path in (ROOT / "rulekit").rglob("*.py")}
    assert modules <= {path.relative_to("site") for path in Path("site").rglob("*.py")}
    static = {path.relative_to(ROOT) for path in (ROOT / "rulekit/web/static").rglob("*.*")}
    assert {*static, Path("rulekit/docs/cookbook.md")} <= {path.relative_to("site") for path in Path("site").rglob("*")}
    assert {path.name.split("-")[0] for path in Path("site").iterdir()} == {"bin", "rulekit", "rummikub_rulekit"}
    assert rulekit("explain", "classic", alone=True)["at"]["deal"].startswith("variants/classic.rules:")
    assert rulekit("simulate", "kids", "--deals=5", "--record=deals.jsonl", alone=True)["deals"] == 5
    statements = json.loads(Path("deals.jsonl").read_text().splitlines()[0])["rules"]["statements"]
    assert {file for _, file, _ in statements} == {"variants/kids.rules"}


def test_the_source_distribution_holds_all_that_the_tests_need():
    shutil.copytree(
        ROOT, "source", ignore=shutil.ignore_patterns(".*", "build", "node_modules", "*.egg-info", "__pycache__")
    )
    build = "from setuptools.build_meta import build_sdist; build_sdist('..')"
    subprocess.run([sys.executable, "-c", build], cwd="source", check=True, capture_output=True)
    with tarfile.open(next(Path().glob("*.tar.gz"))) as archive:
        packed = {name.partition("/")[2] for name in archive.getnames()}
    needed = [path for folder in ("tests", "docs", "examples") for path in Path("source", folder).rglob("*.*")]
    assert {"Makefile", "constraints.txt", *(path.relative_to("source").as_posix() for path in needed)} <= packed


@pytest.mark.parametrize("folder", in_ci(1, ["tests/released/gifts", "examples/gifts"]))
def test_a_strangers_mechanic_brings_its_own_syntax_and_action(folder):
    shutil.copytree(ROOT / folder, "gifts")
    install("./gifts")
    assert (
        rulekit("simulate", "gifts/generous.rules+joker-strict", "--deals=10", alone=False)["metrics"]["gifts"]["mean"]
        > 0
    )
    assert rulekit("test", "gifts/generous.rules", "--runs=3", alone=False)["passed"]


@pytest.mark.slow
def test_a_stranger_adds_a_kind_of_meld_and_fills_the_roles_of_table_and_score():
    shutil.copytree(ROOT / "examples", "examples")
    install("./examples/corners", "./examples/stacks")
    for name in ("corners", "stacks"):
        assert "from rulekit." not in Path(f"site/rulekit_{name}.py").read_text().replace("from rulekit.plugin", "")
        path = f"examples/{name}/{name}.rules"
        assert rulekit("test", path, "--runs=2", alone=False)["passed"]
        assert rulekit("simulate", path, "--deals=1", "--bots=panel", alone=False)["cut_off"] == 0
    solved = rulekit("solve", "examples/corners/corners.rules", "--table=k7-10", "--rack=k1 k13", alone=False)
    (play,) = solved["plays"].values()
    assert play["after"] == "k8 k9 k10 | k1 k7 k13"
    assert play["proved"] is True
