import json
import re
from pathlib import Path

from driving import address, choose_tab, fits_the_screen, press
from playwright.sync_api import expect


def remove_the_run(page):
    """Remove the only run, and wait until it has gone, because the next test uses the same server."""
    press(page, "Remove")
    expect(page.get_by_text("The reports appear here")).to_be_visible()


def test_a_comparison_has_findings_plots_a_download_and_a_command_that_repeats_it(server, open_page, run, monkeypatch):
    (server.folder / "short.rules").write_text("extends classic\nopening.points: 10\n")
    page = open_page(address(server, "simulate"), "phone")
    page.get_by_label("Deals", exact=True).fill("20")
    press(page, "Run")
    report = page.get_by_role("region", name="compare classic and short.rules")
    expect(report).to_contain_text(re.compile("Findings.*changes.*turn"))
    assert report.locator("img").first.evaluate("plot => plot.decode().then(() => plot.naturalWidth)") > 0
    assert fits_the_screen(page)
    with page.expect_download() as download:
        press(page, "Download the figures")
    figures = json.loads(Path(download.value.path()).read_text())
    monkeypatch.chdir(server.folder)
    repeated = run(report.locator("pre").last.inner_text().removeprefix("rulekit ") + " --jobs 1 --json").json()
    assert repeated == figures
    remove_the_run(page)


def test_a_run_goes_on_through_a_reload_and_reports_what_it_has_when_cancelled(server, open_page):
    page = open_page(address(server, "simulate"))
    choose_tab(page, "Simulate")
    page.get_by_label("Deals", exact=True).fill("1000000")
    press(page, "Run")
    expect(page.locator("progress[value]")).to_be_visible()
    page.reload()
    press(page, "Cancel")
    expect(page.locator("main")).to_contain_text(re.compile("was cancelled.*A deal takes"))
    remove_the_run(page)


def test_a_review_warns_and_a_run_that_cannot_be_made_says_why(server, open_page):
    (server.folder / "stuck.rules").write_text("extends classic\nplayers: 2\nend when turns >= 1\n")
    page = open_page(address(server, "simulate"))
    choose_tab(page, "Review")
    page.get_by_label("Variant").select_option("stuck.rules")
    page.get_by_label("Players").fill("9")
    press(page, "Run")
    expect(page.locator("#messages")).to_contain_text("9 players cannot play")
    page.get_by_label("Players").fill("")
    page.get_by_label("Effort").select_option("Quick")
    press(page, "Run")
    expect(page.locator("main")).to_contain_text("Many deals end with nobody going out")
