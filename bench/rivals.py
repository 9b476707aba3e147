"""The peer and the C yardstick, each as a function from a position to the most tiles laid."""

import ctypes
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from rummikub_solver import MILPSolver, RuleSet, SolverMode

from bench.measuring import Position

YARDSTICK = Path(__file__).with_name("yardstick.c")
_SUITS = "rbko"


def _tiles(text: str) -> list[tuple[int, int] | None]:
    """Return each tile's number and suit, counted from 0, or None for a joker."""
    return [
        None if word[0] == "J" else (int(word[1:]) - 1, _SUITS.index(word[0])) for word in text.replace("|", "").split()
    ]


def peer(backend: str | None) -> Callable[[Position], int]:
    rules = RuleSet(solver_backend=MILPSolver(backend) if backend else None)

    def solve(position: Position) -> int:
        state = rules.new_game()
        state.initial = False
        for key, add in (("table", state.add_table), ("rack", state.add_rack)):
            add(*(rules.tiles[13 * tile[1] + tile[0] if tile else -1] for tile in _tiles(position[key])))
        solution = rules.solve(state, SolverMode.TILE_COUNT)
        return len(solution.tiles) if solution else 0

    return solve


def yardstick() -> Callable[[Position, int], tuple[int, float]] | None:
    """Return a function that gives the most tiles and the seconds of one solve, or None without a C compiler."""
    if not shutil.which("cc"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-o", f"{folder}/yardstick.so", YARDSTICK], check=True)
        library = ctypes.CDLL(f"{folder}/yardstick.so")
    library.seconds_per_solve.restype = ctypes.c_double

    def solve(position: Position, repeats: int) -> tuple[int, float]:
        counts = (ctypes.c_int * 53)(), (ctypes.c_int * 53)()
        for key, held in zip(("table", "rack"), counts, strict=True):
            for tile in _tiles(position[key]):
                held[4 * tile[0] + tile[1] if tile else 52] += 1
        return library.solve(*counts, 0, None), library.seconds_per_solve(*counts, repeats)

    return solve
