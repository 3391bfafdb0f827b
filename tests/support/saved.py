"""One story, saved in the ways that people save them."""

import html
import io
import json
import textwrap

import docx


def wrapped(paragraphs, width, line_end="\n", prefix=""):
    blocks = (textwrap.wrap(text, width, break_long_words=False) for text in paragraphs)
    return f"{line_end}{prefix}{line_end}".join(line_end.join(prefix + s for s in block) for block in blocks)


def word_file(build):
    document, file = docx.Document(), io.BytesIO()
    build(document)
    document.save(file)
    return file.getvalue()


def as_text(headline, paragraphs):
    return "\n\n".join(filter(None, [headline, *paragraphs]))


def as_release(headline, paragraphs):
    return as_text(f"FOR IMMEDIATE RELEASE\nContact: Ida Brume, 555-0142\n\n{headline}", paragraphs)


def as_markdown(headline, paragraphs):
    return as_text(headline and f"## {headline}", paragraphs)


def as_yaml(headline, paragraphs):
    return as_text(f"---\ntitle: {json.dumps(headline)}\nweight: 12\n---", paragraphs)


def as_toml(headline, paragraphs):
    return as_text(f"+++\ntitle = {json.dumps(headline)}\n+++", paragraphs)


def as_page(headline, paragraphs):
    body = "".join(f"<p>{html.escape(text)}</p>\n" for text in paragraphs)
    return f"<nav>Top 10</nav>\n<article><h1>{html.escape(headline)}</h1>\n{body}</article>"


def as_word(headline, paragraphs):
    def build(document):
        document.add_heading(headline)
        for text in paragraphs:
            document.add_paragraph(text)

    return word_file(build)


FORMATS = [
    ("a.txt", as_text),
    ("a.txt", as_release),
    ("a.md", as_markdown),
    ("a.md", as_yaml),
    ("a.md", as_toml),
    ("a.txt", as_yaml),
    ("a.html", as_page),
    ("a.txt", as_page),
    ("a.docx", as_word),
]
