"""Games in the browser, from the form that starts one to the look back."""

import re

import pytest
from driving import address, ask, expect_melds, fits_the_screen, late_answer, press, tap, tile
from playwright.sync_api import expect
from project import in_ci
from tapping import play_deal, settle

from bench.browser import Server

SMALL = "extends classic\ntiles.numbers: 7\ndeal: 7\nopening.points: 0\n"
OWN_ACTION = (
    f"{SMALL}counter gifts starts at 2\n"
    'action give(tile) when gifts > 0 then give tile to next, take 1 from gifts "Pass a tile on"\n'
)
ADA_AND_A_BOT = [{"name": "Ada"}, {"bot": "greedy"}]
ADA_AND_BO = [{"name": "Ada"}, {"name": "Bo"}]


def new_game(server, variant, seats=ADA_AND_A_BOT, text=None, **options):
    drafts = {variant: text} if text else {}
    answer = ask(server, "games/new", seed=3, pace=0, variant=variant, seats=seats, drafts=drafts, **options)
    assert "error" not in answer
    return answer["game"]


def links(server, game):
    return [each["link"] for each in ask(server, "games/invitations", game=game)["invitations"]]


def rack_of(page):
    return [each.get_attribute("data-name") for each in page.locator("main .rack .tile").all()]


@pytest.mark.parametrize(
    "variant", in_ci(2, ["own.rules", "kids", "classic", "okey-101", "twist", "machiavelli", "river-draw"])
)
def test_a_whole_deal_is_played_by_tapping_on_a_phone(server, open_page, variant, run):
    seats = [*ADA_AND_A_BOT, {"bot": "greedy"}, {"bot": "greedy"}] if variant == "okey-101" else ADA_AND_A_BOT
    game = new_game(server, variant, seats, text=OWN_ACTION if variant == "own.rules" else None)
    page = open_page(address(server, "play", game=game), "phone")
    used = play_deal(page, server.folder / game)
    assert used >= ({"give", "play"} if variant == "own.rules" else {"play"})
    expect(page.get_by_role("region", name="Result")).to_contain_text(re.compile("won|share the win"))
    assert fits_the_screen(page)
    assert run(f"replay {server.folder / game}").exit_code == 0


def test_one_tap_in_the_editor_plays_the_text_as_it_stands(server, open_page):
    (server.folder / "tried.rules").write_text("extends classic\n")
    page = open_page(address(server, "rules", file="tried.rules"))
    page.locator("textarea").fill("extends classic\ndeal: 5\n")
    press(page, "Play this variant")
    expect(page.locator(".rack .tile")).to_have_count(5)
    press(page, "Rules")
    expect(page.get_by_role("dialog")).to_contain_text("takes 5")


def test_a_refusal_gives_the_rule_and_leaves_the_tiles_and_undo_takes_them_back(server, open_page, size):
    page = open_page(address(server, "play", game=new_game(server, "classic")), size)
    expect(page.locator(".rack .tile")).to_have_count(14)
    first, second, *_ = rack_of(page)
    for name in (first, second):
        tap(tile(page, "rack", name))
        press(page, "New meld")
        settle(page)
    expect(page.locator(".meld.invalid")).to_have_count(2)
    press(page, "Done")
    expect(page.get_by_role("status")).to_contain_text(re.compile(r"classic\.rules:\d+"))
    expect_melds(page, first, second)
    press(page, "Undo")
    expect_melds(page, first)
    press(page, "Undo all")
    expect(page.locator(".rack .tile")).to_have_count(14)


def test_a_match_is_started_from_the_form_and_looked_through_afterwards(server, open_page):
    (server.folder / "match.rules").write_text(
        f"{SMALL.replace('deal: 7', 'deal: 14')}match.deals: 2\nend when turns >= 4\n"
    )
    page = open_page(address(server, "play"))
    page.get_by_label("Variant").select_option("match.rules")
    page.get_by_label("Name at seat 1").fill("<b>Ada")
    page.get_by_label("Play a whole match").check()
    page.get_by_text("Pace and seed").click()
    page.get_by_label("Bots move").select_option("Quickly")
    page.get_by_label("Seed").fill("3")
    press(page, "Deal")
    for last_button in ("Next deal", "Look back"):
        for _ in range(2):
            press(page, "Draw")
            settle(page)
        expect(page.get_by_role("region", name="Result")).to_contain_text(re.compile("<b>Ada.*Total"))
        press(page, last_button)
    page.locator("section", has_text="turns with a larger play").get_by_role("button").first.click()
    press(page, "Show it")
    press(page, "Next move")
    expect(page.get_by_role("dialog").locator(".meld.changed")).not_to_have_count(0)
    press(page, "Close")
    press(page, "Make a bot that plays like this")
    expect(page.locator("main")).to_contain_text("The style is saved as")
    (style,) = server.folder.glob("*.style")
    assert style.name in ask(server, "start")["bots"]


def test_a_late_answer_does_not_interrupt_the_typing_of_a_name(server, open_page):
    page = open_page(address(server, "play"))
    name = page.get_by_label("Name at seat 1")
    expect(name).to_be_visible()
    with late_answer(page, "games/options"):
        page.get_by_label("Variant").select_option("okey-101")
        name.press_sequentially("A")
    expect(page.get_by_label("Players").locator("option")).to_have_text(["4"])
    page.keyboard.type("da")
    expect(name).to_have_value("Ada")


def test_deal_waits_for_the_seats_of_the_chosen_variant(server, open_page):
    (server.folder / "five.rules").write_text("extends classic\nplayers: 5\n")
    page = open_page(address(server, "play"))
    page.get_by_label("Variant").select_option("classic")
    expect(page.get_by_label("Players").locator("option")).to_have_text(["2", "3", "4"])
    with late_answer(page, "games/options"):
        page.get_by_label("Variant").select_option("five.rules")
        press(page, "Deal")
    expect(page.get_by_role("list", name="Players").get_by_role("listitem")).to_have_count(5)


def test_a_family_plays_through_a_reload_and_a_restart_in_the_middle_of_a_turn(tmp_path, open_page):
    options = ("--share", "--host", "127.0.0.1")
    server = Server(tmp_path, *options)
    try:
        game = new_game(server, "classic", ADA_AND_BO)
        ada, bo = (open_page(link, "phone") for link in links(server, game)[:2])
        expect(bo.get_by_role("status")).to_contain_text("Ada is to move")
        press(bo, "Sort the rack by number")
        bos_order = rack_of(bo)
        moved = rack_of(ada)[0]
        tap(tile(ada, "rack", moved))
        press(ada, "New meld")
        expect_melds(ada, moved)
        ada.reload()
        expect_melds(ada, moved)
        expect_melds(bo)

        earlier_host = open_page(address(server, "play", game=game, seat=1))
        expect_melds(earlier_host, moved)
        server.process.kill()
        server.stop()
        expect(bo.get_by_role("status")).to_contain_text("connection is lost")
        server = Server(tmp_path, *options, port=server.port)
        expect(earlier_host.get_by_role("status")).to_contain_text("Open that address first")
        expect(bo.get_by_role("status")).to_contain_text("Ada is to move")
        expect(ada.get_by_role("status")).to_contain_text("not valid yet")
        press(ada, "Undo")
        press(ada, "Draw")
        expect(bo.get_by_role("status")).to_contain_text("your turn")
        assert rack_of(bo) == bos_order

        bo.close()
        host = open_page(address(server, "play", game=game, seat=1))
        press(host, "Invite")
        expect(host.get_by_role("img", name="The QR code for Bo")).to_be_visible()
        press(host, "Hand the seat of Bo to this bot")
        expect(ada.get_by_role("status")).to_contain_text("your turn")
    finally:
        server.stop()


def test_the_clock_runs_on_the_server(server, open_page):
    game = new_game(server, "quick.rules", text="extends classic\nclock.seconds: 1\n", has_clock=True)
    page = open_page(address(server, "play", game=game))
    expect(page.get_by_role("list", name="Log")).to_contain_text("Ada: timeout")


def test_a_crowded_table_and_a_long_rack_fit_a_phone(server, open_page):
    text = "extends classic\nplayers: 2\ntiles.copies: 4\ndeal: if seat = 1 then 30 else 100\nlast-turns: 2\n"
    game = new_game(server, "crowded.rules", text=text)
    page = open_page(address(server, "play", game=game), "phone")
    press(page, "Draw")
    expect(page.locator(".meld").nth(24)).to_be_attached()
    assert fits_the_screen(page)
    for name in ("Hint", "Undo"):
        expect(page.get_by_role("button", name=name, exact=True)).to_be_in_viewport(ratio=1)
    expect(page.locator(".rack .tile").nth(30)).to_be_in_viewport(ratio=1)
    assert page.locator(".felt").bounding_box()["height"] > 280
