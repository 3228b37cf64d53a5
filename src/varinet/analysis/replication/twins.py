"""Recognising a sample in another cohort by its expression, also across platforms."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

FEWEST_GENES, MOST_GENES = 20, 1000
AHEAD = 1.5  # of the next best match; rare subtypes resemble each other too, but not in single pairs
OVERLAP, FEWEST_OVERLAP = 0.1, 5  # so many clear matches show that the cohorts share samples
BLOCK = 1000


def twins(first: pd.DataFrame, second: pd.DataFrame) -> pd.Series:
    """For those rows of `second` that are in `first`, which one. Both are samples x the same genes."""
    found = _copies(first, second)
    varies = (first.std() > 0) & (second.std() > 0)
    genes = first.loc[:, varies].var().nlargest(MOST_GENES).index
    if len(genes) < FEWEST_GENES or min(len(first), len(second)) < FEWEST_OVERLAP:
        return found
    ours, theirs = _profiles(first[genes], second[genes])
    chance = np.sqrt(np.sum((ours.T @ ours / len(ours)) * (theirs.T @ theirs / len(theirs))))
    match, best, runner_up = _best_two(theirs, ours)
    back, _, rival = _best_two(ours, theirs)
    is_same = best > np.maximum(
        AHEAD * np.maximum(runner_up, rival[match]), -chance * ndtri(0.05 / (len(ours) * len(theirs)))
    )
    if is_same.sum() >= max(FEWEST_OVERLAP, OVERLAP * min(len(ours), len(theirs))):
        is_same |= (back[match] == np.arange(len(theirs))) | (best > -chance * ndtri(0.01 / len(ours)))
    return found.combine_first(pd.Series(first.index[match], second.index)[is_same])


def _copies(first: pd.DataFrame, second: pd.DataFrame) -> pd.Series:
    """Rows of the very same values, unless these are so few or so tied that they could agree by chance."""
    ours, theirs = (pd.util.hash_pandas_object(frame.round(4), index=False) for frame in (first, second))
    telling = (np.diff(np.sort(first.to_numpy(), axis=1)) > 0).sum(axis=1) >= 3
    ours = ours[telling].drop_duplicates()
    return theirs.map(pd.Series(ours.index, ours.to_numpy())).dropna()


def _profiles(*cohorts: pd.DataFrame) -> list[np.ndarray]:
    """Unit vectors of normal scores, in which what many samples share counts no more than a single gene."""
    scores = [ndtri((frame.rank().to_numpy() - 0.5) / len(frame)) for frame in cohorts]
    scores = [(own - own.mean(axis=0)) / own.std(axis=0) for own in scores]
    sizes, axes = np.linalg.eigh(sum(own.T @ own for own in scores) / sum(map(len, scores)))
    white = [(own @ (axes / np.sqrt(np.maximum(sizes, 1)))).astype(np.float32) for own in scores]
    return [own / (np.linalg.norm(own, axis=1, keepdims=True) + 1e-12) for own in white]


def _best_two(rows: np.ndarray, among: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's best match, and Fisher's z of that and of the next best."""
    match, top = np.empty(len(rows), int), np.empty((len(rows), 2))
    for start in range(0, len(rows), BLOCK):
        alike = rows[start : start + BLOCK] @ among.T
        match[start : start + BLOCK] = alike.argmax(axis=1)
        top[start : start + BLOCK] = np.partition(alike, -2, axis=1)[:, -2:]
    runner_up, best = np.arctanh(top.clip(-0.999, 0.999)).T
    return match, best, runner_up
