"""Randomly initialised models of real architectures, small enough to train in seconds."""

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from support.news import made_up


def byte_pairs(specials, more_text=""):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=900,
        special_tokens=specials,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    rows = made_up(30)
    tokenizer.train_from_iterator([f"{row['news']} {row['headline']} {more_text}" for row in rows], trainer)
    return tokenizer


def roberta(folder):
    tokenizer = byte_pairs(["<s>", "<pad>", "</s>", "<unk>", "<mask>"])
    torch.manual_seed(0)
    config = transformers.RobertaConfig(
        vocab_size=tokenizer.get_vocab_size(),
        hidden_size=32,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=514,
        initializer_range=0.2,
    )
    transformers.RobertaForMaskedLM(config).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def deberta(folder):
    """Like DeBERTa-v3 for entailment, with few enough distances that a text outruns them."""
    tokenizer = byte_pairs(["[PAD]", "[CLS]", "[SEP]"], "rose fell rises falls Sales")
    tokenizer.post_processor = processors.TemplateProcessing(
        pair="[CLS] $A [SEP] $B:1 [SEP]:1", special_tokens=[("[CLS]", 1), ("[SEP]", 2)]
    )
    torch.manual_seed(0)
    config = transformers.DebertaV2Config(
        vocab_size=tokenizer.get_vocab_size(),
        hidden_size=32,
        pooler_hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        initializer_range=0.2,
        relative_attention=True,
        position_buckets=32,
        position_biased_input=False,
        share_att_key=True,
        pos_att_type=["p2c", "c2p"],
        norm_rel_ebd="layer_norm",
        id2label=dict(enumerate(["entailment", "neutral", "contradiction"])),
        label2id={"entailment": 0, "neutral": 1, "contradiction": 2},
    )
    transformers.DebertaV2ForSequenceClassification(config).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def flan_t5(folder):
    """Like Flan-T5, it has its own output layer. Its words are whole, and its digits single."""
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Metaspace(), pre_tokenizers.Digits(True)]
    )
    trainer = trainers.BpeTrainer(
        vocab_size=260, special_tokens=["<pad>", "</s>", "<unk>"], show_progress=False
    )
    tokenizer.train_from_iterator(
        [f"{row['news']} {row['headline'].lower()}: K" for row in made_up(30)], trainer
    )
    torch.manual_seed(0)
    sizes = {"d_model": 48, "d_kv": 12, "d_ff": 64, "num_layers": 2, "num_heads": 4}
    config = transformers.T5Config(
        vocab_size=tokenizer.get_vocab_size(),
        feed_forward_proj="gated-gelu",
        tie_word_embeddings=False,
        **sizes,
    )
    model = transformers.T5ForConditionalGeneration(config)
    model.lm_head.weight = torch.nn.Parameter(torch.randn_like(model.lm_head.weight) / 2)
    model.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


# Like Mistral v0.2's, it writes BOS itself and refuses a system message.
BRACKETED = (
    "{{ bos_token }}{% for m in messages %}{% if m.role == 'user' %}[INST] {{ m.content }} [/INST]"
    "{% elif m.role == 'assistant' %} {{ m.content }}{{ eos_token }}"
    "{% else %}{{ raise_exception('no system messages') }}{% endif %}{% endfor %}"
)
# A turn ends in a token that is not EOS, and a line break follows it.
TURNS = (
    "{% for m in messages %}<|turn|>{{ m.role + '\\n' + m.content }}<|over|>{{ '\\n' }}{% endfor %}"
    "{% if add_generation_prompt %}<|turn|>{{ 'assistant\\n' }}{% endif %}"
)
_REASONING = (
    "Question: Fill in the blank: ____ 1. Identifying the Relevant Information: The blank needs a number. "
    "The article says: 2. Interpreting the Numerical Information: Here is a count, an amount of money. "
    "3. Choosing and Applying the Math Method: Copy as it stands. So the blank is "
    "Summary: math methods: Paraphrase in thousands Add Answer:"
)


def language_model(folder, architecture="Mistral", template=BRACKETED, dtype=torch.float32):
    """Like Mistral's, the decoders' tokenizer adds BOS and has no padding token."""
    t5 = architecture == "T5"
    backend = byte_pairs(["<pad>", "<s>", "</s>", "<|turn|>", "<|over|>", "<odd>"], _REASONING)
    backend.post_processor = processors.TemplateProcessing(
        single="$A </s>" if t5 else "<s> $A", special_tokens=[("<s>", 1), ("</s>", 2)]
    )
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, bos_token="<s>", eos_token="</s>", pad_token="<pad>" if t5 else None
    )
    tokenizer.chat_template = None if t5 else template
    ids = {"vocab_size": len(tokenizer), "bos_token_id": 1, "eos_token_id": 2, "pad_token_id": None}
    torch.manual_seed(0)
    if t5:
        sizes = {"d_model": 48, "d_kv": 12, "d_ff": 96, "num_layers": 1, "num_heads": 4, "dropout_rate": 0.0}
        config = transformers.T5Config(**ids | sizes | {"pad_token_id": 0, "decoder_start_token_id": 0})
        model = transformers.T5ForConditionalGeneration(config)
    else:
        config = getattr(transformers, f"{architecture}Config")(
            **ids,
            hidden_size=48,
            intermediate_size=96,
            num_hidden_layers=2,
            num_attention_heads=4,
            num_key_value_heads=2,
            head_dim=12,
            max_position_embeddings=2048,
        )
        model = transformers.AutoModelForCausalLM.from_config(config)
    model.to(dtype).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
