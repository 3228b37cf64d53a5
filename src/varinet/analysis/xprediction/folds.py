"""Folds and label permutations. Each depends on the seed and its own number alone, never on the job.

`units` are codes from 0 of the donors, patients or lines that samples share. By default none is shared.
"""

from zlib import crc32

import numpy as np


def draw_folds(
    y: np.ndarray, folds: int, seed: int, repeat: int = 0, feature: str = "", units: np.ndarray | None = None
) -> np.ndarray:
    """Each sample's fold. Neighbours in the outcome go to different folds, and a unit's samples to one."""
    if units is not None:
        return draw_folds(np.bincount(units, y) / np.bincount(units), folds, seed, repeat, feature)[units]
    random = np.random.default_rng([seed, 0, repeat, crc32(feature.encode())])
    order = np.lexsort((random.random(len(y)), y))
    rounds = np.tile(np.arange(folds), (-(-len(y) // folds), 1))
    if len(np.unique(y)) > 2:
        rounds = random.permuted(rounds, axis=1)
    result = np.empty(len(y), np.int64)
    result[order] = rounds.ravel()[: len(y)]
    return result


def observations(y: np.ndarray, units: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """A unit's samples of one outcome are a block: each block's first sample, and each sample's block."""
    units = np.arange(len(y)) if units is None else units
    _, first, block = np.unique(np.c_[units, y], axis=0, return_index=True, return_inverse=True)
    return first, block


def labels(
    y: np.ndarray, folds: np.ndarray, seed: int, permutation: int, units: np.ndarray | None = None
) -> np.ndarray:
    """The outcome shuffled within each fold, which keeps the folds' balance; number 0 is the real one.

    Whole blocks are relabelled. Units with as many blocks trade their outcomes, which is all that happens to
    an outcome that differs only between units; and those of one unit are shuffled among its blocks.
    """
    if permutation == 0:
        return y
    random = np.random.default_rng([seed, 1, permutation])
    first, block = observations(y, units)
    unit = first if units is None else units[first]
    size, fold = np.bincount(unit)[unit], folds[first]
    places = np.lexsort((unit, size, fold))
    between, within = random.random(unit.max() + 1)[unit], random.random(len(unit))
    shuffled = np.empty(len(first), y.dtype)
    shuffled[places] = y[first][np.lexsort((within, between, size, fold))]
    return shuffled[block]
