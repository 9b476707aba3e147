"""Files are neither lost nor left behind."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest
from project import RULEKIT

from rulekit.base import files

COMPARE = "compare kids --vary deal=5,4 --deals 2"


@pytest.mark.parametrize("name", ["notes.txt", "link.csv"])
def test_a_table_replaces_no_other_kind_of_file_even_behind_a_link(name, run):
    Path("notes.txt").write_text("mine")
    Path("link.csv").symlink_to("notes.txt")
    assert run(f"{COMPARE} --csv {name}").exit_code == 2
    assert Path("notes.txt").read_text() == "mine"


def test_a_tsv_has_tabs_and_a_replaced_file_keeps_its_mode(run):
    Path("out.tsv").write_text("old")
    Path("out.tsv").chmod(0o640)
    assert run(f"{COMPARE} --csv out.tsv").exit_code == 0
    assert Path("out.tsv").read_text().startswith("deal\tvariant\tbots\t")
    assert Path("out.tsv").stat().st_mode & 0o777 == 0o640


def test_a_link_may_lead_to_another_file_system(run):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        Path("out.csv").symlink_to(f"{folder}/deals.csv")
        assert run(f"{COMPARE} --csv out.csv").exit_code == 0
        assert (Path("out.csv").is_symlink(), os.listdir(folder)) == (True, ["deals.csv"])


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGHUP])
def test_a_run_that_is_ended_leaves_no_draft(how):
    with subprocess.Popen([*RULEKIT, "simulate", "kids", "--deals=99999", "--jobs=1", "--record=r.jsonl"]) as process:
        links = Path(f"/proc/{process.pid}/fd")
        while not any(os.path.realpath(each).startswith(os.getcwd()) for each in links.iterdir()):
            assert psutil.Process(process.pid).status() != psutil.STATUS_ZOMBIE
            time.sleep(0.05)
        process.send_signal(how)
    assert (process.returncode, os.listdir()) == (-how, [])


def test_the_next_run_clears_a_draft(run):
    Path(".r.jsonl.draft").write_text("half")
    run("simulate kids --deals 1 --record r.jsonl")
    assert os.listdir() == ["r.jsonl"]


@pytest.mark.parametrize("words", [["list"], ["--help"], ["explain", "kids", "--html"]])
def test_output_that_cannot_be_written_gets_a_message(words):
    with open("/dev/full", "w") as full:
        result = subprocess.run([*RULEKIT, *words], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (2, "error: cannot write the output: No space left on device\n")


def test_a_name_that_the_locale_cannot_hold_leaves_nothing():
    env = {**os.environ, "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    result = subprocess.run([*RULEKIT, "new", "café"], env=env, capture_output=True, text=True)
    assert (result.returncode, "use a UTF-8 locale" in result.stderr, os.listdir()) == (2, True, [])


def test_the_cache_is_where_the_platform_keeps_them(monkeypatch):
    monkeypatch.setattr(files, "user_cache_path", lambda name, **_: Path("Library/Caches", name))
    assert files.cache_folder() == Path("Library/Caches/rulekit")


KERNEL = """
from rulekit.solver.kernel.compiled import cached

@cached
def double(value):
    return 2 * value

print(double(21))
"""


def test_a_damaged_cache_of_kernels_is_made_again(monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", "kept")
    Path("kernel.py").write_text(KERNEL)
    for pattern, size in (("none", 0), ("*.nbi", 0), ("*.nbc", 100)):
        for path in Path("kept").rglob(pattern):
            os.truncate(path, size)
        assert subprocess.check_output([sys.executable, "kernel.py"]) == b"42\n"
        assert [path.stat().st_size > 100 for path in Path("kept").rglob("*.nb?")] == [True, True]
