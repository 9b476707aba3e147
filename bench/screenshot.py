"""Makes the pictures of the web app for the README and the docs: `make docs`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

from bench.browser import Server, chromium
from bench.pages import ROOT

_POSITION = {"table": "r4 r5 r6 J | b7 k7 o7", "rack": "b9 k9 r2 o11 o12", "after": "r4 r5 r6 | b7 k7 o7 | b9 k9 J"}
_VARIANTS = ("official", "classic")


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        server = Server(Path(folder))
        try:
            page = chromium(playwright).new_page(viewport={"width": 1180, "height": 570})
            query = urlencode({**_POSITION, "variant": _VARIANTS, "token": server.token}, doseq=True)
            page.goto(f"{server.origin}/judge?{query}")
            page.locator(".verdict").first.wait_for()
            page.screenshot(path=ROOT / "docs/judge.png")
        finally:
            server.stop()


if __name__ == "__main__":
    main()
