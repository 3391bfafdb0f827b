import pytest

from numhg import InputError
from numhg.io.columns import Columns
from numhg.jobs.batch import Batch, in_chunks, journalled, stream
from support import write_jsonl


class Shouter:
    def __init__(self, stop_at=None, **settings):
        self.seen, self.stop_at = [], stop_at
        self.job = Batch(Columns(("news",)), ("ans",), settings, in_chunks(self.do, 2))

    def do(self, rows):
        texts = [row.text("news") for row in rows]
        if self.stop_at in texts:
            raise KeyboardInterrupt
        self.seen += texts
        return [{"ans": text.upper()} if text else {"error": "empty"} for text in texts]

    def run(self, source):
        with journalled(self.job, source, source.with_name("out.jsonl"), lambda *_: None) as results:
            return [self.job.record(*pair) for pair in results()]


@pytest.fixture
def source(tmp_path):
    return write_jsonl(tmp_path / "in.jsonl", [{"news": text} for text in ["a", "", "c", "d", "e", "f"]])


@pytest.fixture
def killed(source):
    with pytest.raises(KeyboardInterrupt):
        Shouter(stop_at="e").run(source)
    return source


def test_a_rerun_does_only_the_unfinished_and_failed_rows(killed):
    with killed.with_name(".out.jsonl.journal").open("ab") as journal:
        journal.write(b'["half a li')
    second = Shouter()
    assert [record.get("ans") for record in second.run(killed)] == ["A", None, "C", "D", "E", "F"]
    assert second.seen == ["", "e", "f"]
    assert [path.name for path in killed.parent.iterdir()] == ["in.jsonl"]


def test_results_under_other_settings_are_not_reused(killed):
    second = Shouter(model="another")
    second.run(killed)
    assert len(second.seen) == 6


def test_an_edited_row_is_done_again(killed):
    second = Shouter()
    records = second.run(write_jsonl(killed, [{"news": "z"}, {"news": "a"}]))
    assert ([record["ans"] for record in records], second.seen) == (["Z", "A"], ["z"])


def test_columns_are_carried_and_none_is_overwritten(tmp_path):
    source = write_jsonl(tmp_path / "in.jsonl", [{"id": 7, "news": "a", "ans": "old", "input_ans": "older"}])
    assert Shouter().run(source) == [
        {"id": 7, "news": "a", "input_input_ans": "old", "input_ans": "older", "ans": "A"}
    ]


def test_results_that_come_out_of_order_are_put_back(source):
    job = Batch(Columns(("news",)), (), {}, lambda rows: ((row, {}) for row in reversed(list(rows))))
    assert [row.text("news") for row, _ in stream(job, source)] == ["a", "", "c", "d", "e", "f"]


def test_two_runs_cannot_share_an_output(source):
    first = journalled(Shouter().job, source, source.with_name("out.jsonl"), lambda *_: None)
    with first, pytest.raises(InputError, match="another run"):
        Shouter().run(source)
