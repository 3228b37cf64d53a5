"""Unweighted preranked GSEA. A term is given as the rising places of its genes in the ranking, from 0."""

import numpy as np
from scipy.special import kolmogorov

EXACT_BELOW = 0.1  # above this p, Kolmogorov's limit is within a few percent
STEPS_AT_ONCE = 2_000_000  # GSEApy holds each term's running score at every gene


def enrichment_scores(terms: list[np.ndarray], genes: int) -> np.ndarray:
    """Positive for a term that leans to the top."""
    # The engine of `gseapy.prerank`, which would take twenty times as long over a table of running scores.
    from gseapy.gse import prerank_rs

    names, metric = np.arange(genes).astype(str), list(range(genes, 0, -1))
    scores, step = np.empty(len(terms)), STEPS_AT_ONCE // genes + 1
    for start in range(0, len(terms), step):
        sets = {
            str(row): names[places].tolist() for row, places in enumerate(terms[start : start + step], start)
        }
        weight, sizes, shuffles, threads, seed = 0, (1, genes), 0, 1, 0
        for one in prerank_rs(
            names.tolist(), metric, sets, weight, *sizes, shuffles, threads, seed
        ).summaries:
            scores[int(one.term)] = one.es
    return scores


def leading_edge(places: np.ndarray, genes: int) -> np.ndarray:
    """The term's genes down to the peak of its running score."""
    return places[: np.argmax(np.arange(len(places)) * genes - places.astype(int) * len(places)) + 1]


def p_values(terms: list[np.ndarray], scores: np.ndarray, genes: int) -> np.ndarray:
    """NaN unless the score is positive.

    It is the Kolmogorov–Smirnov statistic of the term against the other genes, so nothing need be shuffled.
    """
    from scipy.stats import ks_2samp

    sizes = np.array([len(places) for places in terms])
    root = np.sqrt(sizes * (genes - sizes) / genes)
    p = kolmogorov((root + 0.12 + 0.11 / root) * scores)  # with Stephens's correction for small sets
    p[scores <= 0] = np.nan
    for row in np.flatnonzero((scores > 0) & ((p < EXACT_BELOW) | (root < 2))):
        p[row] = ks_2samp(terms[row], np.delete(np.arange(genes), terms[row]), method="exact").pvalue
    return p
