"""`numhg check` in a publisher's workflow."""

import json
import shlex
from pathlib import Path

import openpyxl
import pytest
import yaml

from support import read_jsonl

BODY = "A gas blast at a bakery killed three people and injured 21 on Friday."


@pytest.fixture
def posts(tmp_path):
    (folder := tmp_path / "posts").mkdir()
    (folder / "right.md").write_text(f"# Bakery Blast Kills 3\n\n{BODY}")
    (folder / "wrong, 1.md").write_text(f"---\nlayout: post\ntitle: Bakery Blast Kills 30\n---\n{BODY}")
    (folder / "_index.md").write_text("---\ntitle: Local news\n---\n")
    return folder


def test_a_story_is_checked_against_its_own_headline(numhg, posts):
    assert numhg("check", "posts/right.md").status == 0
    done = numhg("check", "posts/wrong, 1.md")
    assert done.status == 1 and done.out.startswith("posts/wrong, 1.md:3: contradicted")
    assert numhg("check", "posts/wrong, 1.md", "--headline", "Bakery Blast Kills 3").status == 0


def test_a_folder_shows_only_its_findings_and_a_story_that_cannot_be_read_fails_alone(numhg, posts):
    (posts / "bare.txt").write_text(BODY)
    done = numhg("check", "posts")
    assert done.status == 1 and "wrong, 1.md:3" in done.out and "right.md" not in done.out
    assert "bare.txt: no headline was found" in done.err
    assert numhg("check", "posts/bare.txt").status == 2
    numhg("check", "posts", "-o", "out.jsonl")
    records = read_jsonl(posts.parent / "out.jsonl")
    assert [(Path(r["file"]).stem, r.get("ok")) for r in records] == [
        ("bare", None),
        ("right", True),
        ("wrong, 1", False),
    ]


def test_annotations_give_the_file_and_line_and_nothing_for_a_sound_story(numhg, posts):
    (line,) = numhg("check", "posts", "--format", "github").out.splitlines()
    assert line.startswith("::error file=posts/wrong%2C 1.md,line=3,title=Contradicted::30: the article has")
    assert line.endswith("%0ASuggestion: Bakery Blast Kills 3")
    sound = numhg("check", "posts/right.md", "posts/_index.md", "--format", "github")
    assert (sound.status, sound.out, sound.err) == (0, "", "")


def test_a_headline_stays_text_in_an_annotation(numhg, tmp_path):
    row = {"news": BODY, "headline": "Blast Kills\n30 %0A\n::stop-commands::x"}
    (tmp_path / "in.jsonl").write_text("\n" + json.dumps(row))
    lines = numhg("check", "in.jsonl", "--format", "github").out.splitlines()
    assert lines and all(line.startswith("::error file=in.jsonl,line=2,") for line in lines)
    assert "Headline: Blast Kills 30 %250A ::stop-commands::x" in lines[0]


def test_a_print_and_a_web_headline_are_both_checked(numhg, tmp_path):
    (tmp_path / "in.csv").write_text(f"Body,Print,Web\n{BODY},Blast Kills 3,Blast Kills 30\n")
    done = numhg("check", "in.csv", "--headline-column", "Print", "--headline-column", "Web")
    records = map(json.loads, done.out.splitlines())
    assert [(record["headline_column"], record["ok"]) for record in records] == [
        ("Print", True),
        ("Web", False),
    ]


def test_the_hooks_entry_fails_a_wrong_story(numhg, posts):
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    _, *arguments = shlex.split(hook["entry"])
    assert numhg(*arguments, "posts/right.md", "posts/wrong, 1.md").status == 1


def test_one_story_is_annotated_though_its_result_goes_to_a_file(numhg, tmp_path):
    (tmp_path / "one.md").write_text(f"# Blast Kills 30\n\n{BODY}")
    done = numhg("check", "one.md", "--format", "github", "-o", "out.jsonl")
    assert done.status == 1 and done.out.startswith("::error file=one.md,line=1,")


def test_two_headlines_of_a_json_row_are_marked_side_by_side(numhg, tmp_path):
    (tmp_path / "in.json").write_text(
        json.dumps([{"body": BODY, "a": "Blast Kills 3", "b": "Blast Kills 30"}])
    )
    numhg("check", "in.json", "--headline-column", "a", "--headline-column", "b", "-o", "out.xlsx")
    _, row = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert {"Supported", "Contradicted"} <= set(row)
