"""Entropy, negentropy and mutual information, estimated from samples. All are in nats."""

import numpy as np

from algorithms.core.arrays import Floats, Ints

GAUSSIAN_ENTROPY = 0.5 * np.log(2 * np.pi * np.e)  # at variance 1
BIN_WIDTH = 1 / 3  # standard deviations; 0 and ±1, where sources often rest, are middles of bins
BINS = 19
MAX_PAIRS = 28  # all pairs of eight outputs
RUN = 10  # sorted samples to a bin of the negentropy
RUN_BIAS = 0.050833  # ln RUN − ψ(RUN)
RESOLUTION = 0.01  # standard deviations: a signal with a few exact levels stays finite


def standardised(signals: Floats) -> Floats:
    """Each column with mean 0 and variance 1. A constant becomes 0."""
    centred = signals - signals.mean(axis=0, dtype=np.float64)
    spread = centred.std(axis=0)
    return np.asarray(centred / np.where(spread > 0, spread, np.inf))


def negentropy(signals: Floats) -> Floats:
    """How far each column's entropy lies below that of a Gaussian with its variance.

    The density is read from the gaps between sorted samples.
    """
    if len(signals) <= RUN:
        return np.zeros(signals.shape[1])
    gaps = np.diff(np.sort(standardised(signals).T, axis=1)[:, ::RUN], axis=1)
    widths = np.maximum(gaps * (len(signals) + 1) / RUN, RESOLUTION)
    return np.asarray(np.maximum(GAUSSIAN_ENTROPY - np.log(widths).mean(axis=1) - RUN_BIAS, 0))


def binned(signals: Floats) -> Ints:
    """The bin of each sample, from 0. The outermost bins take the tails."""
    bins = np.rint(standardised(signals) / BIN_WIDTH) + BINS // 2
    return np.asarray(np.nan_to_num(bins).clip(0, BINS - 1), np.intp)


def joint_counts(first: Ints, second: Ints) -> Ints:
    return np.bincount(first * BINS + second, minlength=BINS**2).reshape(BINS, BINS)


def entropy(counts: Ints) -> float:
    """−Σ p ln p of a histogram, with the jackknife's correction for thinly filled bins."""

    def rise(n: Ints) -> Floats:
        return np.asarray(n * np.log(n) - (n - 1) * np.log(np.maximum(n - 1, 1)))

    filled, total = counts[counts > 0], counts.sum()
    return float(rise(total) - filled @ rise(filled) / total)


def shared_information(counts: Ints) -> float:
    """H(y₁) + H(y₂) − H(y₁, y₂) of a joint histogram, with what its bins hide added back.

    Bins blur a density, most of all at sharp edges. Halving them twice, from four times their
    width, uncovers less each time, and further halvings are taken to go on in that ratio.
    """
    fine, medium, coarse = (_shared(_pooled(counts, width)) for width in (1, 2, 4))
    chance = np.count_nonzero(counts == 1) / counts.sum()  # what lone samples can fake
    gain = max(fine - medium - chance, 0.0)
    # At an edge the blur is in proportion to the width, so the ratio is a half at most.
    ratio = gain / max(medium - coarse, 2 * gain) if gain else 0.0
    most = min(entropy(counts.sum(axis=0)), entropy(counts.sum(axis=1)))
    return float(np.clip(fine + gain * ratio / (1 - ratio), 0, most))


def _shared(counts: Ints) -> float:
    return entropy(counts.sum(axis=1)) + entropy(counts.sum(axis=0)) - entropy(counts)


def _pooled(counts: Ints, width: int) -> Ints:
    starts = np.arange(0, BINS, width)
    return np.add.reduceat(np.add.reduceat(counts, starts, axis=0), starts, axis=1)


def mutual_information(signals: Floats) -> float:
    """The mean over pairs of columns; of many pairs, over an even selection."""
    pairs = np.array(np.triu_indices(signals.shape[1], 1)).T
    pairs = pairs[:: 1 + (len(pairs) - 1) // MAX_PAIRS]
    bins = {column: binned(signals[:, column]) for column in np.unique(pairs)}
    return float(np.mean([shared_information(joint_counts(bins[i], bins[j])) for i, j in pairs]))
