import functools
import sys
from dataclasses import dataclass

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=5000, max_examples=200, database=None)
settings.load_profile("seeded")


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def numhg(capsys, monkeypatch, tmp_path):
    """Runs the command in this process, from a folder of its own."""
    from numhg.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["numhg", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def tiny_roberta(tmp_path_factory):
    from support import tiny

    return tiny.roberta(tmp_path_factory.mktemp("roberta"))


@pytest.fixture(scope="session")
def tiny_deberta(tmp_path_factory):
    from support import tiny

    return tiny.deberta(tmp_path_factory.mktemp("deberta"))


@pytest.fixture
def believing(monkeypatch):
    """A stand-in for the verifier, which believes all. Its `doubts` give other beliefs for some words."""
    from numhg.verdicts.belief import Belief

    class StandIn:
        doubts, read = {}, []

        def believe(self, article, sentence, traced, wide=False):
            self.read.append(sentence)
            odds, *rest = next((belief for words, belief in self.doubts.items() if words in sentence), [4])
            return Belief(odds, article.sentences[0], *rest)

        def strangers(self, article, sentence):
            return [name for name in ("Oracle",) if name in sentence and name not in article.text]

    monkeypatch.setattr("numhg.verifier.VERIFIER.load", lambda _: StandIn())
    return StandIn


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    from support import tiny

    return tiny.flan_t5(tmp_path_factory.mktemp("t5"))


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """Gives the folder of a tiny language model; each kind is made once."""
    from support import tiny

    @functools.cache
    def made(*arguments, **options):
        return tiny.language_model(tmp_path_factory.mktemp("model"), *arguments, **options)

    return made


@pytest.fixture
def server(monkeypatch):
    """A scripted OpenAI-compatible server. No real key is in reach."""
    from support.chat import chat_server

    for name in ("OPENAI_API_KEY", "NUMHG_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    with chat_server() as running:
        yield running
