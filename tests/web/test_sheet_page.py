"""A spreadsheet on the page, from the chosen file to the download."""

import csv
import io

import openpyxl
from playwright.sync_api import expect

from support.news import FUND

WRONG = "$184M Raised for Trawler Crew"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def choose(page, path):
    page.get_by_role("link", name="Spreadsheet").click()
    page.locator("#sheet-file").set_input_files(path)


def downloaded(page):
    with page.expect_download() as download:
        page.locator("#download").click()
    return download.value.suggested_filename, io.BytesIO(download.value.path().read_bytes())


def test_a_workbook_comes_back_with_the_editors_decisions(page, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Copy", "Hed", "Length"])
    for number, headline in enumerate([FUND["headline"], *[WRONG] * 6], 2):
        book.active.append([FUND["news"], headline, f"=LEN(B{number})"])
    book.active.append([None, "<i>Lost"])
    book.create_sheet("Notes").append(["Call the harbor"])
    book.save(tmp_path / "desk.xlsx")
    choose(page, tmp_path / "desk.xlsx")
    expect(page.locator("#preview")).to_contain_text(WRONG)
    page.get_by_label("Articles are in").select_option("Copy")
    page.get_by_label("Headlines are in").select_option("Hed")
    press(page, "Check these columns")
    expect(page.locator("#sheet-status")).to_have_text("8 headlines. 6 to review. 1 could not be checked.")

    for action in ("Accept Row 3", "Dismiss Row 4", "Dismiss Row 5", "Undo Row 5"):
        press(page, action)
    edit = page.get_by_role("button", name="Edit Row 7")
    page.set_viewport_size({"width": 1280, "height": 300})
    edit.evaluate("button => button.scrollIntoView({block: 'end'})")
    place = page.evaluate("scrollY")
    edit.click()
    expect(page.locator(".claim")).to_contain_text("Contradicted")
    page.locator("#headline").fill("=$184B Raised")
    page.go_back()
    expect(edit).to_be_focused()
    assert page.evaluate("scrollY") == place > 0

    (tmp_path / "other.csv").write_text("article,headline\nRain fell.,Wet Day\n")
    page.locator("#sheet-file").set_input_files(tmp_path / "other.csv")
    expect(page.locator("#sheet-name")).to_have_text("other.csv")
    page.reload()
    press(page, "Drafts")
    page.locator(".draft", has_text="desk.xlsx").click()
    press(page, "Not checked 1")
    expect(page.locator("#rows > li:visible")).to_contain_text("<i>Lost")

    name, file = downloaded(page)
    result = openpyxl.load_workbook(file)
    assert (name, result["Notes"]["A1"].value, result.active["C3"].value) == (
        "desk-checked.xlsx",
        "Call the harbor",
        "=LEN(B3)",
    )
    assert [(row[3], *row[-2:]) for row in result.active.iter_rows(1, 7, values_only=True)] == [
        ("Verdict", "Decision", "Final headline"),
        ("Supported", None, FUND["headline"]),
        ("Contradicted", "Accepted", FUND["headline"]),
        ("Contradicted", "Dismissed", WRONG),
        ("Contradicted", "Undecided", None),
        ("Contradicted", "Undecided", None),
        ("Contradicted", "Edited, still flagged", "=$184B Raised"),
    ]
    assert result.active["I7"].data_type == "s" and result.active["E7"].value.startswith("$184M: ")


def test_a_stopped_run_downloads_as_far_as_it_got_and_goes_on_after_a_reload(page, tmp_path):
    with (tmp_path / "desk.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["article", "headline"], *[[FUND["news"], WRONG]] * 10])
    batches = []

    def only_the_first(asked):
        batches.append(asked)
        if len(batches) == 1:
            asked.continue_()

    page.route("**/api/check/batch", only_the_first)
    choose(page, tmp_path / "desk.csv")
    expect(page.locator("#sheet-status")).to_contain_text("8 of 10")
    press(page, "Stop")
    rows = csv.DictReader(io.TextIOWrapper(downloaded(page)[1], "utf-8-sig"))
    assert [row["Verdict"] for row in rows] == ["Contradicted"] * 8 + ["Not checked"] * 2

    page.unroute_all(behavior="ignoreErrors")
    page.reload()
    with page.expect_request("**/api/check/batch") as asked:
        press(page, "Go on")
    assert len(asked.value.post_data_json["rows"]) == 2
    expect(page.locator("#sheet-status")).to_have_text("10 headlines. 10 to review.")


def test_a_long_list_is_shown_a_part_at_a_time_and_searched_whole(page, tmp_path):
    (tmp_path / "desk.csv").write_text("article,headline\n" + "".join(f",Story {i}\n" for i in range(130)))
    choose(page, tmp_path / "desk.csv")
    press(page, "Not checked 130")
    shown = page.locator("#rows > li:visible")
    expect(shown).to_have_count(100)
    press(page, "Show more")
    expect(shown).to_have_count(130)
    page.get_by_label("Search headlines").fill("story 129")
    expect(shown).to_contain_text(["The article is empty."])
    expect(shown).to_have_count(1)
