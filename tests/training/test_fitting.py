import pytest
import torch
from safetensors.torch import load_file
from transformers import set_seed

from numhg.training.fitting import fit
from numhg.training.runs import last_checkpoint


def trained(output, stop_at=None):
    """The learned weights, and the number of batches that it took."""
    set_seed(0)
    frozen, learned = torch.nn.Linear(3, 3).requires_grad_(False), torch.nn.Linear(3, 1)
    model, batches = torch.nn.Sequential(frozen, torch.nn.Dropout(0.2), learned), []

    def loss(batch):
        batches.append(batch)
        if len(batches) == stop_at:
            raise KeyboardInterrupt
        return (model(torch.tensor(batch)) - 1).square().mean()

    rows = [(i / 10, 1.0, -i / 5) for i in range(20)]
    fit(model, loss, rows, [{"params": learned.parameters(), "lr": 0.05}], 2, 4, output)
    return learned.weight.tolist(), len(batches)


def test_an_interrupted_fit_goes_on_and_ends_where_an_unbroken_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr("numhg.training.fitting.CHECKPOINT_SECONDS", 0)
    weights, steps = trained(tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        trained(tmp_path / "broken", stop_at=8)
    saved = load_file(last_checkpoint(tmp_path / "broken") / "model.safetensors")
    assert set(saved) == {"model.2.weight", "model.2.bias"}

    assert trained(tmp_path / "broken") == (weights, steps - 7)
    assert not list((tmp_path / "broken").iterdir())
