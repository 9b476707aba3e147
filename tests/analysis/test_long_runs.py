import json
import logging
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from distributed import Client
from project import RULEKIT

import rulekit
from rulekit.analysis.runs import cluster
from rulekit.analysis.runs import workers as local


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def saved_deals():
    return json.loads(Path("run.json").read_text())["tally"]["units"] if Path("run.json").exists() else 0


@contextmanager
def started(*words):
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True) as process:
        try:
            yield process
        finally:
            process.kill()


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_one_seed_gives_the_same_figures_with_any_number_of_jobs():
    assert rulekit.simulate("classic", deals=70, jobs=1) == rulekit.simulate("classic", deals=70, jobs=3)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_no_worker_and_goes_on_to_the_same_figures(how):
    with started(
        *RULEKIT, "simulate", "kids", "--deals=99999", "--jobs=2", "--checkpoint=run.json", "--json"
    ) as process:
        wait_for(saved_deals)
        workers = psutil.Process(process.pid).children()
        (os.killpg if how == signal.SIGINT else os.kill)(process.pid, how)
        output = process.communicate()[0]
    wait_for(lambda: all(map(is_gone, workers)))
    assert len(workers) == 2
    if how == signal.SIGINT:
        assert process.returncode == 130
        assert json.loads(output)["interrupted"] is True
    deals = saved_deals() + 30
    assert rulekit.simulate("kids", deals=deals, checkpoint="run.json") == rulekit.simulate("kids", deals=deals)


@pytest.mark.parametrize(
    ("change", "says"), [("--seed 1", "seed"), ("--bots novice", "bots"), ("--set deal=4", "rules")]
)
def test_another_runs_checkpoint_is_refused_and_kept(change, says, run):
    run("simulate kids --deals 25 --checkpoint run.json")
    before = Path("run.json").read_text()
    assert f"differs in {says}" in run(f"simulate kids --deals 50 --checkpoint run.json {change}").stderr
    assert Path("run.json").read_text() == before


def test_a_checkpoint_with_too_many_matches_counts_them_as_matches(run):
    command = "simulate kids --set match.deals=1 --jobs 1 --checkpoint run.json --matches"
    assert run(f"{command} 25").exit_code == 0
    assert "holds 25 matches already" in run(f"{command} 5").stderr


def test_a_checkpoint_is_refused_once_its_bot_has_been_edited():
    def simulate(deals, options):
        Path("edited.py").write_text(f"def bot(view):\n    return view.best(view.candidates({options}))\n")
        words = ["simulate", "kids", f"--deals={deals}", "--bots=edited:bot", "--checkpoint=run.json"]
        return subprocess.run([*RULEKIT, *words], capture_output=True, text=True, check=False)

    assert simulate(25, "").returncode == 0
    assert "differs in the code of a bot" in simulate(50, "lapses=0.5").stderr
    assert simulate(50, "").returncode == 0
    assert saved_deals() == 50


def test_a_checkpoint_that_says_nothing_of_its_bots_code_goes_on():
    rulekit.simulate("kids", deals=25, checkpoint="run.json")
    data = json.loads(Path("run.json").read_text())
    del data["run"]["the code of a bot"]
    Path("run.json").write_text(json.dumps(data))
    assert rulekit.simulate("kids", deals=30, checkpoint="run.json") == rulekit.simulate("kids", deals=30)


def test_a_bot_that_exits_fails_its_deal():
    with pytest.raises(rulekit.RulekitError, match="deal 1 of seed 0 failed: SystemExit"):
        rulekit.simulate("kids", deals=1, bots=lambda view: sys.exit(0))


def test_a_comparison_goes_on_from_its_checkpoint():
    def compare(**options):
        return rulekit.compare("classic", "joker-free", **options)

    compare(deals=30, checkpoint="run.json")
    assert compare(deals=55, checkpoint="run.json") == compare(deals=55)


def test_a_failing_deal_gives_the_command_that_repeats_it(variant, run):
    first = run(f"simulate {variant('forbid draw when count(rack) > 21')} --seed 4 --jobs 2")
    again = run(first.stderr.rpartition("repeat it with: rulekit ")[2])
    assert first.exit_code == 2
    assert "of seed 4 failed" in first.stderr
    assert again.stderr == first.stderr


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_local_figures(variant, monkeypatch):
    dask = [sys.executable, "-m", "dask"]
    common = [
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        "--scheduler-file",
        "at.json",
    ]
    rules = rulekit.load(variant("extends kids\ndeal: 4"))
    Path("mine.rules").unlink()
    with ExitStack() as stack:
        scheduler = stack.enter_context(started(*dask, "scheduler", "--port", "0", *common))
        workers = [
            stack.enter_context(started(*dask, "worker", "--nthreads", "1", "--no-nanny", *common)) for _ in range(2)
        ]
        wait_for(lambda: Path("at.json").exists() and Path("at.json").read_text().endswith("}"))
        address = json.loads(Path("at.json").read_text())["address"]
        with Client(address) as client:
            client.wait_for_workers(2)
        result = rulekit.simulate(
            rules, deals=500, scheduler=address, progress=lambda done: done < 100 or workers[0].kill()
        )
        assert workers[0].wait() == -signal.SIGKILL
        assert result == rulekit.simulate(rules, deals=500)
        with monkeypatch.context() as patch, pytest.raises(rulekit.RulekitError, match=r"but this is 0\.0\.1"):
            patch.setattr(cluster, "build", lambda: "0.0.1")
            rulekit.simulate(rules, deals=25, scheduler=address)
        monkeypatch.setitem(sys.modules, "only_here", SimpleNamespace(bot=print))
        with pytest.raises(rulekit.RulekitError, match=r"on every worker too$"):
            rulekit.simulate(rules, deals=25, bots="only_here:bot", scheduler=address)
        logged = []
        monkeypatch.setattr(logging.getLogger("distributed.client"), "callHandlers", logged.append)
        with pytest.raises(rulekit.RulekitError, match="was lost"):
            rulekit.simulate(rules, deals=5000, scheduler=address, progress=lambda done: scheduler.kill())
        assert not logged


def test_an_unreachable_scheduler_gets_a_clear_error(run, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = run(f"simulate kids --scheduler tcp://127.0.0.1:{closed.getsockname()[1]}")
    assert result.exit_code == 2
    assert "cannot reach a Dask scheduler" in result.stderr


def test_a_bot_that_cannot_be_sent_is_named_as_the_cause():
    for how in ({"jobs": 2}, {"scheduler": "tcp://127.0.0.1:1"}):
        with pytest.raises(rulekit.RulekitError, match="a bot cannot be sent to other processes"):
            rulekit.simulate("kids", deals=50, bots=lambda view: None, **how)


SPAWNING = """
import multiprocessing, time, rulekit
if multiprocessing.current_process().name.endswith("-2"):
    time.sleep(2)  # A worker that starts after the run has failed must end too.
get_context = multiprocessing.get_context
multiprocessing.get_context = lambda method=None: get_context("spawn")
{guard}
    def mine(view):
        return view.best(view.candidates())
    try:
        rulekit.simulate("kids", deals=50, jobs=2, bots=mine)
    except rulekit.RulekitError as failure:
        print(failure)
"""


@pytest.mark.parametrize(
    ("guard", "says"),
    [
        ('if __name__ == "__main__":', "a worker cannot import a bot"),
        ("if True:", 'under `if __name__ == "__main__":`'),
    ],
)
@pytest.mark.slow
def test_spawned_workers_that_fail_give_the_real_cause(guard, says):
    Path("script.py").write_text(SPAWNING.format(guard=guard))
    assert says in subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, timeout=100).stdout


def test_windows_gets_no_more_workers_than_it_allows(monkeypatch):
    monkeypatch.setattr(local, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(local, "ProcessPoolExecutor", lambda jobs, *_: sys.exit(jobs))
    with pytest.raises(SystemExit, match="61"):
        rulekit.simulate("kids", deals=5000, jobs=100)


FORKING = """
import highspy
import rulekit

own = highspy.Highs()
own.setOptionValue("output_flag", False)
own.setOptionValue("threads", 4)
own.addVar(0, 1)
own.run()
rules = rulekit.load("extends classic\\nmeld pair { tiles: 2; numbers: same; suits: same }\\nturn-limit: 3")
rulekit.solve(rules, rack="r1 r1 r2 r3")
print(rulekit.simulate(rules, deals=26, jobs=2).deals, own.run().name)
"""


def test_workers_do_not_wait_for_threads_that_highs_started_before_they_did():
    assert subprocess.check_output([sys.executable, "-c", FORKING], text=True, timeout=240) == "26 kOk\n"


def test_a_checkpoint_of_another_version_of_highs_goes_on_with_a_warning(caplog):
    rulekit.simulate("kids", deals=25, checkpoint="run.json")
    rulekit.simulate("kids", deals=25, checkpoint="run.json")
    assert caplog.text == ""
    stored = Path("run.json").read_text()
    Path("run.json").write_text(stored.replace(f"HiGHS {version('highspy')}", "HiGHS 1.0"))
    assert rulekit.simulate("kids", deals=26, checkpoint="run.json").deals == 26
    assert "with HiGHS 1.0, but this is" in caplog.text


def test_a_worker_with_another_version_of_highs_plays_nothing():
    other = cluster.build().replace(f"HiGHS {version('highspy')}", "HiGHS 1.0")
    assert cluster._play(other, b"", range(1)) == cluster.build()
