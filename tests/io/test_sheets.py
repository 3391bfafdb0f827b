"""Tables of headlines to check, as desks keep them."""

from dataclasses import replace
from datetime import date

import openpyxl
import pytest

from numhg.errors import ColumnError, DateError
from numhg.io.columns import Columns
from numhg.io.output import write_rows
from numhg.io.tables import holds_rows, read_rows

WANTED = Columns(("news", "headline"), ("date",), every_sheet=True)
STORY = ["A ferry sank with 17 aboard.", "Ferry Sinks With 17"]


def rows(path, content, note=str, **named):
    if isinstance(content, dict):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, table in content.items():
            sheet = book.create_sheet(title)
            sheet.sheet_state = "hidden" if title == "Old" else "visible"
            for row in table:
                sheet.append(row)
        book.save(path)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_rows(path, replace(WANTED, named=named), note))


def texts(found):
    return [[row.text("news"), row.text("headline")] for row in found]


@pytest.mark.parametrize(
    ("header", "candidates"),
    [
        ("Body,Title,Summary", ["Title", "Summary"]),
        ("Body,Hed,Summary", ["Hed", "Summary"]),
        ("Body,Display,Summary", ["Summary"]),
        ("Body,Headline,Web headline", ["Headline", "Web headline"]),
        ("Body,Title,SEO title", ["Title", "SEO title"]),
        ("Body,Headline,WebHeadline", ["Headline", "WebHeadline"]),
        ("Body,Headline,Revised web headline", ["Headline", "Revised web headline"]),
        ("Text,Story,Headline", ["Text", "Story"]),
        ("Article,Body,Headline", ["Article", "Body"]),
        ("news,headline,headline", ["headline", "headline (3)"]),
    ],
)
def test_a_column_is_never_guessed(tmp_path, header, candidates):
    with pytest.raises(ColumnError) as raised:
        rows(tmp_path / "a.csv", f"{header}\na,b,c\n")
    assert raised.value.parts["candidates"] == candidates and "--" not in str(raised.value)


@pytest.mark.parametrize(
    "header", ["news,headline,summary", "text,summary,cloze", "news,headline,masked headline"]
)
def test_a_plain_choice_needs_no_question(tmp_path, header):
    assert texts(rows(tmp_path / "a.csv", f"{header}\na,b,c\n")) == [["a", "b"]]


def test_each_named_column_of_headlines_makes_a_row(tmp_path):
    found = rows(tmp_path / "a.csv", "Body,Print,Web\na,b,c\nd,,e\n", headline=["print", "web"])
    assert texts(found) == [["a", "b"], ["a", "c"], ["d", "e"]]
    assert [row.place for row in found] == ["row 2, Print", "row 2, Web", "row 3, Web"]


def test_no_sheet_is_skipped_in_silence(tmp_path):
    good, notes = [["news", "headline"], STORY], []
    book = {"Mon": good, "Tue": [["Copy", "Top line"], STORY], "Rota": [["Ida", 3]], "Old": good, "New": []}
    first, unread, hidden = rows(tmp_path / "a.xlsx", book, notes.append)
    assert (first.fault, hidden.place, notes) == (None, "Old, row 2", ["the sheet 'Rota' is passed over"])
    assert (unread.place, unread.fault.sheet, unread.fault.columns) == (
        "Tue, row 2",
        "Tue",
        ["Copy", "Top line"],
    )


def test_notes_beside_and_below_a_table_spoil_no_row(tmp_path):
    table = [["news", "headline"], [*STORY, "ask Ida"], [None, None, None, "late"], [], ["Checked at nine"]]
    assert texts(rows(tmp_path / "a.xlsx", {"Mon": table})) == [STORY]
    assert texts(rows(tmp_path / "a.csv", f"news,headline\n{','.join(STORY)},ask Ida\n")) == [STORY]
    assert rows(tmp_path / "a.csv", "news,headline\nIt sank, she said.,17 Lost\n")[0].fault


def test_a_note_alone_in_a_named_column_is_no_failed_row(tmp_path):
    table, notes = [["news", "headline", "Notes"], STORY, [None, None, "ask Ida"]], []
    assert texts(rows(tmp_path / "a.xlsx", {"Mon": table}, notes.append)) == [STORY]
    assert notes == ["row 3 is taken for a note, and passed over"]


def test_a_line_break_in_a_cell_survives(tmp_path):
    (row,) = rows(
        tmp_path / "a.xlsx",
        {"Mon": [["news", "Head\nline"], ["It_x000D_\nsank.", "a"]]},
        headline="head line",
    )
    assert row.text("news") == "It\r\nsank."


@pytest.mark.parametrize(
    ("lines", "news"),
    [
        (
            'a\t"We sank, he said.\nb\tIt sank.\nc\tHe said: go."\n',
            ['"We sank, he said.', "It sank.", 'He said: go."'],
        ),
        ('a\t"Go," he said.\nb\t"He said ""go""."\n', ['"Go," he said.', 'He said "go".']),
        ('a\t"It sank.\n\tAll\tswam."\n', ["It sank.\n\tAll\tswam."]),
    ],
)
def test_quotation_marks_in_a_tsv_swallow_no_row(tmp_path, lines, news):
    assert [row.text("news") for row in rows(tmp_path / "a.tsv", f"headline\tnews\n{lines}")] == news


@pytest.mark.parametrize(("name", "encoding"), [("a.csv", "cp1252"), ("a.txt", "utf-16"), ("a.csv", "utf-8")])
def test_an_encoding_is_told_from_a_character_far_down_the_file(tmp_path, name, encoding):
    content = "news\theadline\r\n" + f"{'It sank. ' * 500}\tLost\r\n" * 70 + "It cost £4m.\tMayor’s “No”\r\n"
    assert texts(rows(tmp_path / name, content.encode(encoding)))[-1] == ["It cost £4m.", "Mayor’s “No”"]
    assert holds_rows(tmp_path / name, WANTED)


@pytest.mark.parametrize(
    "dates",
    [
        ["45355"],
        ["45355.75"],
        ["4-Mar-24"],
        ["1709553600"],
        ["3/4/24", "3/14/24"],
        ["04/03/2024 9:00", "14/03/2024"],
    ],
)
def test_dates_as_spreadsheets_save_them(tmp_path, dates):
    found = rows(tmp_path / "a.csv", "news,headline,date\n" + "".join(f"a,b,{day}\n" for day in dates))
    assert found[0].published() == date(2024, 3, 4)


def test_a_date_stays_ambiguous_where_its_column_shows_both_orders(tmp_path):
    found = rows(tmp_path / "a.csv", "news,headline,date\na,b,3/4/24\na,b,3/14/24\na,b,14/3/24\n")
    with pytest.raises(DateError, match="'3/4/24' could be day or month first"):
        found[0].published()


def test_a_long_id_keeps_its_digits_in_a_workbook(tmp_path):
    write_rows(tmp_path / "a.xlsx", lambda: [{"id": 9876543210987654321, "words": 12}])
    assert list(openpyxl.load_workbook(tmp_path / "a.xlsx").active.values)[1] == ("9876543210987654321", 12)
