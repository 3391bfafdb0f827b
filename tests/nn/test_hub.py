import shutil

import pytest

from numhg.llm.language_model import LanguageModel
from numhg.llm.layout import Prompt
from numhg.nn.hub import is_cached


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
