import hashlib
import shutil

import pytest

from numhg import NumhgError
from numhg.llm.language_model import LanguageModel
from numhg.llm.layout import Prompt
from numhg.nn.hub import base_folder, is_cached
from support.http import QuietHandler, serving


@pytest.fixture
def snapshot(tiny_model, tmp_path, monkeypatch):
    """A model in a hub cache of the test's own."""
    repository, commit = tmp_path / "models--made--up", "a" * 40
    shutil.copytree(tiny_model("T5"), repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(commit)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    return repository / "snapshots" / commit


def test_a_cached_model_costs_no_request(snapshot, monkeypatch):
    asked = []

    def refuse(*address, **_):
        asked.append(address)
        raise RuntimeError("this test has no network")

    monkeypatch.setattr("socket.getaddrinfo", refuse)
    model = LanguageModel("made/up", "fill")
    model.sample([Prompt("Fill it.", "It cost $5.", "Fill in the blank: $____")], 1, [("Answer: 5",)])
    assert model.usage.reply_tokens and not asked


def test_a_download_that_was_cut_short_is_not_taken_for_cached(snapshot):
    assert is_cached("made/up", "main")
    (snapshot / "model.safetensors").rename(snapshot / "one")
    (snapshot / "model.safetensors.index.json").write_text('{"weight_map": {"a": "one", "b": "two"}}')
    assert not is_cached("made/up", "main")


def test_weights_that_were_cut_short_go_on_from_there_and_say_their_size(tmp_path, monkeypatch, caplog):
    weights, ranges = bytes(range(250)) * 12_000, []

    class Hub(QuietHandler):
        def do_GET(self):
            whole = weights if self.path.endswith(".safetensors") else b"{}"
            body = whole[int((self.headers["Range"] or "bytes=0-")[6:-1]) :]
            headers = {"Content-Length": len(body), "X-Repo-Commit": "a" * 40}
            headers["ETag"] = hashlib.sha256(whole).hexdigest()
            if self.command == "GET" and whole is weights:
                ranges.append(self.headers["Range"])
                body = body[:2_000_000]
            self.send(206 if self.headers["Range"] else 200, body * (self.command == "GET"), headers)

        do_HEAD = do_GET

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr("numhg.io.download.log.handlers", [caplog.handler])
    with serving(Hub) as url:
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", url)
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)
        with pytest.raises(NumhgError, match="Run it again"):
            base_folder("made/up", "main")
        assert (base_folder("made/up", "main") / "model.safetensors").read_bytes() == weights
    assert ranges == [None, "bytes=2000000-"] and "downloading made/up: 2 of 3 MB" in caplog.text
