"""Plays in the browser by tapping. The advice comes from the saved record, and every move is made on the page."""

import re

from driving import press, tap
from playwright.sync_api import expect

from rulekit.engine import Spaces
from rulekit.rummy.actions import Pass, TableChange
from rulekit.tiles.tile import bare, face, without
from rulekit.web.games.saved import restored


def settle(page):
    expect(page.locator(".play:not([aria-busy])")).to_be_visible()


def play_deal(page, path, after_turn=lambda: None):
    """Play the page's seat until the deal ends, and return the verbs that were used."""
    used = set()
    while True:
        expect(page.get_by_role("status")).to_contain_text(re.compile("your turn|press Done|is over"))
        if "is over" in page.get_by_role("status").inner_text():
            return used
        loop = restored(path, path.name, None).loop
        game = loop.game.named_in(loop.state)
        first, *later = loop.open_turn.hint()
        action = later[0] if isinstance(first, Pass) and later and not offers(page, "pass") else first
        used.add(action.verb)
        if isinstance(action, TableChange):
            lay_out(page, game, action)
            after_turn()
            press(page, "Done")
        else:
            choose(page, game, action)
        settle(page)


def offers(page, verb):
    return page.locator(f'[data-verb="{verb}"]').count() > 0


def choose(page, game, action):
    button = page.locator(f'[data-verb="{action.verb}"]')
    if getattr(action, "tile", None) and "…" not in button.inner_text():
        tap(page.locator(f'.rack .tile[data-name="{action.argument(game)}"]').first)
    opens_a_list = "…" in button.inner_text()
    tap(button)
    if opens_a_list:
        tap(page.locator(f'[data-action="{action.text(game)}"]'))


def lay_out(page, game, change):
    if game.provider(Spaces):
        covered = [tile for row in change.before for tile in row]
        for tile in sorted(without(change.after[0], covered), key=game.tileset.is_wild):
            tap(page.locator(f'.rack .tile[data-name="{game.tileset.name(bare(tile))}"]').first)
            tap(page.locator(f'[data-space="{game.tileset.name(face(tile))}"] button'))
            settle(page)
        return
    gone, rows = list(change.gone), []
    for row, meld in enumerate(change.before):
        if meld in gone:
            gone.remove(meld)
            rows.append(f'.meld[data-row="{row}"]')
    sources = ", ".join([*rows, ".rack"])
    for meld in change.new:
        for tile in meld:
            name = game.tileset.name(bare(tile))
            tap(page.locator(f'main :is({sources}) .tile[data-name="{name}"][aria-pressed=false]').first)
        press(page, "New meld")
        settle(page)
