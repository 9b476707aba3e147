"""Makes the README's picture from a real run: `make docs`."""

import io
import shlex
from pathlib import Path

from click.testing import CliRunner
from rich.console import Console
from rich.text import Text

from rulekit.commands import main

COMMAND = 'judge --readings --table "r7 b7 J" --rack "k7 o1 o2" --after "r7 b7 k7 | o1 o2 J"'
# rich's own frame loads a font from the web.
FRAME = """<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg">
<style>.{unique_id}-matrix {{ font-family: monospace; font-size: {char_height}px }} {styles}</style>
<defs>{lines}</defs>{chrome}
<g transform="translate({terminal_x}, {terminal_y})">{backgrounds}<g class="{unique_id}-matrix">{matrix}</g></g>
</svg>
"""

if __name__ == "__main__":
    output = CliRunner().invoke(main, shlex.split(COMMAND), color=True, env={"COLUMNS": "96"}).stdout
    console = Console(record=True, width=96, file=io.StringIO())
    console.print(Text.from_ansi(f"$ rulekit {COMMAND}\n{output.rstrip()}"))
    picture = console.export_svg(title="", code_format=FRAME, unique_id="judge")
    (Path(__file__).parents[1] / "docs/judge.svg").write_text(picture, "utf-8")
