import csv
import json

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from numhg import InputError
from numhg.io.columns import Columns
from numhg.io.output import write_rows
from numhg.io.tables import count_rows, read_rows

WANTED = Columns(("news", "masked headline"), (), {"news": None})
ROWS = [['"Gone," he said; 12 died.\nMore soon.', "Fire Kills ____"], ["Café lost €5.", "€____ Lost"]]


def read(path, columns=WANTED):
    return [[row.text("news"), row.text("masked headline")] for row in read_rows(path, columns)]


def save(path, table, encoding="utf-8", **dialect):
    objects = [dict(zip(table[0], row, strict=False)) for row in table[1:]]
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in table:
            book.active.append(row)
        book.save(path)
    elif path.suffix == ".parquet":
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(objects), path)
    elif "json" in path.suffix:
        lines = "\r\n\r\n".join(map(json.dumps, objects))
        path.write_text(json.dumps(objects) if path.suffix == ".json" else lines, encoding)
    else:
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file, **{"delimiter": "\t" if path.suffix == ".tsv" else ","} | dialect).writerows(
                table
            )
    return path


@pytest.mark.parametrize("suffix", [".json", ".jsonl", ".csv", ".tsv", ".xlsx", ".parquet"])
@pytest.mark.parametrize(
    "header", [["news", "masked headline"], ["TEXT", "Cloze"], [" Article", "Masked_Headline"]]
)
def test_every_format_and_usual_name(tmp_path, suffix, header):
    assert read(save(tmp_path / f"in{suffix}", [header, *ROWS], "utf-8-sig")) == ROWS


@pytest.mark.parametrize("name", ["in.csv", "in.xlsx"])
def test_semicolons_a_title_and_empty_rows(tmp_path, name):
    table = [["Desk export, March"], [], ["news", "cloze"], ROWS[0], ["", ""], ROWS[1]]
    assert read(save(tmp_path / name, table, delimiter=";")) == ROWS


def test_unquoted_tabs_keep_their_quotation_marks(tmp_path):
    path = tmp_path / "in.tsv"
    path.write_text('news\tcloze\n"Gone," he said of 12.\t____ Gone\n')
    assert read(path) == [['"Gone," he said of 12.', "____ Gone"]]


def test_a_column_can_be_named(tmp_path):
    path = save(tmp_path / "in.csv", [["story", "cloze"], *ROWS])
    assert read(path, Columns(WANTED.needed, (), {"news": "Story"})) == ROWS


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("in.csv", b"story,cloze\na,b\n", "no 'news' column .*'story'"),
        ("in.csv", b"text,article,cloze\na,b,c\n", "could each be"),
        ("in.csv", b'news,cloze\na,b\n"c,d\n', "row 3: a quotation mark"),
        ("in.csv", b"news,cloze\n\0\0,b\n", "not text"),
        ("in.csv", b"news,cloze\n", "no rows"),
        ("in.json", b'[{"news": ', "line 1: not valid JSON"),
        ("in.jsonl", b'{"story": "a"}\n', "line 1: no 'news' column"),
        ("in.xlsx", b"PK", "not a readable .xlsx"),
        ("in.parquet", b"PAR1", "not a readable Parquet"),
        ("in.pdf", b"", "not a kind of file"),
    ],
)
def test_a_broken_file_is_named_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        count_rows(tmp_path / name, WANTED)


def test_one_broken_line_spoils_only_its_row(tmp_path):
    path = tmp_path / "in.jsonl"
    path.write_text('{"news": \n[1]\n{"news": "a", "cloze": "b"}\n')
    assert [bool(row.fault) for row in read_rows(path, WANTED)] == [True, True, False]


def test_a_formula_stays_text_in_a_spreadsheet(tmp_path):
    for name in ("out.csv", "out.xlsx"):
        write_rows(tmp_path / name, lambda: [{"headline": "=1+1", "ans": "-5"}])
    assert (tmp_path / "out.csv").read_text("utf-8-sig").split()[1] == "'=1+1,-5"
    cell = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_a_text_file_has_one_line_for_each_row(tmp_path):
    write_rows(tmp_path / "out.txt", lambda: [{"ans": "1\n2"}, {"error": "bad"}, {"ans": "3"}], "ans")
    assert (tmp_path / "out.txt").read_text() == "1 2\n\n3\n"


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def records():
        yield {"ans": "1"}
        raise KeyboardInterrupt

    (path := tmp_path / "out.jsonl").write_text("good")
    with pytest.raises(KeyboardInterrupt):
        write_rows(path, records)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.jsonl", "good")]
