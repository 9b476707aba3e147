import pytest
from playwright.sync_api import expect, sync_playwright

from bench.browser import Server, chromium

SIZES = {"phone": (390, 780), "laptop": (1280, 780)}
PATIENCE_MS = 120_000  # a test may have to wait for the solver to be compiled, or for a simulation on a busy machine

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield chromium(playwright)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Return a server for the whole module. Beside its folder lies a file that it must never read."""
    outside = tmp_path_factory.mktemp("web")
    (outside / "secret.rules").write_text("the secret line\n")
    (outside / "served").mkdir()
    server = Server(outside / "served", "--share", "--host", "127.0.0.1")
    yield server
    server.stop()


@pytest.fixture
def open_page(browser):
    """Return a function that opens an address in a new browser context. Any error in the page fails the test."""
    contexts, errors = [], []

    def open_page(address, size="laptop"):
        width, height = SIZES[size]
        is_phone = size == "phone"
        context = browser.new_context(
            viewport={"width": width, "height": height}, has_touch=is_phone, is_mobile=is_phone
        )
        context.set_default_timeout(PATIENCE_MS)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        page.on("request", lambda asked: "//127.0.0.1:" not in asked.url and errors.append(asked.url))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture(params=SIZES)
def size(request):
    return request.param
