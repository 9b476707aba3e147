"""Arguments and options that several commands share."""

import json
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from pathlib import Path
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from rulekit.base.english import listed
from rulekit.base.errors import error
from rulekit.base.writing import STANDARD_OUTPUT
from rulekit.language.citing import shipped
from rulekit.language.registry import known_settings

F = TypeVar("F", bound=Callable[..., Any])
NO = 1  # the exit status for the answer "no"


def complete_variant(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
    before, plus, last = typed.rpartition("+")
    names = [CompletionItem(before + plus + name) for name in shipped() if name.startswith(last)]
    return names or [CompletionItem(typed, type="file")]


def _complete_setting(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    name, equals, _ = typed.partition("=")
    if not equals:
        options = [f"{each}=" for each in known_settings()]
    elif name in known_settings():
        setting = known_settings()[name][0]
        options = [f"{name}={word}" for word in setting.kind.words]
    else:
        options = []
    return [option for option in options if option.startswith(typed)]


def variant_argument(name: str = "variant", **options: Any) -> Callable[[F], F]:
    return click.argument(name, shell_complete=complete_variant, **options)


def with_options(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


set_and_json = with_options(
    click.option(
        "--set",
        "settings",
        multiple=True,
        metavar="NAME=VALUE",
        shell_complete=_complete_setting,
        help="Change a setting in every variant that you name. You can repeat this option.",
    ),
    click.option("--json", "as_json", is_flag=True, help="Print the result as JSON."),
)


def report_stream(as_json: bool, **files: Path | None) -> AbstractContextManager[object]:
    """Return a context in which to print a command's report.

    If one of the command's files is `-`, that file takes standard output, and the report goes to standard error.
    """
    flags = [f"--{name} -" for name, path in files.items() if path == STANDARD_OUTPUT]
    if not flags:
        return nullcontext()
    if as_json:
        flags.append("--json")
    if len(flags) > 1:
        raise error(f"{listed(flags, 'and')} cannot share standard output", fix="name a file in place of -")
    return redirect_stdout(sys.stderr)


def print_json(data: object) -> None:
    click.echo(json.dumps(data))
