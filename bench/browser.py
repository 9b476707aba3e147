"""Starts the web app and a Chromium to drive it. The tests, the benchmark and the README's picture all use these."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import parse_qs, urlsplit

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Playwright

_CHROMIUMS = ("chromium", "chromium-browser", "google-chrome")
_RULEKIT = (sys.executable, "-c", "from rulekit.commands import main; main()")


class Server:
    """A `rulekit web` in a process of its own."""

    def __init__(self, folder: Path, *options: str, port: int = 0) -> None:
        self.folder = folder
        command = [*_RULEKIT, "web", str(folder), "--no-browser", "--port", str(port), *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        assert self.process.stdout
        self.address = self.process.stdout.readline().strip()
        parts = urlsplit(self.address)
        self.origin = f"http://{parts.netloc}"
        self.port = parts.port or 0
        (self.token,) = parse_qs(parts.query)["token"]

    def stop(self) -> None:
        self.process.terminate()
        self.process.communicate()


def chromium(playwright: "Playwright") -> "Browser":
    """Start the Chromium that is on the PATH, or else Playwright's own."""
    found = next(filter(None, map(shutil.which, _CHROMIUMS)), None)
    return playwright.chromium.launch(executable_path=found)
