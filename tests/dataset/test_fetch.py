from types import SimpleNamespace

import pytest

from numhg import NumhgError
from numhg.dataset.fetch import fetch
from support.http import QuietHandler, serving

CONTENT = b"hello world\n"
FILES = {"NumHG/a.json": "3b18e512dba79e4c8300dd08aeb37f8e728b8dad"}  # from `git hash-object`


@pytest.fixture
def mirror():
    state = SimpleNamespace(content=CONTENT, cut=None, ranges=True, asked=[])

    class Handler(QuietHandler):
        def do_GET(self):
            state.asked.append(wanted := self.headers["Range"])
            start = int(wanted[6:-1]) if wanted and state.ranges else 0
            body = state.content[start:]
            self.send(206 if start else 200, body[: state.cut], {"Content-Length": len(body)})

    with serving(Handler) as state.url:
        yield state


def test_a_file_is_downloaded_once(mirror, tmp_path):
    for _ in range(2):
        assert [path.read_bytes() for path in fetch(tmp_path, FILES, mirror.url)] == [CONTENT]
    assert len(mirror.asked) == 1


@pytest.mark.parametrize("ranges", [True, False])
def test_a_cut_download_goes_on(mirror, tmp_path, ranges):
    mirror.cut, mirror.ranges = 5, ranges
    with pytest.raises(NumhgError, match="Run it again"):
        fetch(tmp_path, FILES, mirror.url)
    assert not (tmp_path / "a.json").exists()
    mirror.cut = None
    assert fetch(tmp_path, FILES, mirror.url)[0].read_bytes() == CONTENT
    assert mirror.asked == [None, "bytes=5-"]


def test_other_content_is_discarded(mirror, tmp_path):
    mirror.content = b"something else"
    with pytest.raises(NumhgError, match="discarded"):
        fetch(tmp_path, FILES, mirror.url)
    assert not list(tmp_path.glob("a.json*"))


def test_a_changed_file_is_not_overwritten(mirror, tmp_path):
    (tmp_path / "a.json").write_text("my edits")
    with pytest.raises(NumhgError, match="not the published file"):
        fetch(tmp_path, FILES, mirror.url)
    assert (tmp_path / "a.json").read_text() == "my edits"
