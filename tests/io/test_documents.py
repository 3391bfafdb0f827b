import docx
import pytest

from numhg import InputError
from numhg.io.documents import read_document
from support.news import CRASH


def test_text_keeps_its_line_ends_and_loses_its_byte_order_mark(tmp_path):
    (path := tmp_path / "a.txt").write_bytes("One.\r\nTwo.".encode("utf-8-sig"))
    assert read_document(path) == "One.\r\nTwo."


def test_a_page_gives_its_article_without_its_headline_or_furniture(tmp_path):
    (path := tmp_path / "a.html").write_text(
        "<html><body><nav>Top 10</nav><script>var n = 77</script>"
        f"<article><h1>Crash Kills 99</h1><p>{CRASH['news']}</p></article></body></html>"
    )
    assert read_document(path) == CRASH["news"]


def test_a_word_file_gives_its_paragraphs_and_tables(tmp_path):
    document = docx.Document()
    document.add_heading("Toll Is 99", 0)
    document.add_paragraph("The toll rose.")
    dead, count = document.add_table(1, 2).rows[0].cells
    dead.text, count.text = "Dead", "12"
    document.save(tmp_path / "a.docx")
    assert read_document(tmp_path / "a.docx") == "The toll rose.\nDead\t12"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", b"no", "not a readable"),
        ("a.txt", "12".encode("utf-16"), "UTF-8"),
        ("a.pdf", b"%PDF", "save"),
    ],
)
def test_what_cannot_be_read_says_why(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_document(tmp_path / name)


def test_a_docx_is_read_with_its_tracked_changes_accepted(tmp_path):
    document, space = (
        docx.Document(),
        'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"',
    )
    changed = (
        f"<w:sdt {space}><w:sdtContent><w:p><w:r><w:t>$1</w:t></w:r>"
        "<w:del><w:r><w:delText>7</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>8</w:t></w:r></w:ins><w:r><w:t>4,000</w:t></w:r></w:p></w:sdtContent></w:sdt>"
    )
    document.element.body.insert(0, docx.oxml.parse_xml(changed))
    document.add_paragraph("It had 40").add_run("2").font.superscript = True
    merged, beside, _ = document.add_table(1, 3).rows[0].cells
    merged.merge(beside).text = "9 dead"
    document.save(tmp_path / "a.docx")
    assert read_document(tmp_path / "a.docx").split() == ["$184,000", "It", "had", "40²", "9", "dead"]


def test_a_footnote_mark_does_not_join_a_number(tmp_path):
    text = 'The fire, on the 21<sup>st</sup>, killed 12<sup><a href="#n">3</a></sup> people.'
    (tmp_path / "a.html").write_text(f"<html><body><article><p>{text}</p></article></body></html>")
    assert read_document(tmp_path / "a.html") == "The fire, on the 21st, killed 12³ people."
