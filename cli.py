"""Launches the command line from a checkout: `python cli.py simulate classic`."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

if __name__ == "__main__":
    if not all(map(find_spec, ("attrs", "click", "lark", "numba"))):  # so use the checkout's own environment
        python = Path(__file__).resolve().parent / ".venv" / "bin" / "python"
        if not python.exists() or Path(sys.prefix) == python.parents[1]:
            sys.exit("error: Rulekit is not installed yet: run `make install` first")
        os.execv(python, [str(python), __file__, *sys.argv[1:]])

    from rulekit.commands import main

    main(prog_name="rulekit")
