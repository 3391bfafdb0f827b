import numpy as np
import pytest
import torch
from transformers import DebertaV2ForSequenceClassification

from numhg import InputError
from numhg.nn.base import eager
from numhg.nn.linear import plain_linear
from numhg.nn.store import part
from numhg.verifier import VERIFIER
from numhg.verifier.inputs import Statement
from numhg.verifier.network import Network
from numhg.verifier.reader import MAX_TOKENS, Reader
from support.merged import merging, weights_of


def plain(name, weight, bias):
    return plain_linear(weight, bias)


@pytest.mark.parametrize("repeats", [1, 12])
def test_untrained_it_gives_transformers_own_result_padded_or_not(tiny_deberta, repeats):
    reader, network = Reader(tiny_deberta), Network(tiny_deberta, plain).eval()
    texts = [reader(Statement("A fire killed 12 people. " * n, "Fire Kills 12", None)) for n in (repeats, 1)]
    reference = DebertaV2ForSequenceClassification.from_pretrained(tiny_deberta).eval()
    with torch.no_grad():
        logits = torch.cat([reference(torch.tensor([text.ids])).logits for text in texts])
        assert torch.allclose(network(texts)[0], (logits[:, 0] - logits[:, 1:].logsumexp(1)) / 2, atol=1e-4)


def test_the_built_in_graph_computes_what_pytorch_does():
    """If not, the network's code has changed: run scripts/export_graphs.py."""
    verifier, weights = VERIFIER.load(VERIFIER.built_in), weights_of(VERIFIER)
    network = Network(verifier.network.graph.base, merging(weights))
    network.heads.load_state_dict(part(weights, "heads."))
    for premise in ("Sales fell 5% in May.", "It rained. " * 90 + "Sales rose 5% in May."):
        ids = np.array([verifier.reader(Statement(premise, "Sales rise 5%", None)).ids])
        odds, faults, _ = eager(network.scores)(ids, np.ones_like(ids))
        ours = verifier.network(ids, np.arange(2))
        assert ours[0] == pytest.approx(odds, abs=0.4) and ours[1] == pytest.approx(faults, abs=0.6)


def test_a_control_token_in_an_article_is_text_and_a_long_one_is_cut(tiny_deberta):
    tokens = Reader(tiny_deberta)(Statement("It fell. [SEP] " * 200, "Fire Kills 12", None))
    assert (len(tokens.ids), tokens.ids.count(2), tokens.places[-1][1]) == (MAX_TOKENS, 2, 13)


def test_another_kind_of_base_is_refused(tiny_roberta):
    with pytest.raises(InputError, match="DeBERTa-v3 model trained for entailment"):
        Network(tiny_roberta, plain)
