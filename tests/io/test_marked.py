import csv
import io
import re
import zipfile
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font, PatternFill
from openpyxl.worksheet.table import Table

from numhg.io.columns import Columns
from numhg.io.marked import dump_marked
from numhg.io.marked.notes import COLOURS, mark
from numhg.io.tables import Row, read_rows
from numhg.io.upload import Upload

ADDED = ["Verdict", "Reason", "Suggestion", "Article's sentence"]
NEWS = "=A fire killed 3."
NUMBER = {"start": 11, "end": 13, "text": "30", "reason": "the article has 3", "sentence": NEWS}
RIGHT = {"suggestion": None, "numbers": [NUMBER | {"verdict": "supported"}]}
WRONG = {"suggestion": "=Fire Kills 3", "numbers": [NUMBER | {"verdict": "contradicted"}]}


def desk():
    """A title above the header, a format, a width, a fill, a formula, and a second sheet with a chart."""
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Monday's"
    sheet.append(["Budget"])
    sheet.append([])
    sheet.append(["Date", "Article", "Headline", "Length"])
    for number, headline in ((4, "Fire Kills 3"), (5, "Fire Kills 30")):
        sheet.append([datetime(2024, 3, 3), "A fire killed 3.", headline, f"=LEN(C{number})"])
    sheet["A5"].number_format, sheet["C5"].font = "d mmm", Font(italic=True)
    sheet["D5"].fill = PatternFill("solid", fgColor="FF00FFFF")
    sheet.column_dimensions["B"].width = 77
    sheet.column_dimensions.group("D", "XFD", outline_level=0)
    chart = BarChart()
    chart.add_data(Reference(sheet, 4, 4, 4, 5))
    book.create_sheet("Notes").add_chart(chart)
    return book


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def parts(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name: archive.read(name) for name in archive.namelist()}


def repacked(named):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in named.items():
            archive.writestr(name, content)
    return file.getvalue()


def marked(content, *results, name="desk.xlsx", to=None):
    upload = Upload(name, content)
    rows = read_rows(upload, Columns(("news", "headline"), every_sheet=True))
    dump_marked(file := io.BytesIO(), Path(to or name), upload, zip(rows, results, strict=True))
    return file.getvalue()


def first_sheet(content, **options):
    return openpyxl.load_workbook(io.BytesIO(content), **options).worksheets[0]


def texts(sheet, number, start=5):
    return [cell.value for cell in sheet[number][start - 1 :]]


def test_the_users_workbook_gains_plain_columns_and_loses_nothing():
    before = parts(saved(desk()))
    own = "xl/worksheets/sheet1.xml"
    before[own] = re.sub(rb"(LEN\(C5\)</f>)<v ?(/>|></v>)", rb"\1<v>13</v>", before[own])
    after = marked(repacked(before), RIGHT, WRONG)
    changed = {name for name, content in parts(after).items() if content != before[name]}
    assert changed == {own, "xl/styles.xml", "xl/workbook.xml"} and parts(after).keys() == before.keys()

    sheet = first_sheet(after)
    assert (texts(sheet, 3), texts(sheet, 4)) == (ADDED, ["Supported", None, None, NEWS])
    assert texts(sheet, 5) == ["Contradicted", "30: the article has 3", "=Fire Kills 3", NEWS]
    assert {cell.data_type for cell in sheet[5][4:]} == {"s"}
    assert (sheet["D5"].value, first_sheet(after, data_only=True)["D5"].value) == ("=LEN(C5)", 13)
    assert (sheet["A5"].number_format, sheet["C5"].font.i, sheet["E3"].font.b) == ("d mmm", True, True)
    widths = {(run.min, run.max): run.width for run in sheet.column_dimensions.values()}
    assert list(widths) == [(2, 2), (4, 4), (5, 5), (6, 6), (7, 7), (8, 8), (9, 16384)] and widths[2, 2] == 77
    fills = [sheet[address].fill.fgColor.rgb for address in ("C4", "C5", "D5", "H5")]
    assert fills == ["00000000", COLOURS["red"], "FF00FFFF", COLOURS["red"]]
    assert (sheet.auto_filter.ref, sheet.freeze_panes) == ("A3:H5", "A4")


def test_checking_it_again_renews_the_findings_and_the_colour():
    sheet = first_sheet(marked(marked(saved(desk()), RIGHT, WRONG), WRONG, RIGHT))
    assert (texts(sheet, 3), texts(sheet, 5)) == (ADDED, ["Supported", None, None, NEWS])
    assert (sheet["C4"].fill.fgColor.rgb, sheet["C5"].fill.fill_type) == (COLOURS["red"], None)


def test_the_users_own_verdicts_table_and_frozen_columns_stay():
    book = desk()
    book.active["D3"], book.active.freeze_panes = "verdict", "B1"
    book.active.add_table(Table(displayName="Stories", ref="A3:D5"))
    sheet = first_sheet(marked(saved(book), RIGHT, WRONG))
    table = sheet.tables["Stories"]
    assert texts(sheet, 3, 4) == table.column_names[3:] == ["verdict", "Verdict (2)", *ADDED[1:]]
    assert (table.ref, table.autoFilter.ref, sheet.auto_filter.ref) == ("A3:H5", "A3:H5", None)
    assert (sheet["D4"].value, sheet.freeze_panes) == ("=LEN(C4)", "B4")


@pytest.mark.parametrize(
    ("more", "cells", "colour"),
    [
        ({"decision": "accepted", "final": "3 Dead", "final_ok": True}, ["Accepted", "3 Dead"], "green"),
        (
            {"decision": "edited", "final": "9 Dead", "final_ok": False},
            ["Edited, still flagged", "9 Dead"],
            "amber",
        ),
        ({"decision": "dismissed"}, ["Dismissed", "Fire Kills 30"], None),
    ],
)
def test_a_decision_stands_beside_the_headline_which_is_not_touched(more, cells, colour):
    sheet = first_sheet(marked(saved(desk()), WRONG, WRONG | more))
    assert [texts(sheet, n, 9) for n in (3, 4, 5)] == [
        ["Decision", "Final headline"],
        ["Undecided", None],
        cells,
    ]
    assert (sheet["C5"].value, sheet["C5"].fill.fgColor.rgb) == (
        "Fire Kills 30",
        COLOURS.get(colour, "00000000"),
    )


def test_a_bare_export_with_no_styles_or_addresses_is_marked_too():
    plain = openpyxl.Workbook()
    for row in (["news", "headline"], ["A fire killed 3.", "Fire Kills 30"]):
        plain.active.append(row)
    bare = parts(saved(plain))
    bare["xl/worksheets/sheet1.xml"] = re.sub(rb' r="\w+"', b"", bare["xl/worksheets/sheet1.xml"])
    assert first_sheet(marked(repacked(bare), WRONG))["C2"].value == "Contradicted"
    del bare["xl/styles.xml"]
    links = "xl/_rels/workbook.xml.rels"
    bare[links] = re.sub(rb"<Relationship [^>]*styles[^>]*>", b"", bare[links])
    assert first_sheet(marked(repacked(bare), WRONG))["C2"].value == "Contradicted"


def test_a_csv_file_keeps_its_delimiter_and_a_row_that_was_not_reached_says_so():
    content = b"Id;Article;Headline\r\n=1+1;A fire killed 3.;Fire Kills 30\r\n2;Rain fell.;Wet Day\r\n"
    text = marked(content, WRONG, None, name="desk.csv").decode("utf-8-sig")
    first, second = csv.DictReader(io.StringIO(text), delimiter=";")
    assert (first["Id"], first["Suggestion"], second["Verdict"]) == ("'=1+1", "'=Fire Kills 3", "Not checked")
    sheet = first_sheet(marked(content, WRONG, None, name="desk.csv", to="out.xlsx"))
    assert (sheet["A2"].data_type, texts(sheet, 1, 4), sheet.freeze_panes) == ("s", ADDED, "A2")
    assert "stopped" in sheet["E3"].value


@pytest.mark.parametrize(
    ("confidence", "reason"), [(0.43, "a close call: it passes, but only just"), (0.9, "")]
)
def test_a_narrow_pass_says_so(confidence, reason):
    result = {"numbers": [NUMBER | {"verdict": "supported", "confidence": confidence}]}
    cells = mark(Row("row 2", {}), result, decided=False).cells
    assert (cells["Verdict"], cells["Reason"]) == ("Supported", reason)
