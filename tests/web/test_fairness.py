"""One client cannot hold up the others. No headline here needs a model."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from numhg.jobs.check import Checker
from numhg.jobs.results import Check
from support.site import running

LIGHT = {"news": "It rained.", "headline": "Rain Falls"}
TABLE = {"news": "Votes came in.\n" + "Ansel: 120 votes\n" * 250, "headline": "Held"}


@pytest.mark.parametrize(
    ("route", "body"), [("check", TABLE), ("check/batch", {"rows": [LIGHT | {"headline": "Held"}] * 20})]
)
def test_a_check_is_answered_while_a_heavy_request_or_a_batch_is_in_hand(monkeypatch, route, body):
    begun, release = threading.Event(), threading.Event()

    def solve(_, requests):
        if requests[0].headline == "Held":
            begun.set()
            release.wait(60)
        return [Check(True, None, ())] * len(requests)

    monkeypatch.setattr(Checker, "_solve", solve)
    with running() as site, ThreadPoolExecutor() as clients:
        heavy = clients.submit(site.post, f"/api/{route}", json=body)
        try:
            assert begun.wait(30) and site.post("/api/check", json=LIGHT, timeout=30).json()["ok"]
            assert not heavy.done()
        finally:
            release.set()


def test_an_upload_that_stalls_gives_up_its_place(monkeypatch):
    monkeypatch.setattr("numhg.web.api.MAX_UPLOADS", 1)
    with running() as site, socket.create_connection(("127.0.0.1", site.base_url.port), 30) as stalled:
        with monkeypatch.context() as patch:
            patch.setattr("numhg.web.guard.STALLED_SECONDS", 0.5)
            stalled.sendall(
                b"POST /api/article?name=a.txt HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\nIt"
            )
            assert stalled.makefile("rb").read().startswith(b"HTTP/1.1 408")
        assert site.post("/api/article?name=a.txt", content=b"It rained.").status_code == 200
