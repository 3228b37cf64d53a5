"""Whether pairs' correlations change, for whatever reason, and whether any do."""

from functools import partial

import numpy as np

from varinet.model.scan.genes import Genes, blocks
from varinet.model.scan.loops import correlations, influences
from varinet.model.scan.matrix import PairScores
from varinet.model.scan.pairs import Pairs
from varinet.model.scan.scores import Scores, Terms, sum_of_squares
from varinet.model.scan.significance import LARGEST, z_of

ALWAYS_EXACT = 1000  # the best pairs
SAMPLED = 3000  # pairs in the test of the whole network


def exact_z(genes: Genes, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return genes.z(lambda block: influences(genes.r, genes.weights, first[block], second[block]), len(first))


def coexpression(pairs: Pairs, quick: Scores) -> PairScores:
    # Adaptive, since with a strong modulator a third of all pairs may change.
    scores = PairScores(pairs, quick, pairs.once, adaptive=True)
    scores.finish(scores.refine(partial(exact_z, pairs.genes), ALWAYS_EXACT))
    return scores


def whole_network(scores: PairScores) -> float:
    """The p-value of "no correlation changes": many pairs may move a little, or one a lot."""
    pairs, genes = scores.pairs, scores.pairs.genes
    first, second = pairs.genes_at(pairs.sample(SAMPLED))
    count = len(first)
    pooled: list[list[np.ndarray]] = [[] for _ in genes.contrasts]
    for block in blocks(count, genes.n):
        terms = influences(genes.r, genes.weights, first[block], second[block])
        for parts, contrast in zip(pooled, genes.contrasts, strict=True):
            parts.append(Terms.of(contrast.phi, terms, contrast, genes.units).pooled())
    p = [
        sum_of_squares(np.vstack(parts), count, 1 - 1 / contrast.size)
        for parts, contrast in zip(pooled, genes.contrasts, strict=True)
    ]
    diffuse = Scores.of(z_of(np.array(p))[:, None], genes.contrasts).p[0]
    best = scores.ranking.q(np.array(LARGEST))
    return float(min(2 * diffuse, 2 * float(best), 1))


def end_correlations(scores: PairScores, places: np.ndarray) -> np.ndarray:
    """Pairs x 2: the correlation at the two ends of the contrast that stands out."""
    genes, (first, second) = scores.pairs.genes, scores.pairs.genes_at(places)
    ends = np.empty((len(places), 2))
    for number in np.unique(scores.contrast.flat[places]):
        rows = np.flatnonzero(scores.contrast.flat[places] == number)
        for end, inside in enumerate(genes.contrasts[number].ends):
            weights = genes.weights[inside] / genes.weights[inside].sum()
            ends[rows, end] = correlations(
                genes.r.compress(inside, axis=1), weights, first[rows], second[rows]
            )
    return ends
