"""A tiny random model, saved as ChatGLM3 is published."""

import json
from pathlib import Path

import pytest
import sentencepiece
import torch
from safetensors.torch import load_file, save_file
from torch.nn import functional

from numhg.llm.layout import Prompt, PromptForm
from numhg.llm.pretrained import Pretrained
from support import write_jsonl
from support.news import made_up

LAYER = "transformer.encoder.layers.0."
SHAPES = {
    "transformer.embedding.word_embeddings.weight": (448, 32),
    "transformer.rotary_pos_emb.inv_freq": (2,),
    f"{LAYER}input_layernorm.weight": (32,),
    f"{LAYER}self_attention.query_key_value.weight": (64, 32),
    f"{LAYER}self_attention.query_key_value.bias": (64,),
    f"{LAYER}self_attention.dense.weight": (32, 32),
    f"{LAYER}post_attention_layernorm.weight": (32,),
    f"{LAYER}mlp.dense_h_to_4h.weight": (96, 32),
    f"{LAYER}mlp.dense_4h_to_h.weight": (32, 48),
    "transformer.encoder.final_layernorm.weight": (32,),
    "transformer.output_layer.weight": (448, 32),
}
CONFIG = {
    "model_type": "chatglm",
    "auto_map": {"AutoConfig": "configuration_chatglm.ChatGLMConfig"},
    "padded_vocab_size": 448,
    "hidden_size": 32,
    "ffn_hidden_size": 48,
    "num_layers": 1,
    "num_attention_heads": 4,
    "kv_channels": 8,
    "multi_query_attention": True,
    "multi_query_group_num": 2,
    "seq_length": 2048,
    "layernorm_epsilon": 1e-5,
    "add_qkv_bias": True,
}


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chatglm")
    with (folder / "tokenizer.model").open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=(row["news"] for row in made_up(30)),
            model_writer=file,
            model_type="bpe",
            vocab_size=420,
            byte_fallback=True,
            normalization_rule_name="identity",
            remove_extra_whitespaces=False,
            num_threads=1,
            minloglevel=2,
        )
    torch.manual_seed(0)
    weights = {name: (torch.randn(shape) / 3).half() for name, shape in SHAPES.items()}
    files = {name: f"model-0000{1 + i % 2}-of-00002.safetensors" for i, name in enumerate(weights)}
    for shard in set(files.values()):
        save_file({name: weights[name] for name in files if files[name] == shard}, folder / shard)
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": files}))
    (folder / "config.json").write_text(json.dumps(CONFIG))
    return folder, weights


def chatglms_logits(weights, ids):
    """Its network: pairs of neighbours rotate in the first half of a head, and the gate comes first."""
    embedding, _, norm1, qkv, bias, dense, norm2, up, down, norm3, output = (
        w.float() for w in weights.values()
    )
    angles = torch.outer(torch.arange(len(ids)), 10_000.0 ** -torch.tensor([0, 0.5]))

    def rotated(heads):
        pairs = torch.view_as_complex(heads[..., :4].reshape(-1, len(ids), 2, 2).contiguous())
        return torch.cat([torch.view_as_real(pairs * torch.exp(1j * angles)).flatten(2), heads[..., 4:]], -1)

    state = embedding[ids]
    mixed = functional.linear(functional.rms_norm(state, (32,), norm1, 1e-5), qkv, bias)
    query, key, value = mixed.view(len(ids), 8, 8).transpose(0, 1).split([4, 2, 2])
    seen = functional.scaled_dot_product_attention(
        rotated(query), rotated(key).repeat_interleave(2, 0), value.repeat_interleave(2, 0), is_causal=True
    )
    state = state + seen.transpose(0, 1).flatten(1) @ dense.T
    gate, passed = (functional.rms_norm(state, (32,), norm2, 1e-5) @ up.T).chunk(2, -1)
    state = state + (functional.silu(gate) * passed) @ down.T
    return functional.rms_norm(state, (32,), norm3, 1e-5) @ output.T


def test_it_computes_what_chatglm3_does(published):
    folder, weights = published
    ids = torch.tensor([421, 423, 300, 17, 350, 9])
    logits = Pretrained(str(folder)).weights(torch.float32)(ids[None]).logits[0]
    torch.testing.assert_close(logits, chatglms_logits(weights, ids), atol=1e-4, rtol=1e-4)


def test_a_turn_has_the_ids_that_its_own_tokenizer_gives(published):
    encode = sentencepiece.SentencePieceProcessor(model_file=str(published[0] / "tokenizer.model")).encode
    prompt = Prompt(
        "Fill it.", made_up(1)[0]["news"] + "  A philosopher’s €5.", "Fill in the blank: ____ Hurt"
    )
    tokens = Pretrained(str(published[0])).tokenizing(PromptForm.untuned("fill"))
    asked = [421, 423, 426, *encode("\n"), *encode(prompt.text), 427, *encode("\n")]
    assert (tokens.fit(prompt)[1], tokens.target_ids("Answer: 4")) == (asked, [*encode("Answer: 4"), 2])


def test_the_papers_recipe_trains_it_into_a_plain_model(numhg, published, tmp_path):
    recipe = Path(__file__).parents[2] / "recipes/paper/chatglm3-6b.toml"
    data = write_jsonl(tmp_path / "rows.jsonl", made_up(6))
    assert numhg("train", recipe, "--model", published[0], "--data", data, "-o", "run").status == 0
    after = load_file("run/model.safetensors")["model.layers.0.mlp.down_proj.weight"]
    assert (after != published[1][f"{LAYER}mlp.dense_4h_to_h.weight"]).float().mean() > 0.9
    form, prompt = PromptForm.untuned("fill"), Prompt("Fill it.", "It cost $5.", "Fill in the blank: $____")
    trained, base = (Pretrained(str(folder)) for folder in ("run", published[0]))
    assert trained.config.model_type == "glm" and trained.tokenizing(form).fit(prompt) == base.tokenizing(
        form
    ).fit(prompt)
