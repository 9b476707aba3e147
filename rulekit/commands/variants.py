"""The `list`, `check`, `explain` and `lsp` commands."""

import os
from collections.abc import Callable
from pathlib import Path

import click

from rulekit.authoring.families import by_family, family_of
from rulekit.base.english import counted
from rulekit.base.errors import RulekitError, error
from rulekit.base.writing import writing
from rulekit.commands import BAD_INPUT
from rulekit.commands.options import NO, F, print_json, set_and_json, variant_argument
from rulekit.documents.html import as_html
from rulekit.documents.layout import table
from rulekit.documents.markdown import as_markdown
from rulekit.documents.text import as_lines
from rulekit.language.citing import shipped
from rulekit.language.resolve import title_of
from rulekit.loading import game_of, load
from rulekit.terminal.output import report, say

_PRINT = "-"
_SUFFIXES = {"html": (".html", ".htm"), "markdown": (".md", ".markdown")}


@click.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def list_command(as_json: bool) -> None:
    """List the variants that come with Rulekit.

    \b
    Example:
      rulekit list
    """
    titles = {name: title_of(path) for name, path in shipped().items()}
    if as_json:
        rows = [{"name": name, "title": title, "family": family_of(name)} for name, title in titles.items()]
        print_json({"variants": rows})
        return
    width = max(map(len, titles))
    for family, names in by_family().items():
        say(family, *(f"  {name:{width}}  {titles[name]}" for name in names))


@click.command("check")
@variant_argument("variants", nargs=-1, required=True)
@set_and_json
def check_command(variants: tuple[str, ...], settings: tuple[str, ...], as_json: bool) -> None:
    """Check a variant file for errors and likely mistakes.

    The exit status is 1 if there is an error.

    \b
    Examples:
      rulekit check kitchen.rules
      rulekit check river-draw+international
    """
    from rulekit.authoring.checking import check
    from rulekit.bots.styles import file as style_file

    found = []
    for variant in variants:
        try:
            if variant.lower().endswith(style_file.SUFFIX):
                style_file.read_style(variant)
            else:
                found += check(variant, settings)
        except RulekitError as failure:
            if len(variants) == 1 and not all(problem.place for problem in failure.problems):
                raise
            found += failure.problems
    problems = list(dict.fromkeys(found))
    errors = len([problem for problem in problems if problem.severity == "error"])
    if as_json:
        print_json({"problems": [problem.row() for problem in problems]})
    elif problems:
        report(problems, err=False)
        say("", f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}")
    else:
        say(f"No problems in {', '.join(variants)}.")
    if errors:
        raise SystemExit(NO if all(problem.place for problem in problems) else BAD_INPUT)


def _sheet_option(flag: str, meaning: str) -> Callable[[F], F]:
    return click.option(flag, metavar="[FILE]", is_flag=False, flag_value=_PRINT, help=meaning)


@click.command("explain")
@variant_argument(required=False)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "markdown", "md", "html"]),
    default="text",
    show_default=True,
    help="The format in which to print the rules.",
)
@_sheet_option("--markdown", "Print the rules as Markdown, or write them to FILE.")
@_sheet_option("--html", "Print the rules as a web page, or write them to FILE.")
@click.option("--changes", is_flag=True, help="Print only what differs from the variant that it extends.")
@click.option("--settings", "as_table", is_flag=True, help="Print a table of the settings and their values.")
@click.option("--reference", is_flag=True, help="Describe every setting and variable that Rulekit has, as Markdown.")
@set_and_json
def explain_command(
    variant: str | None,
    form: str,
    markdown: str | None,
    html: str | None,
    changes: bool,
    as_table: bool,
    reference: bool,
    settings: tuple[str, ...],
    as_json: bool,
) -> None:
    """Print a variant's rules in plain English.

    \b
    Examples:
      rulekit explain joker-strict --changes
      rulekit explain kitchen.rules --html kitchen.html
    """
    from rulekit.authoring.sheet import sheet, sheet_as_json

    if reference:
        from rulekit.authoring import reference as pages

        click.echo(pages.reference(), nl=False)
        return
    if html and markdown:
        raise click.UsageError("give --html or --markdown, not both")
    file = html or markdown or _PRINT
    if html or markdown:
        form = "html" if html else "markdown"
    if variant is None and file != _PRINT:  # as in `explain --html classic`
        variant, file = file, _PRINT
    if variant is None:
        raise click.UsageError("name a VARIANT, such as classic")
    if file != _PRINT and (as_json or as_table):
        raise click.UsageError(f"{file} cannot be written with --json or --settings, which only print")
    rules = load(variant, settings)
    game = game_of(rules)
    shown = {name: rule for name, rule in rules.settings.items() if not changes or rules.is_changed(name)}
    if as_json:
        about = {
            "name": rules.name,
            "title": rules.title,
            "sources": rules.sources,
            "sheet": sheet_as_json(game, changes),
        }
        places = {name: str(rule.place) for name, rule in shown.items()}
        ours = [name for name, rule in shown.items() if rule.ours]
        print_json({**about, "settings": {name: rules.values[name] for name in shown}, "at": places, "ours": ours})
    elif as_table:
        places = {name: f"{os.path.basename(rule.place.file)}:{rule.place.line}" for name, rule in shown.items()}
        say(*table([[places[name], name, str(rule)] for name, rule in shown.items()]))
    elif form == "text":
        say(*as_lines(sheet(game, changes)))
    else:
        render = as_html if form == "html" else as_markdown
        page = render(sheet(game, changes, () if changes else rules.examples))
        if file == _PRINT:
            click.echo(page.encode(), nl=False)
            return
        with writing(Path(file), *_SUFFIXES[form]) as written:
            written.write(page)
        say(f"Wrote {file}", err=True)


@click.command("lsp")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors add it
def lsp_command() -> None:
    """Run a language server, which gives your editor errors and completions.

    Install rummikub-rulekit[lsp] first. docs/commands.md says how to set up an editor.
    """
    try:
        from rulekit.commands.language_server import server
    except ImportError:
        raise error("`rulekit lsp` needs pygls", fix="install the extra `lsp` of rummikub-rulekit") from None
    server.start_io()
