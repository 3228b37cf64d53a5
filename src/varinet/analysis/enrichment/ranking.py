"""Unweighted preranked GSEA. A term is given as the rising places of its genes in the ranking, from 0."""

import numpy as np
import pandas as pd
from scipy.special import kolmogorov

EXACT_BELOW = 0.1  # above this p, Kolmogorov's limit is within a few percent
STEPS_AT_ONCE = 2_000_000  # GSEApy returns each term's running score at every gene


def leans_to_the_top(places: np.ndarray, genes: int) -> bool:
    """Whether the running score rises further than it falls. It peaks on a hit, and dips just before one."""
    size = len(places)
    ahead = np.arange(size) * genes - places * size
    return bool(ahead.max() + genes - size > -ahead.min())


def enrichment_scores(terms: list[np.ndarray], genes: int) -> tuple[np.ndarray, np.ndarray]:
    """Each term's score, and the size of its leading edge."""
    import gseapy  # slow to import, and only a long ranking needs it

    # Stand-in names: gseapy rewrites names by their case. Only a dict of sets keeps it off the network.
    names = np.array([f"G{place}" for place in range(genes)])
    ranking, step = pd.Series(np.arange(genes, 0, -1, dtype=float), names), STEPS_AT_ONCE // genes + 1
    found = []
    for start in range(0, len(terms), step):
        sets = {str(row): names[places].tolist() for row, places in enumerate(terms[start : start + step])}
        results = gseapy.prerank(
            ranking, sets, permutation_num=0, weight=0, min_size=1, max_size=genes, threads=1, no_plot=True
        ).results
        found += [(results[row]["es"], results[row]["lead_genes"].count(";") + 1) for row in sets]
    scores, leading = zip(*found, strict=True)
    return np.array(scores), np.array(leading)


def p_values(terms: list[np.ndarray], scores: np.ndarray, genes: int) -> np.ndarray:
    """The score is the Kolmogorov–Smirnov statistic of a term against the other genes: no need to shuffle."""
    from scipy.stats import ks_2samp

    sizes = np.array([len(places) for places in terms])
    root = np.sqrt(sizes * (genes - sizes) / genes)
    p = kolmogorov((root + 0.12 + 0.11 / root) * scores)  # with Stephens's correction for small sets
    for row in np.flatnonzero((p < EXACT_BELOW) | (root < 2)):
        p[row] = ks_2samp(terms[row], np.delete(np.arange(genes), terms[row]), method="exact").pvalue
    return p
