"""Draft headlines with any language model."""

from collections.abc import Sequence

from numhg.derive.explain import passages
from numhg.errors import NumhgError
from numhg.llm.language_model import LanguageModel
from numhg.llm.layout import Prompt
from numhg.llm.replies import read_headline, read_reply
from numhg.quantities.lexicon import flat
from numhg.writer.drafts import MAX_CHARS, Attempt, Brief, Draft, by_agreement


def from_language_model(
    model: LanguageModel, samples: int, briefs: Sequence[Brief], attempt: Attempt
) -> list[list[Draft] | NumhgError]:
    """An error stands for a brief to which the model gave no headline. It gets no second attempt."""
    if attempt in ("second", "quoted", "others"):
        return [[] for _ in briefs]
    prompts = [_prompt(model.form.instruction, brief, numberless=attempt == "numberless") for brief in briefs]
    results: list[list[Draft] | NumhgError] = []
    for replies in model.sample(prompts, samples):
        whole = [reply.text for reply in replies if not reply.fault]
        drafts = [
            Draft(headline, read_reply(text).steps) for text in whole if (headline := read_headline(text))
        ]
        fault = (
            f"no headline was found in the model's reply: {flat(whole[0])[:80]}"
            if whole
            else replies[0].fault
        )
        results.append(by_agreement(drafts, [1] * len(drafts)) if drafts else NumhgError(fault))
    return results


def _prompt(instruction: str, brief: Brief, *, numberless: bool) -> Prompt:
    wishes = [f"Keep it within {brief.max_chars} characters."] * (brief.max_chars < MAX_CHARS)
    if numberless:
        wishes.append("Put no number in it.")
    elif brief.figures:
        figure = brief.figures[0]
        quoted = " ".join(flat(s.text) for s in passages(brief.article, figure.derivation.evidence))
        wishes.append(f'Build it on {figure.text}, which comes from: "{quoted}"')
    return Prompt.of(instruction, brief.article, None, wishes)
