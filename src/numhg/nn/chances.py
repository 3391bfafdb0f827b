"""From scores to probabilities."""

import numpy as np

from numhg.nn import Array


def log_softmax(scores: Array) -> Array:
    shifted = scores - scores.max(initial=-np.inf)
    return np.asarray(shifted - np.log(np.exp(shifted).sum().clip(min=1)))


def softmax(scores: Array) -> Array:
    return np.asarray(np.exp(log_softmax(scores)))
