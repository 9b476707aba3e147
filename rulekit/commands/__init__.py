"""The command line. Each command's module is imported only when it is run."""

import codecs
import gc
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any, TextIO

import click
from click.shell_completion import add_completion_class

from rulekit.base.errors import RulekitError, suggest
from rulekit.commands.bash import Bash

_MODULES = {
    "list": "variants", "new": "new", "check": "variants", "explain": "variants", "test": "test",
    "judge": "positions", "solve": "positions", "diff": "diff", "simulate": "runs", "compare": "runs",
    "review": "review", "learn": "learn", "tune": "tune", "replay": "replay", "play": "play", "lsp": "variants",
    "web": "web",
}  # fmt: skip
_HELP_SECTIONS = {
    "Use your browser": ("web",),
    "Write a variant": ("list", "new", "check", "test", "explain", "lsp"),
    "Judge turns and compare rules": ("judge", "solve", "diff", "compare"),
    "Simulate and play": ("simulate", "review", "learn", "tune", "play", "replay"),
}
BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141
_SPELL_OUT = "rulekit.spell-out"

add_completion_class(Bash)


def _spell_out(failure: UnicodeError) -> tuple[str, int]:
    """Replace a suit sign that the output cannot encode with its letter, and any other such character with `?`."""
    from rulekit.tiles.cards import SIGNS

    assert isinstance(failure, UnicodeEncodeError)
    letters = {sign: name[0] for name, sign in SIGNS.items()}
    return letters.get(failure.object[failure.start], "?"), failure.start + 1


codecs.register_error(_SPELL_OUT, _spell_out)


def _discard_output(stream: TextIO) -> None:
    """Send a broken stream to the null device. Otherwise Python tries to flush it again as it exits."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            if not ctx.resilient_parsing and not cmd_name.startswith("-"):
                ctx.fail(f"there is no command `{cmd_name}`: {suggest(cmd_name, _MODULES)}")
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{_MODULES[cmd_name]}"), f"{cmd_name}_command")
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _MODULES))
        for heading, names in _HELP_SECTIONS.items():
            commands = {name: command for name in names if (command := self.get_command(ctx, name))}
            rows = [(name.ljust(width), each.get_short_help_str(100)) for name, each in commands.items()]
            with formatter.section(heading):
                formatter.write_dl(rows)

    def main(self, *arguments: Any, **options: Any) -> Any:
        try:
            return super().main(*arguments, **options)
        except OSError as failure:  # commands report errors of their own files, so this is most likely the output
            _discard_output(sys.stdout)
            try:
                click.echo(f"error: {failure.filename or 'cannot write the output'}: {failure.strerror}", err=True)
            except OSError:
                _discard_output(sys.stderr)
            sys.exit(BAD_INPUT)

    def invoke(self, ctx: click.Context) -> Any:
        from rulekit.terminal.output import report

        for stream in (sys.stdout, sys.stderr):
            if hasattr(stream, "reconfigure"):
                stream.reconfigure(errors=_SPELL_OUT)
        gc.set_threshold(50_000)  # imports and searches make many objects, and almost no cycles
        try:
            return super().invoke(ctx)
        except RulekitError as failure:
            report(failure.problems)
            ctx.exit(BAD_INPUT)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            _discard_output(sys.stdout)
            ctx.exit(PIPE_CLOSED)
        finally:
            gc.freeze()  # so that Python does not collect all those objects as it exits


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="rummikub-rulekit")
def main() -> None:
    """Write down your Rummikub rules, judge turns by them, and see how they change the game.

    A VARIANT is a set of rules. Give a name that `rulekit list` shows, the path of a .rules file, or several of
    these joined by +. A deal is one game, from dealing the tiles to scoring. A match is a series of deals.

    The exit status is 0 for success or "yes", and 1 for "no", such as an illegal turn or a file in which `check`
    finds errors. It is 2 for bad input.

    \b
    Examples:
      rulekit web
      rulekit new kitchen
      rulekit judge --readings --table "r4 r5 r6 J" --rack "b9 k9" --after "r4-6 | b9 k9 J"
      rulekit simulate river-draw+joker-strict --players 3
    """
