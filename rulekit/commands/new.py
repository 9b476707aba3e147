"""The `new` command."""

import os
import shlex
from collections.abc import Mapping
from pathlib import Path

import click

from rulekit.base.errors import error
from rulekit.base.writing import appeared, check_new_file, write_new
from rulekit.commands.options import complete_variant, print_json, set_and_json
from rulekit.documents.layout import wrapped
from rulekit.language.rules import Rules
from rulekit.loading import load
from rulekit.terminal.output import say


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
    help="The variant whose rules the new one starts with.",
)
@click.option("--ask", is_flag=True, help="Find your joker rules by answering up to ten questions.")
@set_and_json
def new_command(name: str, parent: str, ask: bool, settings: tuple[str, ...], as_json: bool) -> None:
    """Create a variant file called NAME.rules. An existing file is never overwritten.

    \b
    Examples:
      rulekit new kitchen
      rulekit new family --ask
      rulekit new club --extends river-draw+joker-strict --set deal=12
    """
    from rulekit.authoring.template import new_file_name, template

    path = Path(new_file_name(name))
    if os.path.lexists(path):
        raise error(f"{path} exists already, and is left as it is", fix="choose another name")
    check_new_file(path)
    if ask:
        _ask(path, load(parent, settings), as_json)
    else:
        _write(path, template(path, parent, settings), as_json, {})


def _ask(path: Path, parent: Rules, as_json: bool) -> None:
    """Ask the questions and write the file. The answers are kept even if the person stops before the last question."""
    from rulekit.authoring.quiz.questions import Quiz
    from rulekit.authoring.quiz.variant_file import answers_text, nearest_edition, nearest_edition_summary
    from rulekit.terminal.asking import ask

    quiz = Quiz(parent)
    stop: BaseException | None = None
    try:
        ask(quiz)
    except (EOFError, KeyboardInterrupt) as reason:
        stop = reason

    if quiz.verdicts:
        summary = nearest_edition_summary(quiz)
        if stop:
            summary += " The questions were not finished, so the file may miss some of your rules."
        found = {"settings": quiz.result.settings, "nearest": nearest_edition(quiz).name, "summary": summary}
        if not as_json:
            say("", *wrapped(summary))
        _write(path, answers_text(path, quiz, summary), as_json, {**found, "finished": not stop})
    if isinstance(stop, KeyboardInterrupt):
        raise stop
    if not quiz.verdicts:
        raise error("no question was answered, so no file is written", fix="answer y or n to at least one")


def _write(path: Path, text: str, as_json: bool, found: Mapping[str, object]) -> None:
    written = write_new(path, text)
    if written != path:
        say(*wrapped(appeared(path, written)), err=True)
    if as_json:
        print_json({"file": str(written), **found})
    else:
        commands = (f"  rulekit {verb} {shlex.quote(str(written))}" for verb in ("check", "test", "explain"))
        say(f"Wrote {written}. Edit it, and then try:", *commands)
