import re

from driving import address, ask, choose_tab, fits_the_screen, late_answer, press
from playwright.sync_api import expect

import rulekit
from rulekit.authoring.cookbook import recipes

RUNS = ("r10 r11 r12", "b10 b11 b12", "k10 k11 k12")


def edited(server, open_page, name, text, size="laptop", tab="text"):
    (server.folder / name).write_text(text)
    return open_page(address(server, "rules", file=name, tab=tab), size)


def type_at_end(page, text):
    page.locator("textarea").focus()
    page.keyboard.press("Control+End")
    page.keyboard.type(text)


def test_a_new_user_writes_a_house_rule_and_prints_it_without_typing_the_language(server, open_page, size):
    page = open_page(server.address, size)
    press(page, "Start a new variant")
    assert "token" not in page.url
    page.get_by_role("textbox", name="Name").fill(size)
    press(page, "Create")
    press(page, "Add: At most one joker in a meld.")
    choose_tab(page, "Settings")
    page.get_by_label("joker.release", exact=True).select_option("rack")
    expect(page.get_by_role("button", name="Use the inherited value, rack-or-table")).to_be_visible()
    assert fits_the_screen(page)
    choose_tab(page, "Examples")
    expect(page.get_by_text("This example passes")).to_be_visible()
    press(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("All changes are saved")
    path = server.folder / f"{size}.rules"
    assert rulekit.load(path)["joker.release"] == "rack"
    assert not rulekit.judge(path, rack="r5 J J k1", after="r5 J J")

    page.emulate_media(media="print")
    expect(page.locator(".sheet").get_by_text("A meld may hold at most one joker").first).to_be_visible()
    expect(page.get_by_role("tablist")).to_be_hidden()


def test_a_tap_never_breaks_the_file_and_a_rule_or_an_example_can_be_removed(server, open_page):
    page = edited(server, open_page, "tapped.rules", "extends classic\n", tab="cookbook")
    press(page, re.compile("Add: All 2s are wild"))
    press(page, re.compile("Add: The 3s are wild"))
    expect(page.locator("#messages")).to_contain_text('contradicts "All 2s are wild')
    press(page, re.compile("Remove: All 2s are wild"))
    expect(page.locator("textarea")).to_have_value("extends classic\n")

    press(page, "Add: At most one joker in a meld.")
    choose_tab(page, "Settings")
    jokers = page.get_by_label("tiles.jokers", exact=True)
    jokers.fill("0")
    jokers.press("Enter")
    expect(page.locator("#messages")).to_contain_text("first remove that example")
    choose_tab(page, "Examples")
    expect(page.get_by_text("This example passes")).to_have_count(1)
    press(page, re.compile("Remove the example"))
    expect(page.locator("textarea")).not_to_have_value(re.compile("example"))


def test_examples_are_removed_even_before_their_list_is_drawn_again(server, open_page):
    examples = [f'example "{rack}" {{\n  rack: {rack}\n  after: {rack}\n  expect: legal\n}}\n' for rack in RUNS]
    page = edited(server, open_page, "quick.rules", "\n".join(["extends classic\n", *examples]), tab="examples")
    expect(page.get_by_text("This example passes")).to_have_count(3)
    with late_answer(page, "edit/remove-example"):
        press(page, f"Remove the example {RUNS[0]}")
        press(page, f"Remove the example {RUNS[1]}")
    expect(page.locator("textarea")).to_have_value(f"extends classic\n\n{examples[2]}")


def test_a_click_on_save_counts_when_the_click_itself_ends_a_change(server, open_page):
    page = edited(server, open_page, "clicked.rules", "extends classic\n", tab="settings")
    page.get_by_label("tiles.copies", exact=True).fill("3")
    page.get_by_role("button", name="Save", exact=True).click(delay=300)
    expect(page.locator("#messages")).to_contain_text("was saved")
    assert rulekit.load(server.folder / "clicked.rules")["tiles.copies"] == 3


def test_a_late_answer_does_not_interrupt_the_typing_of_another_setting(server, open_page):
    page = edited(server, open_page, "two.rules", "extends classic\n", tab="settings")
    page.get_by_label("tiles.copies", exact=True).fill("3")
    points = page.get_by_label("opening.points", exact=True)
    with late_answer(page, "rules/describe"):
        points.clear()
        page.keyboard.type("4")
    expect(page.get_by_role("button", name="Use the inherited value, 2")).to_be_visible()
    page.keyboard.type("5")
    page.keyboard.press("Enter")
    expect(page.locator("textarea")).to_have_value("extends classic\ntiles.copies: 3\nopening.points: 45\n")


def test_a_name_that_is_a_path_or_a_rule_for_another_game_is_refused_in_plain_words(server):
    assert "slash" in ask(server, "files/new", name="Our rules / 2024", parent="classic")["error"]
    request = {"file": "other.rules", "text": "extends classic\n"}
    errors = [ask(server, "edit/recipe", recipe=name, **request).get("error", "") for name in recipes()]
    assert any("start a new variant from american" in each for each in errors)
    assert not any("mechanic" in each for each in errors)


def test_problems_come_with_their_fix_and_the_sheet_keeps_the_last_valid_text(server, open_page):
    page = edited(server, open_page, "typed.rules", "extends classic\ndeal: 11\n")
    expect(page.locator(".sheet")).to_contain_text("takes 11")
    type_at_end(page, "opening.pionts: 20\n")
    expect(page.locator(".problems")).to_contain_text(re.compile(r"line 3.*Did you mean opening\.points"))
    expect(page.locator(".sheet")).to_contain_text(re.compile("last version.*takes 11"))
    type_at_end(page, "joker.rel")
    expect(page.get_by_role("option", name="joker.release")).to_be_visible()
    page.keyboard.press("Tab")
    expect(page.locator("textarea")).to_have_value(re.compile(r"\njoker\.release$"))


def test_a_reload_keeps_unsaved_text_and_a_changed_file_is_not_overwritten_unasked(server, open_page):
    page = edited(server, open_page, "kept.rules", "extends classic\n")
    type_at_end(page, "deal: 9\n")
    path = server.folder / "kept.rules"
    path.write_text("extends classic\ndeal: 12\n")
    page.reload()
    expect(page.locator("textarea")).to_have_value("extends classic\ndeal: 9\n")
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("has changed on disk")
    assert "12" in path.read_text()
    press(page, "Replace it with my text")
    expect(page.get_by_role("status")).to_contain_text("All changes are saved")
    assert path.read_text() == "extends classic\ndeal: 9\n"


def test_two_tabs_on_one_file_keep_the_same_text(server, open_page):
    page = edited(server, open_page, "twice.rules", "extends classic\n")
    other = page.context.new_page()
    other.goto(address(server, "rules", file="twice.rules"))
    expect(other.locator("textarea")).to_have_value("extends classic\n")
    type_at_end(page, "deal: 9")
    expect(other.locator("textarea")).to_have_value("extends classic\ndeal: 9")


def test_the_joker_questions_write_rules_that_agree_with_the_answers(server, open_page):
    page = edited(server, open_page, "asked.rules", "# our own words\nextends classic\n", "phone", "jokers")
    press(page, "Start the questions")
    for number in range(1, 12):
        heading = page.get_by_role("heading", name=re.compile(f"Question {number} |Your joker rules"))
        if "Question" not in heading.inner_text():
            break
        expect(page.locator(".question .tile.joker").first).to_be_visible()
        press(page, "No")
    press(page, "Use these joker rules")
    choose_tab(page, "Examples")
    expect(page.get_by_text("This example passes")).to_have_count(number - 1)
    assert re.match(r"# our own words\nextends classic\njoker\.", page.locator("textarea").input_value())


def test_a_failing_example_is_marked_and_markup_stays_text(server, open_page):
    markup = "<img src=x onerror=alert(1)>"
    text = f'extends classic\ntitle "{markup}"\nexample "{markup}" {{ rack: r1 r2 k5; after: r1 r2; expect: legal }}\n'
    page = edited(server, open_page, "markup.rules", text, tab="examples")
    expect(page.get_by_text("This example fails.")).to_be_visible()
    expect(page.locator(".sheet h2")).to_contain_text(markup)
    expect(page.locator("main img")).to_have_count(0)


def test_a_value_that_does_not_fit_is_refused_with_a_message(server, open_page):
    page = edited(server, open_page, "refused.rules", "extends classic\n", tab="settings")
    page.get_by_label("tiles.copies", exact=True).fill("99")
    page.keyboard.press("Enter")
    expect(page.locator("#messages")).to_contain_text("from 1 to 6")
    expect(page.get_by_label("tiles.copies", exact=True)).to_have_value("2")


def test_a_file_in_another_encoding_opens_as_the_same_text(server):
    text = 'extends classic\ntitle "Größe"\n'
    (server.folder / "windows.rules").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    assert ask(server, "files/open", file="windows.rules")["text"] == text
