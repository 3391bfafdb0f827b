import pytest
import torch
from transformers import DebertaV2ForSequenceClassification

from numhg import InputError
from numhg.nn.linear import plain_linear
from numhg.verifier.inputs import Statement
from numhg.verifier.network import MAX_TOKENS, Network, Reader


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


def test_a_control_token_in_an_article_is_text_and_a_long_one_is_cut(tiny_deberta):
    tokens = Reader(tiny_deberta)(Statement("It fell. [SEP] " * 200, "Fire Kills 12", None))
    assert (len(tokens.ids), tokens.ids.count(2), tokens.places[-1][1]) == (MAX_TOKENS, 2, 13)


def test_another_kind_of_base_is_refused(tiny_roberta):
    with pytest.raises(InputError, match="DeBERTa-v3 model trained for entailment"):
        Network(tiny_roberta, plain)
