"""The fastest rival that we know: flan-t5-base in int8 under CTranslate2, reading up to 512 tokens."""

import statistics
import time
from functools import cache

import ctranslate2
from platformdirs import user_cache_path
from tokenizers import Tokenizer

from numhg.nn.cores import cores
from numhg.nn.hub import located

MODEL = "google/flan-t5-base"
# Each job's prompt, the tokens that it writes, and its beams.
ASKED = {
    "fill": ("Which number goes in the blank?\n{masked headline}\n\n{news}", 3, 1),
    "check": ("Does the article support this headline?\n{headline}\n\n{news}", 1, 1),
    "write": ("Write a title for this news:\n{news}", 16, 4),
}
_TRIAL_ROWS = 32


class Rival:
    """It is given the threads and batch size that serve it best on the first of the rows."""

    def __init__(self):
        self.folder = user_cache_path("numhg") / "rival"
        if not (self.folder / "tokenizer.json").exists():
            converter = ctranslate2.converters.TransformersConverter(
                located(MODEL), copy_files=["tokenizer.json"]
            )
            converter.convert(str(self.folder), quantization="int8", force=True)
        self.tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        self.tokenizer.enable_truncation(512)

    def rate(self, job, rows):
        settings = {(1, 1), (1, 4), (1, 8), (1, 16), (cores(), 8), (cores(), 32)}
        threads, size = min(settings, key=lambda setting: self._seconds(job, rows[:_TRIAL_ROWS], *setting))
        return len(rows) / self._seconds(job, rows, threads, size), f"{size} rows on {threads} of the cores"

    def lone(self, job, rows):
        return statistics.median(self._seconds(job, [row], cores(), 1) for row in rows)

    def _seconds(self, job, rows, threads, size):
        (prompt, tokens, beams), translator = ASKED[job], _translator(str(self.folder), threads)
        started = time.perf_counter()
        translator.translate_batch(  # which sorts the rows by length
            [self.tokenizer.encode(prompt.format_map(row)).tokens for row in rows],
            max_batch_size=size,
            beam_size=beams,
            min_decoding_length=tokens,
            max_decoding_length=tokens,
        )
        return time.perf_counter() - started


@cache
def _translator(folder, threads):
    sharing = {"inter_threads": cores() // threads, "intra_threads": threads}
    translator = ctranslate2.Translator(folder, compute_type="int8", **sharing)
    translator.translate_batch([["▁Warm", "</s>"]] * cores(), max_batch_size=1, max_decoding_length=2)
    return translator
