"""`new`."""

import os
import re
import shlex
from collections.abc import Mapping
from pathlib import Path

import click

from rulekit.base.errors import error
from rulekit.base.files import writing
from rulekit.commands.options import complete_variant, print_json, set_and_json
from rulekit.games.loading import load
from rulekit.language.citing import SUFFIX, shipped
from rulekit.language.rules import Rules
from rulekit.language.syntax import canonical
from rulekit.reports.text import say, wrapped


@click.command("new")
@click.argument("name")
@click.option(
    "--extends",
    "--from",
    "--parent",
    "parent",
    default="classic",
    show_default=True,
    shell_complete=complete_variant,
    help="The variant to begin from.",
)
@click.option("--ask", is_flag=True, help="Find your joker rules by a few questions.")
@set_and_json
def new_command(name: str, parent: str, ask: bool, settings: tuple[str, ...], as_json: bool) -> None:
    """Start a variant file, NAME.rules. It never overwrites one.

    \b
    Examples:
      rulekit new kitchen
      rulekit new family --ask
      rulekit new club --extends river-draw+joker-strict --set deal=12
    """
    from rulekit.reports.template import template

    path = Path(name if name.lower().endswith(SUFFIX) else name + SUFFIX)
    if not re.search(r"\w", path.name.removesuffix(SUFFIX)) or "+" in path.name:
        raise error(f"`{name}` cannot name a variant", fix="use letters, digits and hyphens, as in `kitchen`")
    if canonical(path.stem) in shipped():
        raise error(
            f"`{path.stem}` is a shipped variant", fix=f"write `rulekit new my-{path.stem} --extends {path.stem}`"
        )
    if os.path.lexists(path):
        raise error(f"{path} exists already, and is left as it is", fix="choose another name")
    text, found = _asked(path, load(parent, settings)) if ask else (template(path, parent, settings), {})
    with writing(path) as file:
        file.write(text)
    if as_json:
        print_json({"file": str(path), **found})
    else:
        if ask:
            say("", *wrapped(str(found["summary"])))
        say(
            f"Wrote {path}. Edit it, and then try:",
            *(f"  rulekit {verb} {shlex.quote(str(path))}" for verb in ("check", "test", "explain")),
        )


def _asked(path: Path, parent: Rules) -> tuple[str, Mapping[str, object]]:
    """The file's text, and what the answers come to."""
    from rulekit.quiz.questions import Quiz
    from rulekit.quiz.variant_file import on_nearest_edition, variant_text
    from rulekit.quiz.ways import nearest_edition
    from rulekit.terminal.asking import ask

    quiz = Quiz(parent)
    ask(quiz)
    way = quiz.result
    found = {"settings": way.settings, "nearest": nearest_edition(way).name, "summary": on_nearest_edition(way)}
    return variant_text(path, quiz), found
