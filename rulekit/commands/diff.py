"""The `diff` command."""

import click

from rulekit import api
from rulekit.analysis.witnesses import Diff, Witness
from rulekit.commands.options import print_json, set_and_json, variant_argument
from rulekit.documents.layout import table, wrapped
from rulekit.language.values import as_text
from rulekit.terminal.output import say


@click.command("diff")
@variant_argument("first")
@variant_argument("second")
@set_and_json
def diff_command(first: str, second: str, settings: tuple[str, ...], as_json: bool) -> None:
    """List the settings that differ, and find the smallest turn on which two variants disagree.

    \b
    Examples:
      rulekit diff classic joker-new-meld
      rulekit diff classic kitchen.rules
    """
    found = api.diff(first, second, settings)
    if as_json:
        print_json(found.as_json())
        return
    _show_settings(found)
    _show_turns(found)


def _show_settings(found: Diff) -> None:
    names = list(found.variants)
    rows = [[name, *map(_value, values.values())] for name, values in found.settings.items() if " " not in name]
    if rows:
        say(*table([["", *names], *rows]))
    else:
        say("No setting differs.")
    for rule, holders in found.settings.items():
        if " " in rule:  # a whole statement, and not the name of a setting
            holder = next(name for name in names if holders[name])
            say(*wrapped(f"Only in {holder}: {rule}", "    ", ""))


def _show_turns(found: Diff) -> None:
    names = list(found.variants)
    allowing = {name: witness for witness in found.witnesses for name in names if witness.verdicts[name].legal}
    if not found.tried:
        say("", *wrapped("No turn could be judged under both variants, because their tiles or their tables differ."))
        return
    for name, other in (names, names[::-1]):
        if name in allowing:
            _show_witness(f"Legal in {name}, but not in {other}:", allowing[name])
        else:
            searched = f"None of the {found.tried:,} turns tried is legal in {name} and illegal in {other}."
            say("", *wrapped(f"{searched} Such a turn may still exist, because most of those tried were small."))
    if found.scoring:
        has_effects = any(each.results.get("effects") for each in found.scoring.verdicts.values())
        how = "with different effects" if has_effects else "scored differently"
        _show_witness(f"Legal in both, but {how}:", found.scoring)


def _value(value: object) -> str:
    if value is None:
        return "-"
    return as_text(tuple(value) if isinstance(value, list) else value)


def _show_witness(heading: str, witness: Witness) -> None:
    say("", heading, "", *(f"  {line}" for line in witness.example.splitlines()), "")
    say(*table([[name, str(verdict)] for name, verdict in witness.verdicts.items()], indent="  "))
