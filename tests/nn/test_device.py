import pytest
import torch
import typer

from numhg.cli import app
from numhg.nn.device import VARIABLE, choose_device, device


@pytest.fixture(autouse=True)
def no_choice(monkeypatch):
    monkeypatch.setenv(VARIABLE, "auto")


def test_a_named_device_overrules_a_gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert device() == "cuda"
    choose_device("cpu")
    assert device() == "cpu"


@pytest.mark.parametrize(("name", "cause"), [("cuda:99", "no device cuda:99"), ("tpu", "must be auto, cpu")])
def test_a_device_that_cannot_be_used_is_refused(numhg, name, cause):
    done = numhg("fill", "in.jsonl", "--device", name)
    assert done.status == 2 and cause in done.err


def test_every_command_that_runs_a_model_takes_the_device():
    commands = typer.main.get_command(app).commands
    taking = {name for name, command in commands.items() if any("--device" in p.opts for p in command.params)}
    assert commands.keys() - taking == {"data", "build"}
