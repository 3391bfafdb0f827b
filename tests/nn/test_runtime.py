import os
import subprocess
import sys

import numpy as np
import pytest
import torch

from numhg.errors import NumhgError
from numhg.nn.base import eager
from numhg.nn.cache import kept
from numhg.nn.convert import convert
from numhg.nn.linear import Adapted, observing, plain_linear
from numhg.nn.runtime import Graph, Large
from numhg.nn.session import Session
from numhg.nn.store import read_arrays, write_tensors
from numhg.verifier.network import Network

IDS = np.random.default_rng(0).integers(3, 300, (1, 70))
FOCUS = np.array([0, 2, 3])


@pytest.fixture(scope="module")
def trained(tiny_deberta, tmp_path_factory):
    """A network on a base that has no graph in the package, and the file of its adapters and heads."""
    torch.manual_seed(0)
    outliers, file = {}, tmp_path_factory.mktemp("own") / "own.safetensors"
    Network(tiny_deberta, observing(outliers)).scores(torch.tensor(IDS), torch.ones(IDS.shape))
    network = Network(tiny_deberta, lambda _, w, bias: Adapted(plain_linear(w, bias), w.shape, 2))
    for weight in (*network.heads.parameters(), *network.layers.parameters()):
        weight.data += weight.requires_grad * torch.randn_like(weight) / 8
    write_tensors(file, network.learned(outliers))
    return network, file


@pytest.mark.parametrize(("integers", "error"), [(False, 0.005), (True, 0.1)])
def test_a_converted_network_follows_pytorchs_on_any_threads(
    tiny_deberta, trained, tmp_path, integers, error
):
    (network, own), path = trained, tmp_path / "network.onnx"
    graph = Graph("verifier", "verifier", tiny_deberta).read()
    convert(graph, tiny_deberta / "model.safetensors", own, path, integers=integers)
    for ids in (IDS[:, :4], IDS[:, :32], IDS):
        odds, faults, blame = eager(network.scores)(ids, np.ones_like(ids))
        found = (Session(path, threads)(ids, FOCUS) for threads in (1, 2))
        for alone, shared, wanted in zip(*found, (odds, faults, blame[:, FOCUS]), strict=True):
            assert alone == pytest.approx(wanted, abs=error) and np.array_equal(alone, shared)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("numhg.nn.cache.user_cache_path", lambda _: tmp_path)
    return tmp_path / "networks"


def test_a_damaged_network_in_the_cache_is_named(tiny_deberta, trained):
    network = Large(Graph("verifier", "verifier", tiny_deberta), trained[1])
    network.path().write_text("cut short")
    try:
        with pytest.raises(NumhgError, match="cannot open this cached network"):
            network(IDS, FOCUS)
    finally:
        network.path().unlink()
    assert len(network(IDS, FOCUS)) == 3


def test_another_base_names_the_extra_that_it_needs(tiny_deberta, trained, cache, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxscript", None)
    with pytest.raises(NumhgError, match=r"onnxscript is not installed.*\[train\]"):
        Large(Graph("verifier", "verifier", tiny_deberta), trained[1])


MAKER = """
import os, pathlib, sys, time
from numhg.nn import cache
cache.user_cache_path = lambda _: pathlib.Path(sys.argv[1])
def make(path):
    print("making", flush=True)
    path.write_text("half")
    os._exit(9) if sys.argv[2:] else time.sleep(1)
    path.write_text("whole")
print(cache.kept("name", "key", make).read_text())
"""


def test_after_a_kill_just_one_of_two_processes_makes_the_file(cache):
    command = [sys.executable, "-c", MAKER, cache.parent]
    assert subprocess.run([*command, "killed"], capture_output=True).returncode == 9
    both = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert sorted(process.communicate()[0].split() for process in both) == [["making", "whole"], ["whole"]]


def test_a_cache_that_cannot_be_written_is_named(cache):
    cache.write_text("a file in its way")
    with pytest.raises(NumhgError, match=r"in the cache at .*networks.*: Not a directory"):
        kept("name", "key", lambda path: path.touch())


def test_the_versions_least_lately_used_are_dropped(cache):
    for time, key in enumerate("abcad"):
        os.utime(kept("name", key, lambda path: path.touch()).parent, (time, time))
    assert sorted(folder.name for folder in (cache / "name").glob("[!.]*")) == ["a", "c", "d"]


def test_the_jobs_import_no_pytorch_and_report_to_nobody():
    code = (
        "import os, sys, numhg; news = 'A fire killed 12 people and hurt 30.'; "
        "print(numhg.fill(news, 'Fire Kills ____').ans, numhg.check(news, 'Fire Kills 12').ok, "
        "'12' in numhg.write(news, number=12).headline, "
        "os.environ['ORT_DISABLE_TELEMETRY'], *{'torch', 'transformers'} & set(sys.modules))"
    )
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "yes"}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert done.stdout.split() == ["12", "True", "True", "1"]


def test_every_float_of_one_byte_is_read_as_pytorch_reads_it(tmp_path):
    floats = torch.tensor([i for i in range(256) if i % 128 != 127], dtype=torch.uint8).view(
        torch.float8_e4m3fn
    )
    write_tensors(tmp_path / "file", {"floats": floats})
    assert read_arrays(tmp_path / "file")["floats"].tolist() == floats.float().tolist()
