"""Times the web app's answers: to the editor, to the Judge screen, and to a move while one or ten tables play."""

import json
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any

from bench.browser import Server
from bench.measuring import Row, duration, seconds, verdict

_SEATS, _TABLES, _MOVES = 4, 10, 60
_PAUSE = 0.5  # in seconds between two moves at one table, which is as fast as a person taps
_REPEATS = 40
_TARGET = 0.2
_POSITION = {"table": "r7 b7 J | b9 b10 b11", "rack": "k7 o1 o2 r3", "after": "r7 b7 k7 | o1 o2 J | b9 b10 b11"}


def web() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        server = Server(Path(folder))
        try:
            yield from _rows(server)
        finally:
            server.stop()


def _rows(server: Server) -> Iterator[Row]:
    _ask(server, "judge/best", position=_POSITION)  # this waits for the solver
    _ask(server, "judge/show", position=_POSITION)

    def check(number: int) -> None:
        _ask(server, "rules/check", file="a.rules", drafts={"a.rules": f"extends classic\nopening.points: {number}\n"})

    checks = [seconds(partial(check, number)) for number in range(_REPEATS)]
    verdicts = [seconds(partial(_ask, server, "judge/show", position=_POSITION)) for _ in range(_REPEATS)]
    yield "the problems of a changed text", _spread(checks), "", verdict(_slow(checks), _TARGET, False)
    yield "the verdicts of seven readings", _spread(verdicts), "", verdict(_slow(verdicts), _TARGET, False)

    alone = _play(server, 0)
    with ThreadPoolExecutor(_TABLES) as pool:
        together = [each for times in pool.map(partial(_play, server), range(_TABLES)) for each in times]
    yield "a move, with one table of four", _spread(alone), "", ""
    ratio = f"{median(together) / median(alone):.1f} times one table"
    yield "a move, with ten tables of four", _spread(together), ratio, ""


def _slow(times: list[float]) -> float:
    return quantiles(times, n=20)[-1]


def _spread(times: list[float]) -> str:
    return f"median {duration(median(times))}, 95% within {duration(_slow(times))}"


def _play(server: Server, seed: int) -> list[float]:
    """Play at one table while all its seats listen. A turn moves a tile, takes it back, and then follows the hint."""
    game = _ask(server, "games/new", variant="classic", seats=[{}] * _SEATS, seed=seed, is_match=True)["game"]
    done = threading.Event()
    for seat in range(_SEATS):
        threading.Thread(target=_listen, args=(server, game, seat, done), daemon=True).start()
    turn = [{"kind": "move", "gesture": {"tiles": [[-1, 0]]}}, {"kind": "undo"}, {"kind": "follow-hint"}]
    time.sleep(_PAUSE * seed / _TABLES)
    times = []
    seat = 0
    for revision in range(_MOVES):
        time.sleep(_PAUSE)
        begun = time.perf_counter()
        answer = _ask(server, "games/command", game=game, seat=seat, revision=revision, command=turn[revision % 3])
        times.append(time.perf_counter() - begun)
        assert not answer["refusal"]
        if answer["view"]["ending"]:
            break
        seat = [each["isToMove"] for each in answer["view"]["seats"]].index(True)
    done.set()
    return times


def _listen(server: Server, game: str, seat: int, done: threading.Event) -> None:
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection, suppress(OSError, HTTPException):
        connection.request("GET", f"/api/games/events?game={game}&seat={seat}&token={server.token}")
        stream = connection.getresponse()
        while stream.readline() and not done.is_set():
            pass


def _ask(server: Server, name: str, **request: object) -> Any:
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        connection.request("POST", f"/api/{name}?token={server.token}", json.dumps(request), {"Origin": server.origin})
        return json.load(connection.getresponse())
