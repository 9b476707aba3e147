import re

import pytest
from driving import address, ask, choose_tab, expect_melds, fits_the_screen, late_answer, press, tap, tile
from playwright.sync_api import expect
from project import SHIPPED

import rulekit


def verdict(page, variant):
    return page.get_by_role("region", name=variant, exact=True)


def test_a_joker_turn_is_settled_by_tapping_and_can_be_bookmarked(server, open_page, size):
    page = open_page(address(server, "judge"), size)
    for name in ("Add red 4", "Add red 5", "Add red 6", "Add joker", "Add to the rack", "Add blue 9", "Add black 9"):
        press(page, name)
    choose_tab(page, "Make the turn")
    expect(page.get_by_role("button", name="Split here")).to_be_visible()
    for where, name in (("rack", "b9"), ("rack", "k9"), ("felt", "J")):
        tap(tile(page, where, name))
    press(page, "New meld")
    expect_melds(page, "r4 r5 r6", "b9 k9 J")
    expect(page.locator(".verdict")).to_have_count(7)
    expect(verdict(page, "official")).to_contain_text("Allowed")
    expect(verdict(page, "classic")).to_contain_text(re.compile(r"Refused.*joker\.release.*classic\.rules:\d+.*Lemada"))
    expect(page.locator(".meld.marked").first).to_be_visible()
    assert fits_the_screen(page)
    page.goto(page.url)
    expect_melds(page, "r4 r5 r6", "b9 k9 J")


def test_one_tap_adds_your_own_file_to_the_judges(server, open_page):
    (server.folder / "aaa.rules").write_text("extends classic\nforbid play when tiles > 2\n")
    page = open_page(address(server, "judge", table="r4-6", rack="b1-3", after="r4-6 | b1-3"))
    press(page, "Add aaa.rules")
    expect(verdict(page, "aaa.rules")).to_contain_text("Refused")
    expect(verdict(page, "classic")).to_contain_text("Allowed")
    (server.folder / "aaa.rules").unlink()  # the other tests share this folder


def test_tiles_can_be_dragged_and_moved_from_the_keyboard(server, open_page):
    page = open_page(address(server, "judge", table="r4 r5 r6 | b3 b4 b5 b6 b7", rack="J b5", variant="classic"))
    tile(page, "rack", "J").drag_to(tile(page, "felt", "r4"), target_position={"x": 3, "y": 20})
    expect_melds(page, "J r4 r5 r6", "b3 b4 b5 b6 b7")
    tile(page, "felt", "b3").focus()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    page.get_by_role("button", name="Split here").press("Enter")
    expect(page.locator(".meld.invalid")).to_have_count(1)
    tile(page, "rack", "b5").press("Space")
    page.get_by_role("button", name="Add to the meld blue 3, blue 4").press("Enter")
    expect_melds(page, "J r4 r5 r6", "b3 b4 b5", "b5 b6 b7")
    expect(verdict(page, "classic")).to_contain_text("Allowed")
    press(page, "Undo")
    expect(verdict(page, "classic")).to_contain_text("Refused")


def test_a_tap_that_comes_before_the_last_answer_acts_on_the_newest_position(server, open_page):
    page = open_page(address(server, "judge"))
    press(page, "Add red 4")
    expect_melds(page, "r4")
    with late_answer(page, "judge/show"):
        press(page, "Add red 5")
        page.get_by_label("The player has opened").click()
    expect(page).to_have_url(re.compile("opened=no"))
    expect_melds(page, "r4 r5")
    with late_answer(page, "judge/show"):
        press(page, "Add red 6")
        press(page, "Undo")
        press(page, "Add blue 1")
    expect_melds(page, "r4 r5", "b1")
    expect(page).to_have_url(re.compile("opened=no"))


def test_a_pasted_position_is_solved_step_by_step_and_kept_as_an_example(server, open_page):
    page = open_page(address(server, "judge"))
    press(page, "Type or paste")
    page.get_by_label("The table before the turn").fill("r4 J r66")
    press(page, "Use this position")
    expect(page.get_by_role("alert")).to_contain_text("r66")
    page.get_by_label("The table before the turn").fill("R4, joker, R6")
    page.get_by_label("The player's rack").fill("r5 b9 k9 o1")
    press(page, "Use this position")
    press(page, "Show the best play")
    press(page, "Next move")
    expect(page.get_by_role("dialog")).to_contain_text(re.compile("lays 3 tiles.*Move 1 of 2"))
    press(page, "Judge this play")
    press(page, "Keep as an example")
    page.get_by_label("Your verdict").select_option("illegal")
    press(page, "Add the example")
    expect(page.locator("#messages")).to_contain_text("other verdict")
    (example,) = rulekit.load(server.folder / "our-rules.rules").examples
    assert {key: text for key, text, _ in example.fields}["expect"] == "illegal"


def test_the_smallest_disagreement_is_set_up_with_both_verdicts(server, open_page):
    page = open_page(address(server, "judge", variant=["classic", "joker-new-meld"]))
    press(page, "Find a disagreement")
    press(page, "Search")
    press(page, "Show a turn that only classic allows")
    expect(verdict(page, "classic")).to_contain_text("Allowed")
    expect(verdict(page, "joker-new-meld")).to_contain_text("Refused")


def test_a_damaged_bookmark_gets_a_message(server, open_page):
    page = open_page(address(server, "judge", table="r4 <b>"))
    expect(page.get_by_role("alert")).to_contain_text("<")


@pytest.mark.parametrize("variant", SHIPPED)
def test_the_palette_holds_the_whole_box_and_each_of_its_tiles_can_be_added(server, variant):
    shown = ask(server, "judge/show", position={}, variants=[variant])
    palette = [each for row in shown["palette"] for each in row]
    assert sum(each["left"] for each in palette) == len(rulekit.loading.game_of(rulekit.load(variant)).tileset.tiles)
    for face in (palette[0]["face"], palette[-1]["face"]):
        added = ask(server, "judge/show", position={}, variants=[variant], added=face["name"], gesture={"target": -1})
        assert added["before"]["rack"] == [face]
