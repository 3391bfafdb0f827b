"""One story on the page, in headless Chromium, against the real server and models."""

import os
import re
import subprocess

from playwright.sync_api import expect

from support.news import CRASH, FUND
from support.site import running

WRONG = "$184M Raised for Trawler Crew"
TOKEN = "a-token-of-some-length"


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).first.click()


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.locator("#news").press("ControlOrMeta+a")
    page.keyboard.press("ControlOrMeta+v")


def copied(page):
    return page.evaluate("navigator.clipboard.readText()")


def enter(page, news, headline):
    page.locator("#news").fill(news)
    page.locator("#headline").fill(headline)


def answering(page, route, change):
    """The server's own answer, with the judgement that the test is about."""
    page.route(f"**/api/{route}", lambda asked: asked.fulfill(json=change(asked.fetch().json())))


def test_from_the_first_paste_to_the_copied_headline(page):
    markup = "<img src=x onerror=alert()>"
    answering(
        page, "check", lambda got: got | {"numbers": [n | {"confidence": 0.93} for n in got["numbers"]]}
    )
    paste(page, f"{FUND['news'].replace('A fund', f'A 🚢 {markup} fund')}\r\n")
    page.locator("#headline").fill(WRONG)
    claim = page.locator(".claim").first
    expect(claim).to_contain_text("$184M Contradicted 93% sure")
    expect(claim.locator("blockquote")).to_contain_text("fund for the crew")
    expect(page.locator("#news-marks")).to_contain_text(markup)
    expect(page.locator("#news-marks mark")).to_have_text("$184,000")
    assert page.locator("#story img").count() == 0

    press(claim, "Apply")
    expect(claim).to_contain_text("$184K Supported")
    press(page, "Undo")
    expect(page.locator("#headline")).to_have_value(WRONG)
    press(page, "Redo")
    page.locator("#news").fill(FUND["news"].replace("184", "310"))
    expect(claim.locator(".offer")).to_contain_text("$310K")
    press(claim, "Apply")
    press(page, "Copy the headline")
    expect(page.locator("#copy")).to_have_text("Copied")
    assert copied(page) == "$310K Raised for Trawler Crew"


def test_a_narrow_pass_is_not_shown_as_support(page):
    narrow = {"verdict": "supported", "confidence": 0.43}
    answering(page, "check", lambda got: got | {"numbers": [n | narrow for n in got["numbers"]]})
    enter(page, FUND["news"], FUND["headline"])
    expect(page.locator(".claim.unverified").first).to_contain_text("Close call 43% likely to be right")
    expect(page.locator("#status")).to_have_text("Nothing is flagged, but it is a close call.")


def test_a_blank_that_is_unsure_says_so_and_offers_its_runners_up(page):
    other = {
        "ans": "62",
        "headline": "$62K Raised",
        "calculation": "Copy(62)",
        "evidence": [],
        "confidence": 0.3,
    }
    answering(page, "fill", lambda got: got | {"confidence": 0.55, "runners_up": [other]})
    enter(page, FUND["news"], FUND["masked headline"])
    expect(page.locator("#status")).to_contain_text("Not sure: 184")
    expect(page.locator(".claim > button")).to_have_text(
        ["184 Best answer 55% likely", "62 Runner-up 30% likely"]
    )
    press(page.locator(".claim").last, "Use")
    expect(page.locator("#headline")).to_have_value("$62K Raised")


def test_writing_on_a_chosen_figure_in_the_editors_case_and_length(page):
    page.locator("#news").fill(CRASH["news"])
    page.locator("#date").fill("2024-03-03")
    page.locator("#figure").select_option(
        page.locator("#figure option", has_text=re.compile("^23")).get_attribute("value")
    )
    page.locator("#case").select_option("sentence")
    page.locator("#max-chars").fill("60")
    with page.expect_request("**/api/write") as asked:
        press(page, "Suggest")
    sent = asked.value.post_data_json
    assert (sent["number"]["text"], sent["case"], sent["max_chars"], sent["date"]) == (
        "23",
        "sentence",
        60,
        "2024-03-03",
    )
    offer = page.locator("#suggestions .offer").first
    press(offer, "Copy")
    press(offer, "Use")
    expect(page.locator("#headline")).to_have_value(copied(page))
    assert "23" in copied(page) and not copied(page).istitle()
    page.locator("#news").press_sequentially("!")
    expect(offer).to_be_hidden()


def test_nothing_typed_is_lost_until_it_is_deleted(page, tmp_path):
    enter(page, FUND["news"], WRONG)
    page.locator("#date").fill("2024-03-03")
    page.get_by_role("link", name="Spreadsheet").click()
    page.reload()
    page.get_by_role("link", name="One story").click()
    expect(page.locator(".claim")).to_contain_text("Contradicted")

    (tmp_path / "story.pdf").write_text("%PDF")
    page.locator("#article-file").set_input_files(tmp_path / "story.pdf")
    expect(page.locator("#article-problem")).to_contain_text(
        "story.pdf could not be opened. Save the article as"
    )
    (tmp_path / "other.html").write_text(
        f"<html><body><h1>Bus Crash</h1><p>{CRASH['news']}</p></body></html>"
    )
    page.locator("#article-file").set_input_files(tmp_path / "other.html")
    expect(page.locator("#news")).to_have_value(CRASH["news"])
    expect(page.locator("#headline")).to_have_value("Bus Crash")
    paste(page, "A third story.")
    press(page, "Drafts")
    expect(page.locator(".draft")).to_have_count(3)
    page.locator(".draft", has_text=WRONG).click()
    for box, text in (("#news", FUND["news"]), ("#headline", WRONG), ("#date", "2024-03-03")):
        expect(page.locator(box)).to_have_value(text)

    page.locator("#headline").fill("Typed in the First Tab")
    (second := page.context.new_page()).goto("/")
    second.locator("#news").fill("Typed in the second.")
    expect(page.locator("#news")).to_have_value("Typed in the second.")
    expect(second.locator("#headline")).to_have_value("Typed in the First Tab")

    page.on("dialog", lambda question: question.accept())
    press(page, "Drafts")
    press(page, "Delete all")
    expect(second.locator("#news")).to_have_value("")
    expect(page.locator(".draft")).to_have_count(0)
    assert page.evaluate("localStorage.length") == 0


def test_it_waits_for_a_server_that_restarts_and_asks_for_its_new_token(page):
    with running() as first:
        page.goto(str(first.base_url))
    enter(page, FUND["news"], WRONG)
    expect(page.locator("#away")).to_be_visible()
    with running(token=TOKEN, port=first.base_url.port):
        press(page, "Not now")
        press(page, "Enter the token")
        page.get_by_label("Token", exact=True).fill("a wrong one")
        page.keyboard.press("Enter")
        expect(page.locator("#token-problem")).to_contain_text("not right")
        page.get_by_label("Token", exact=True).fill(f" {TOKEN} ")
        page.keyboard.press("Enter")
        expect(page.locator(".claim")).to_contain_text("$184K")
        expect(page.locator(".notice:visible")).to_have_count(0)


def test_it_fits_a_phone_and_follows_the_dark_setting(page):
    page.set_viewport_size({"width": 320, "height": 640})
    press(page, "Try an example")
    expect(page.locator(".offer").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    shades = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        shades.append(
            int(re.findall(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0])
        )
    assert shades[0] > 200 and shades[1] < 50


def test_each_routes_example_runs_as_it_stands(page):
    with running(token=TOKEN) as site:
        page.goto(str(site.base_url.join("/docs")))
        expect(page.locator("pre")).to_have_count(len(site.get("/openapi.json").json()["paths"]))
        for command in page.locator("pre").all_inner_texts():
            settings = os.environ | {"NUMHG_TOKEN": TOKEN, "no_proxy": "127.0.0.1"}
            answer = subprocess.check_output(
                f"{command} --fail --silent", shell=True, env=settings, text=True
            )
            assert answer and '"error"' not in answer, command
