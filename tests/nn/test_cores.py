import itertools
import threading

import pytest

from numhg.nn.cores import _quota, cores, in_parallel, threads


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr("numhg.nn.cores.cores", lambda: 2)


def test_rows_run_side_by_side_on_a_thread_each_and_come_back_in_order():
    second_done = threading.Event()

    def do(rows):
        assert rows != [0] or second_done.wait(30)
        second_done.set()
        return [(rows[0], threads())]

    assert list(in_parallel(do, range(40), 1)) == [(i, 1) for i in range(40)]


def test_a_lone_row_takes_every_core_and_a_few_are_shared_evenly():
    assert list(in_parallel(lambda _: [threads()], ["row"], 1)) == [2]
    assert list(in_parallel(lambda rows: [len(rows)], range(10), 8)) == [5, 5]


def test_endless_rows_are_read_only_a_little_ahead_and_an_error_is_raised_in_its_turn():
    rows = itertools.count()
    results = in_parallel(lambda some: [1 / (some[0] - 3)], rows, 1)
    assert len(list(itertools.islice(results, 3))) == 3
    with pytest.raises(ZeroDivisionError):
        next(results)
    assert next(rows) < 30


@pytest.mark.parametrize(("limit", "expected"), [("150000 100000", 2), ("max 100000", 8)])
def test_a_containers_quota_limits_the_cores(limit, expected, tmp_path, monkeypatch):
    (tmp_path / "cpu.max").write_text(limit)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr("numhg.nn.cores._QUOTA", tmp_path / "cpu.max")
    monkeypatch.setattr("numhg.nn.cores._quota", _quota.__wrapped__)
    assert cores() == expected
