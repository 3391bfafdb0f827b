import json

import pytest

from support import read_jsonl, write_jsonl
from support.news import CRASH, FUND, made_up

REPRINT = FUND | {"news": FUND["news"].replace("Mar 3", "Mar 4") + " More soon."}


def test_dedupe_drops_reprints_and_unsound_rows_but_not_a_second_blank(numhg, tmp_path):
    second_blank = FUND | {"masked headline": "____ Rescued", "calculation": "Trans(five)", "ans": "5"}
    write_jsonl(tmp_path / "in.jsonl", [CRASH | {"ans": "14"}, FUND, REPRINT, second_blank, CRASH])
    done = numhg("data", "dedupe", "in.jsonl", "-o", "out.jsonl")
    assert read_jsonl(tmp_path / "out.jsonl") == [FUND, second_blank, CRASH]
    assert "line 1: wrong answer" in done.out and "line 3: duplicate: of line 2" in done.out


@pytest.mark.parametrize("task", ["fill", "headline"])
def test_rebalance_sets_the_copy_share(numhg, tmp_path, task):
    write_jsonl(tmp_path / "in.jsonl", made_up(90))
    numhg("data", "rebalance", "in.jsonl", "-o", "out.jsonl", "--copy-share", 0.75, "--task", task)
    kinds = [row["calculation"].startswith("Copy") for row in read_jsonl(tmp_path / "out.jsonl")]
    assert (len(kinds), sum(kinds)) == (40, 30)


def test_rebalance_says_how_many_rows_there_can_be(numhg, tmp_path):
    done = numhg(
        "data", "rebalance", write_jsonl(tmp_path / "in.jsonl", made_up(90)), "-o", "o.jsonl", "--rows", 80
    )
    assert done.status == 2 and "at most 60 rows" in done.err


def test_a_split_is_seeded_whole_and_keeps_a_story_on_one_side(numhg, tmp_path):
    rows = [row | {"id": i} for i, row in enumerate([FUND, *made_up(18), REPRINT])]
    write_jsonl(tmp_path / "in.jsonl", rows)

    def parts(folder, seed):
        numhg("data", "split", "in.jsonl", "-o", folder, "--validation", 0.3, "--test", 6, "--seed", seed)
        return [
            [row["id"] for row in json.loads(path.read_text())]
            for path in sorted((tmp_path / folder).iterdir())
        ]

    splits = [parts(str(seed), seed) for seed in range(6)]
    for split in splits:
        assert sorted(i for part in split for i in part) == list(range(20)) and len(split) == 3
        assert all((0 in part) == (19 in part) for part in split)
    assert parts("again", 0) == splits[0] != splits[1]
    assert "already holds" in numhg("data", "split", "in.jsonl", "-o", "again").err
