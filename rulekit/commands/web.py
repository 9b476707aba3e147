"""The `web` command."""

from pathlib import Path

import click


@click.command("web")
@click.argument("path", metavar="[FOLDER or FILE]", default=".", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help="The port to listen on. With 0, any free port is used.  [default: 7106, or the next free one]",
)
@click.option("--no-browser", is_flag=True, help="Print the address, but do not open it.")
@click.option(
    "--share", is_flag=True, help="Also listen on the home network, so that guests can join from their phones."
)
@click.option(
    "--host",
    metavar="ADDRESS",
    help="With --share, the address to listen on.  [default: this machine's address on the home network]",
)
def web_command(path: Path, port: int | None, no_browser: bool, share: bool, host: str | None) -> None:
    """Write, judge, simulate and play variants in your browser.

    The app reads and writes only the variant, style and record files in FOLDER. The first line that it prints is the
    address to open. Press Ctrl-C to stop it.

    \b
    Examples:
      rulekit web
      rulekit web kitchen.rules
      rulekit web --share
    """
    from rulekit.web.server import serve

    if host is not None and not share:
        raise click.UsageError(
            "--host can be used only with --share. Without --share, only this machine can reach the app"
        )
    serve(path, port, not no_browser, share, host)
