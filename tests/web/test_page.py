"""The page, in headless Chromium, against the real server and models."""

import csv
import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from support.news import CRASH, FUND
from support.site import running

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
WRONG = "$184M Raised for Trawler Crew"

pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="no Chromium is on the PATH"
)
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])


@pytest.fixture
def page(browser, site):
    """No test may meet a script error, a breach of the content policy or a request to another host."""
    context, faults = browser.new_context(base_url=str(site.base_url)), []
    opened = context.new_page()
    opened.on("pageerror", faults.append)
    opened.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    opened.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
    opened.goto("/")
    yield opened
    context.close()
    assert not faults


def enter(page, news, headline):
    page.locator("#news").fill(news)
    page.locator("#headline").fill(headline)


def test_a_wrong_number_is_labelled_traced_and_mended_in_one_click(page):
    enter(page, FUND["news"], WRONG)
    expect(page.locator(".chip")).to_have_text("$184M Contradicted")
    expect(page.locator("#reading mark")).to_have_text("$184,000")
    expect(page.locator("#detail code")).to_have_text("Paraphrase(184,000,K)")
    page.locator(".fix").click()
    expect(page.locator("#headline")).to_have_value(FUND["headline"])
    expect(page.locator(".chip")).to_have_text("$184K Supported")
    expect(page.locator("#detail")).to_contain_text("184,000 in thousands: 184")
    page.keyboard.press("ControlOrMeta+z")
    expect(page.locator("#headline")).to_have_value(WRONG)


def test_choosing_a_number_shows_its_evidence_and_arithmetic_after_emoji(page):
    enter(page, f"👨‍👩‍👧 🚌\r\n{CRASH['news']}", "🚌 Bus Crash Kills 13, Injures 23")
    expect(page.locator(".chip span")).to_have_text(["13", "23"])
    expect(page.locator("#reading mark")).to_have_text(["11", "two"])
    expect(page.locator("#detail")).to_contain_text("11 + 2 = 13")
    page.locator(".chip").last.click()
    expect(page.locator("#reading mark")).to_have_text(["23"])


def test_a_blank_is_filled(page):
    enter(page, FUND["news"], FUND["masked headline"])
    page.get_by_role("button", name="Fill in").click()
    expect(page.locator("#headline")).to_have_value(FUND["headline"])


def test_a_verdict_goes_as_soon_as_its_text_changes(page):
    enter(page, FUND["news"], FUND["headline"])
    expect(page.locator(".chip")).to_be_visible()
    page.get_by_role("button", name="Edit").click()
    page.locator("#news").fill(FUND["news"].replace("184", "310"))
    assert page.locator(".chip").is_hidden()
    expect(page.locator(".fix")).to_contain_text("$310K")


def test_suggestions_and_headlines_built_on_a_figure_by_keyboard_alone(page):
    page.locator("#news").focus()
    page.keyboard.insert_text(FUND["news"])
    page.keyboard.press("Tab")
    expect(page.locator(".figure")).to_have_text(["$184,000", "five", "62", "1987"])
    for key in ("Shift+Tab", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".offer b").first).to_have_text("5")
    for _ in range(12):
        if page.locator("#suggest:focus").count():
            break
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".offer").first).to_contain_text("$184K")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#headline")).to_have_value(re.compile("184K"))
    expect(page.locator(".chip")).to_contain_text("Supported")


def test_a_pasted_article_replaces_the_last_and_its_date(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    enter(page, FUND["news"], CRASH["headline"])
    page.locator("#date").fill("2020-01-01")
    page.evaluate("text => navigator.clipboard.writeText(text)", CRASH["news"])
    page.locator("#reading").click(position={"x": 30, "y": 200})
    page.keyboard.press("ControlOrMeta+v")
    expect(page.locator(".chip")).to_have_text("13 Supported")
    expect(page.locator("#date")).to_have_value("")


def test_markup_stays_text(page):
    markup = "<img src=x onerror=alert()><b>bold</b>"
    enter(page, FUND["news"].replace("A fund", f"A {markup} fund"), f"{markup} {WRONG}")
    for part in ("#reading", "#marked", "#detail blockquote", ".fix"):
        expect(page.locator(part)).to_contain_text(markup)
    assert page.locator("#one img, #one b").count() == 0


def test_a_dropped_file_is_read_and_a_bad_one_is_named(page):
    def drop(name, text):
        script = "([n, t]) => { const d = new DataTransfer(); d.items.add(new File([t], n)); return d }"
        page.dispatch_event(
            "#article-card", "drop", {"dataTransfer": page.evaluate_handle(script, [name, text])}
        )

    drop("story.html", f"<html><body><h1>Title</h1><article><p>{CRASH['news']}</p></article></body></html>")
    expect(page.locator("#reading")).to_have_text(CRASH["news"])
    drop("story.pdf", "%PDF")
    expect(page.locator("#article-problem")).to_contain_text("story.pdf: save the article as text")


def test_a_spreadsheet_shows_its_findings_first_and_downloads(page, tmp_path):
    rows = [
        ["article", "headline"],
        [FUND["news"], FUND["headline"]],
        ["", "Lost"],
        [FUND["news"], f"<i>{WRONG}"],
    ]
    with (tmp_path / "desk.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    page.get_by_role("tab", name="One article").press("ArrowRight")
    page.locator("#sheet-file").set_input_files(tmp_path / "desk.csv")
    with page.expect_download(timeout=60_000) as download:
        page.get_by_role("button", name="Download the result").click()
    expect(page.locator(".rows .line")).to_have_text([f"<i>{WRONG}", "Lost", FUND["headline"]])
    expect(page.locator("#sheet-status")).to_contain_text("1 headline to look at, 1 row not checked")
    assert download.value.suggested_filename == "desk-checked.csv"
    assert "the scale is wrong" in download.value.path().read_text(encoding="utf-8")
    page.get_by_role("button", name="Open row 4").click()
    expect(page.locator(".chip")).to_contain_text("Contradicted")


def test_it_fits_a_phone_and_follows_the_dark_setting(page):
    page.set_viewport_size({"width": 320, "height": 640})
    page.get_by_role("button", name="Try an example").click()
    expect(page.locator(".fix")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    shades = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        shades.append(
            int(re.findall(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0])
        )
    assert shades[0] > 200 and shades[1] < 50


def test_the_page_asks_for_the_token(page):
    with running(token="a-token-of-some-length") as guarded:
        page.goto(str(guarded.base_url))
        page.get_by_role("button", name="Try an example").click()
        page.locator("#token").fill("a-token-of-some-length")
        page.keyboard.press("Enter")
        expect(page.locator(".fix")).to_contain_text("$184K")


def test_the_api_docs_show_the_routes(page):
    page.goto(page.get_by_role("link", name="API").get_attribute("href"))
    expect(page.locator("section", has_text="POST /api/write/batch")).to_contain_text("max_chars")
