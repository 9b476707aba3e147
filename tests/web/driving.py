"""What a person does in the app, and plain requests for the tests that need no page."""

import json
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlencode

from playwright.sync_api import expect


def address(server, screen, **parameters):
    return f"{server.origin}/{screen}?{urlencode({**parameters, 'token': server.token}, doseq=True)}"


def tap(locator):
    """Touch something on a phone, or click it on a laptop."""
    if locator.page.viewport_size["width"] < 500:
        locator.tap()
    else:
        locator.click()


def press(page, name):
    tap(page.get_by_role("button", name=name, exact=True))


def choose_tab(page, name):
    tap(page.get_by_role("tab", name=name))


def tile(page, where, name):
    return page.locator(f'main .{where} .tile[data-name="{name}"]').first


def expect_melds(page, *melds):
    """Wait until the table shows these melds, in this order."""
    rows = page.locator("main .felt .meld")
    expect(rows).to_have_count(len(melds))
    for at, meld in enumerate(melds):
        expect(rows.nth(at).locator(".tile")).to_have_count(len(meld.split()))
        for place, name in enumerate(meld.split()):
            expect(rows.nth(at).locator(".tile").nth(place)).to_have_attribute("data-name", name)


@contextmanager
def late_answer(page, name):
    """Keep the page's requests of one kind from the server until the block ends, as a slow network would."""
    held = []
    with page.expect_response(f"**/api/{name}") as answer:
        page.route(f"**/api/{name}", lambda route: held.append(route))
        yield
        while not held:
            page.wait_for_timeout(10)
        page.unroute(f"**/api/{name}")
    answer.value.finished()


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def request(server, method, path, body=None, **headers):
    """Send a request to the test's own server, with exactly these headers. Return the response and its text."""
    connection = HTTPConnection("127.0.0.1", server.port)
    connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
    response = connection.getresponse()
    return response, response.read().decode()


def ask(server, name, /, link=None, **body):
    """Send a request as the host's page does or, with a `link`, as a guest's. Return the answer."""
    path = (
        f"{link.removeprefix(server.origin).rpartition('/')[0]}/api/{name}"
        if link
        else f"/api/{name}?token={server.token}"
    )
    response, text = request(server, "POST", path, json.dumps(body), Origin=server.origin)
    assert response.status < 500, text
    return json.loads(text) if response.status in (200, 400) else {"status": response.status}
