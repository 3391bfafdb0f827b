"""Fit a prompt to a model by shortening its article, never its instruction or question."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace

from numhg.errors import InputError
from numhg.llm.layout import Prompt
from numhg.quantities import read_article
from numhg.quantities.lexicon import stems


def shorten(prompt: Prompt, fits: Callable[[Prompt], bool]) -> Prompt:
    """Keep the dateline, and as many sentences as fit, in their order, from anywhere in the article.

    Those that have a number and share words with the question go first, then the earliest. No
    label is used, so a model sees the same text in training as afterwards.
    """
    if fits(prompt):
        return prompt
    article, asked = read_article(prompt.article), stems(prompt.question.partition(":")[2])
    numbered = {article.sentence_at(q.span.start) for q in article.quantities if q.form != "implied"}

    def worth(i: int) -> float:
        shared = len(asked & stems(article.sentences[i].text))
        return (i in numbered) * (2 + shared) + 3 / (1 + i)

    ranked = sorted(range(len(article.sentences)), key=worth, reverse=True)

    def keeping(count: int, characters: int | None = None) -> Prompt:
        body = " ".join(article.sentences[i].text for i in sorted(ranked[:count]))[:characters]
        return replace(prompt, article=f"{article.text[: article.body_start].strip()} {body}".strip())

    if count := _most(len(ranked), lambda n: fits(keeping(n))):
        return keeping(count)
    if characters := _most(len(keeping(1).article), lambda n: fits(keeping(1, n))):
        return keeping(1, characters)
    raise InputError("the instruction and the question leave no room for the article")


def _most(limit: int, fits: Callable[[int], bool]) -> int:
    return bisect_right(range(1, limit + 1), False, key=lambda n: not fits(n))
