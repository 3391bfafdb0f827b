"""ChatGLM3's published files, read into Transformers' own GLM class, since its own code no longer runs.

The two networks are the same. Only the weights' names differ, and query, key and value are stored as one.
"""

import json
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer, decoders, models, normalizers
from transformers import GlmConfig, GlmForCausalLM, PreTrainedTokenizerFast
from transformers.modeling_utils import load_state_dict
from transformers.tokenization_utils_base import generate_merges
from transformers.utils.hub import cached_file

from numhg.errors import needs_extra

MODEL_TYPE = "chatglm"

# They follow the SentencePiece vocabulary. Its "sop" and "eop" get brackets, or "philosophy" would hold one.
_SPECIAL = "[MASK] [gMASK] [sMASK] <sop> <eop> <|system|> <|user|> <|assistant|> <|observation|>".split()
# Its own code encodes the line break and the message apart, which puts a space before each.
_TEMPLATE = (
    "[gMASK]<sop>{% for m in messages %}{{ '<|' + m.role + '|>\\n ' + m.content }}"
    "{% if m.role == 'assistant' %}{{ eos_token }}{% endif %}{% endfor %}"
    "{% if add_generation_prompt %}{{ '<|assistant|>\\n' }}{% endif %}"
)
_NAMES = {
    "transformer.embedding.word_embeddings": "model.embed_tokens",
    "transformer.encoder.final_layernorm": "model.norm",
    "transformer.encoder.layers": "model.layers",
    "transformer.output_layer": "lm_head",
    "self_attention.dense": "self_attn.o_proj",
    "dense_h_to_4h": "gate_up_proj",
    "dense_4h_to_h": "down_proj",
}
_JOINED = "self_attention.query_key_value"


def read_tokenizer(name: str, revision: str) -> Any:
    with needs_extra("train"):
        from sentencepiece import SentencePieceProcessor
    pieces = SentencePieceProcessor(model_file=cached_file(name, "tokenizer.model", revision=revision))
    vocabulary = {pieces.id_to_piece(i): i for i in range(len(pieces))}
    merges = generate_merges(vocabulary, {piece: pieces.get_score(i) for piece, i in vocabulary.items()})
    unknown, end = pieces.id_to_piece(pieces.unk_id()), pieces.id_to_piece(pieces.eos_id())
    backend = Tokenizer(models.BPE(vocabulary, merges, unk_token=unknown, byte_fallback=True))
    backend.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
    backend.decoder = decoders.Sequence(
        [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()]
    )
    backend.add_special_tokens([unknown, end, *_SPECIAL])
    return PreTrainedTokenizerFast(
        tokenizer_object=backend, eos_token=end, pad_token=unknown, chat_template=_TEMPLATE
    )


def read_config(stored: dict[str, Any], tokenizer: Any) -> GlmConfig:
    heads = stored["num_attention_heads"]
    settings: dict[str, Any] = {
        "vocab_size": stored["padded_vocab_size"],
        "hidden_size": stored["hidden_size"],
        "intermediate_size": stored["ffn_hidden_size"],
        "num_hidden_layers": stored["num_layers"],
        "num_attention_heads": heads,
        "num_key_value_heads": stored["multi_query_group_num"] if stored["multi_query_attention"] else heads,
        "head_dim": stored["kv_channels"],
        "max_position_embeddings": stored["seq_length"],
        "rms_norm_eps": stored["layernorm_epsilon"],
        "attention_bias": stored["add_qkv_bias"],
        "rope_parameters": {"rope_type": "default", "rope_theta": 10_000.0 * stored.get("rope_ratio", 1)},
        "pad_token_id": tokenizer.pad_token_id,
        # Untuned, it ends a reply by opening the next turn.
        "eos_token_id": tokenizer.convert_tokens_to_ids([tokenizer.eos_token, "<|user|>", "<|observation|>"]),
    }
    return GlmConfig(**settings)


def read_weights(name: str, revision: str, config: GlmConfig, **options: Any) -> Any:
    weights: dict[str, torch.Tensor] = {}
    for file in _weight_files(name, revision):
        for key, tensor in load_state_dict(str(cached_file(name, file, revision=revision))).items():
            weights |= _renamed(key, tensor, config)
    loaded: Any = GlmForCausalLM.from_pretrained(
        None, config=config, state_dict=weights, output_loading_info=True, **options
    )
    model, found = loaded
    if odd := sorted({*found["missing_keys"], *found["unexpected_keys"]}):
        raise ValueError(f"its weights are not laid out as ChatGLM3's, at {odd[0]}")
    return model


def _weight_files(name: str, revision: str) -> list[str]:
    for file in ("model.safetensors", "pytorch_model.bin"):
        if index := cached_file(
            name, f"{file}.index.json", _raise_exceptions_for_missing_entries=False, revision=revision
        ):
            return sorted(set(json.loads(Path(index).read_bytes())["weight_map"].values()))
        if cached_file(name, file, _raise_exceptions_for_missing_entries=False, revision=revision):
            return [file]
    raise FileNotFoundError("it has no file of weights")


def _renamed(key: str, tensor: torch.Tensor, config: Any) -> dict[str, torch.Tensor]:
    for old, new in _NAMES.items():
        key = key.replace(old, new)
    if _JOINED not in key:
        return {} if key.endswith("inv_freq") else {key: tensor}
    heads = config.num_attention_heads, config.num_key_value_heads, config.num_key_value_heads
    parts = zip("qkv", torch.split(tensor, [count * config.head_dim for count in heads]), strict=True)
    return {key.replace(_JOINED, f"self_attn.{letter}_proj"): part.clone() for letter, part in parts}
