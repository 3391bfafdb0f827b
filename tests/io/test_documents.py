import io
import zipfile
from datetime import date

import docx
import pytest

from numhg import InputError
from numhg.io.documents import documents_in, read_document
from numhg.quantities.prose import prose_of
from support.saved import word_file

BODY = "A ferry sank on Friday, killing 17 people. Another 40 swam ashore."
MORE = "The harbor master said that the crew had radioed for help, and that boats were sent out at once."
W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


@pytest.fixture
def read(tmp_path):
    def saved(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_document(tmp_path / name)

    return saved


def evidence(document):
    return prose_of(document.body).text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["It cost £4m.\r\nThe mayor’s “no”.", "€5 – café", "It is 5°C, or ½ that."])
def test_text_keeps_its_line_ends_in_any_encoding(read, text, encoding):
    assert read("a.txt", text.encode(encoding)).body == text


@pytest.mark.parametrize(
    ("name", "opening", "line"),
    [
        ("a.md", "---\ndate: 2024-03-03T09:00:00Z\ntitle: 'Ferry: 19 lost'\n---\n# Ferry: 19 lost\n", 3),
        ("a.md", "---\r\nTitle: Ferry: 19 lost\r\ndate: 2024-03-03\r\n---\r\n", 2),
        ("a.md", "---\rtitle: 'Ferry: 19 lost'\rdate: 2024-03-03\r---\r", 2),
        ("a.txt", "+++\ndate = 2024-03-03\n\ntitle = 'Ferry: 19 lost'\n+++\n", 4),
        ("a.md", "---\npub_date: March 3, 2024\n---\n\n### Ferry: *19* lost\n", 5),
        ("a.html", "<meta name=date content=2024-03-03><title>Ferry: 19 lost | Post</title><body>\n"
         "<h1>Post</h1>\n<h2>Ferry: 19 lost</h2><p>", 3),
    ],
)  # fmt: skip
def test_a_document_gives_its_headline_with_its_line_and_its_date(read, name, opening, line):
    story = read(name, opening + BODY)
    assert (story.headline, story.line, story.date) == ("Ferry: 19 lost", line, date(2024, 3, 3))
    assert evidence(story) == BODY


@pytest.mark.parametrize(
    "other",
    [
        "<script>var n = 31</script><nav>Top 31</nav><footer>31 Quay St</footer>",
        "<p><s>It was 31.</s><strike>31</strike><del>31</del><!-- 31 --></p>",
        "<p hidden>It was 31.</p><p style='visibility: hidden'>It was 31.</p><p class='sr-only'>31</p>",
        "<style>body .was { text-decoration: line-through }</style><p class='was'>It was 31.</p>",
        "<h2>31 were lost.</h2><div class='story-subtitle'>It was 31.</div>",
        "<aside><p>A storm killed 31.</p></aside><div class='relatedBox'><p>A storm killed 31.</p></div>",
        "<p><b>Read more:</b> <a href=/b>A storm killed 31.</a></p>",
        "<h3>Related</h3><ul><li><a href=/b>Storm kills 31 in Ansel</a> A storm killed 31.</li></ul>",
        "<div><h4><a href=/b>Storm hits the coast</a></h4><p>A storm killed 31.</p></div>",
        "<p style='position: absolute; left: -9999px'>It was 31.</p>",
        "<p><a href=/b>A storm has killed 31.</a></p>",
        "<h3>Elsewhere</h3><div><a href=/b>Storm</a><p>A storm killed 31.</p></div>",
        "<h3>More from the Post</h3><ul><li><a href=/b>Storm</a>: it killed 31.</li></ul>",
        "<article><a href=/b><h2>Storm hits</h2><p>A storm killed 31.</p></a></article>",
    ],
)
@pytest.mark.parametrize("box", ["article", "div"])
def test_a_page_gives_its_story_and_nothing_else(read, other, box):
    story = read("a.html", f"<body><{box}><h1>Ferry Kills 19</h1><p>{BODY}</p>{other}<p>{MORE}</p></{box}>")
    assert (story.headline, evidence(story)) == ("Ferry Kills 19", f"{BODY}\n{MORE}")


@pytest.mark.parametrize(
    "page",
    [
        "<h1>The Ansel Post</h1><h3>Ferry Kills 19</h3>{}",
        "<h1><a href='/'>Life on Gull Island</a></h1><main><h2>Ferry Kills 19</h2>{}</main>",
        "<h1>Ferry Kills 19</h1><div style='font-size: 0'><div style='font-size: 14px'>{}</div></div>",
        "<h1>Ferry Kills 19</h1><div class='hidden sm:block'>{}</div>",
        "<h1>Ferry Kills 19</h1><div class='post tag-trending comments-open'>{}</div>",
    ],
)
def test_a_sites_name_is_no_headline_and_its_layout_hides_no_story(read, page):
    story = read("a.html", page.format(BODY))
    assert (story.headline, evidence(story)) == ("Ferry Kills 19", BODY)


def test_a_wrapped_number_in_markdown_is_no_lists_marker(read):
    assert (
        evidence(read("a.md", "The toll rose to\n\n17. It may rise.")) == "The toll rose to 17. It may rise."
    )
    assert "2" not in evidence(read("a.md", "Two things sank.\n\n1. A ferry\n2. A tug"))


def test_a_docx_headline_may_be_marked_by_its_size_alone(read):
    def build(document):
        document.add_paragraph().add_run("A ferry has sunk and 19 are dead").font.size = docx.shared.Pt(22)
        document.add_paragraph(BODY)

    story = read("a.docx", word_file(build))
    assert (story.headline, evidence(story)) == ("A ferry has sunk and 19 are dead", BODY)


def test_a_busy_page_that_marks_no_article_gives_its_main_text_and_no_warning(read, recwarn):
    menu = "".join(f"<li><a href=/{i}>Page {i}</a></li>" for i in range(31))
    text = f"<p>{BODY}</p><p>{MORE}</p><p>{MORE.replace('harbor master', 'mayor')}</p>"
    story = read("a.html", f"<body><ul>{menu}</ul><div><h1>Ferry Kills 19</h1>{text}</div></body>")
    assert evidence(story).startswith(f"{BODY}\n{MORE}") and "Page" not in story.body
    assert story.headline == "Ferry Kills 19" and not recwarn.list


def test_a_link_in_a_sentence_is_evidence_and_a_footnote_mark_joins_no_number(read):
    text = '<a href=/b>A fire on the 21<sup>st</sup></a> killed 12<sup><a href="#n">3</a></sup> people.'
    assert read("a.html", f"<p>{text}</p>").body == "A fire on the 21st killed 12³ people."


def test_markdown_loses_what_is_struck_out_or_linked_alone(read):
    text = f"# Ferry\n\n{BODY} ~~It was 31.~~\n\n- [Storm kills 31 in Ansel](/b)\n\n<!-- 31 -->\n{MORE}"
    assert evidence(read("a.md", text)) == f"{BODY}\n{MORE}"


def test_a_table_takes_its_scale_from_a_heading_in_every_format(read):
    def build(document):
        document.add_heading("Results", 0)
        document.add_heading("In $ millions", 2)
        for row, texts in zip(document.add_table(2, 2).rows, [("", "2024"), ("Sales", "80")], strict=True):
            row.cells[0].text, row.cells[1].text = texts

    page = "<table><caption>In $ millions</caption><tr><td><td>2024<tr><td>Sales<td><p>80</table>"
    markdown = "# Results\n\n## In $ millions\n\n| | 2024 |\n|-|-|\n| Sales | 80 |"
    for name, content in (("a.docx", word_file(build)), ("a.html", page), ("a.md", markdown)):
        assert evidence(read(name, content)).endswith("Sales: $80 million in 2024.")


@pytest.mark.parametrize("style", ["Title", "Heading 3", None])
def test_a_releases_title_is_found_under_its_labels(read, style):
    def build(document):
        document.add_paragraph().add_run("FOR IMMEDIATE RELEASE").bold = True
        document.add_paragraph("Contact: Ida Brume, 555-0119")
        document.add_paragraph(style=style).add_run("The ferry was carrying 19").bold = True
        document.add_paragraph("All 19 were crew.", "Subtitle")
        document.add_paragraph(BODY)

    story = read("a.docx", word_file(build))
    assert (story.headline, evidence(story)) == ("The ferry was carrying 19", BODY)


def test_a_docx_is_read_with_its_changes_accepted_and_without_what_is_struck_or_hidden(read):
    def build(document):
        changed = (
            f"<w:sdt {W}><w:sdtContent><w:p><w:r><w:t>$1</w:t></w:r>"
            "<w:del><w:r><w:delText>7</w:delText></w:r></w:del>"
            "<w:ins><w:r><w:t>8</w:t></w:r></w:ins><w:r><w:t>4,000</w:t></w:r></w:p></w:sdtContent></w:sdt>"
        )
        document.element.body.insert(0, docx.oxml.parse_xml(changed))
        paragraph = document.add_paragraph("It had ")
        for setting in ("strike", "double_strike", "hidden"):
            setattr(paragraph.add_run("9").font, setting, True)
        document.styles.add_style("Cut", docx.enum.style.WD_STYLE_TYPE.CHARACTER).font.strike = True
        paragraph.add_run("9", "Cut")
        paragraph.add_run("40").font.strike = False
        paragraph.add_run("2").font.superscript = True
        merged, beside, _ = document.add_table(1, 3).rows[0].cells
        merged.merge(beside).text = "9 dead"

    assert read("a.docx", word_file(build)).body.split() == ["$184,000", "It", "had", "40²", "9", "dead"]


def packed(size):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * size)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", b"no", "not a readable"),
        ("a.docx", packed(21_000_000), "unpacked, it is 21 MB"),
        ("a.txt", b"\x89PNG\0\0", "not text"),
        ("a.pdf", b"%PDF", "save"),
        ("a.html", b"<p>It sank.</p>" * 14_000, "the limit is 100,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_says_why(read, name, content, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read(name, content)


def test_a_folder_gives_its_stories_in_order(tmp_path):
    for name in ("b.md", "a/c.HTML", "a/~$d.docx", ".git/e.md", "node_modules/f.md", "g.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert [path.name for path in documents_in(tmp_path)] == ["b.md", "c.HTML"]


def test_a_wrapped_line_about_imports_is_prose_and_an_mdx_import_is_not(read):
    text = f'import Chart from "./chart"\n\nThe islands still\nimport 40% of their gas from Norway. {MORE}'
    assert evidence(read("a.md", text)).startswith("The islands still import 40% of their gas from Norway.")


def test_a_furnitures_name_takes_no_words_out_of_a_sentence(read):
    page = (
        f'<h1>Ferry Firm Slides</h1><p>{BODY} Its shares fell <span class="ticker">12%</span> on Monday. '
        f'<span class="promo">Save 30% now.</span></p><p class="popular-vote">Its chair won 52%.</p>'
        f'<p>{MORE}</p><div class="most-popular"><p>Fares fall 30% at last.</p></div>'
    )
    found = evidence(read("a.html", page))
    assert "fell 12% on Monday" in found and "won 52%" in found and "30%" not in found


@pytest.mark.parametrize(
    ("markup", "kept"),
    [
        ('It sails past <a class="related-link">63 farms</a> to the north.', True),
        ('Its fares rose <span class="trending-up">63%</span>.', True),
        ('<span class="related-topic">63 ports</span> are on its route.', True),
        ('It sails daily. Related: <a class="related-link">63 ports to see</a>', False),
        ('It sails daily. <span class="promo">63% off</span> Its fares are low.', False),
    ],
)
def test_furniture_in_a_paragraph_stays_only_as_part_of_a_sentence(read, markup, kept):
    page = f"<h1>Ferry Firm Slides</h1><p>{BODY}</p><p>{markup}</p><p>{MORE}</p>"
    assert ("63" in evidence(read("a.html", page))) is kept
