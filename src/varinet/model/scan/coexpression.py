"""Whether pairs' correlations change, for whatever reason, and whether any do."""

import numpy as np

from varinet.model.scan.genes import blocks
from varinet.model.scan.matrix import PairScores
from varinet.model.scan.pairs import Pairs
from varinet.model.scan.scores import Scores, Terms, sum_of_squares, z_of

ALWAYS_EXACT = 2000  # the best pairs
SAMPLED_VALUES = 5_000_000  # pairs x samples in the test of the whole network
FEWEST_SAMPLED = 2000


def coexpression(pairs: Pairs, quick: list[np.ndarray]) -> PairScores:
    scores = PairScores(pairs, quick, pairs.coexpression_z)
    exact = scores.refine(pairs.once, pairs.coexpression_z, ALWAYS_EXACT)
    scores.hold_back(exact)
    scores.copy(exact, scores.mirrored(exact))
    return scores


def whole_network(scores: PairScores) -> float:
    """The p-value of "no correlation changes": many pairs may move a little, or one a lot."""
    pairs, genes = scores.pairs, scores.pairs.genes
    places = np.flatnonzero(pairs.once)
    count = min(max(SAMPLED_VALUES // genes.n, FEWEST_SAMPLED), len(places))
    first, second = scores.genes_at(np.random.default_rng(0).choice(places, count, replace=False))
    pooled: list[list[np.ndarray]] = [[] for _ in genes.contrasts]
    for block in blocks(count, genes.n):
        terms = pairs.coexpression(first[block], second[block])
        for parts, contrast in zip(pooled, genes.contrasts, strict=True):
            parts.append(Terms.of(contrast.phi, terms, contrast, genes.units).pooled())
    p = [
        sum_of_squares(np.vstack(parts), count, 1 - 1 / contrast.size)
        for parts, contrast in zip(pooled, genes.contrasts, strict=True)
    ]
    diffuse = Scores.of(z_of(np.array(p))[:, None], genes.contrasts).p[0]
    best = scores.ranking.q(np.nanmax(np.abs(scores.z[pairs.once]), keepdims=True))[0]
    return float(min(2 * diffuse, 2 * best, 1))


def end_correlations(scores: PairScores, places: np.ndarray) -> np.ndarray:
    """Pairs x 2: the correlation at the two ends of the contrast that stands out."""
    genes, (first, second) = scores.pairs.genes, scores.genes_at(places)
    ends = np.empty((len(places), 2))
    for number in np.unique(scores.contrast.flat[places]):
        rows = np.flatnonzero(scores.contrast.flat[places] == number)
        for end, inside in enumerate(genes.contrasts[number].ends):
            weights = genes.weights[inside] / genes.weights[inside].sum()
            r = genes.r[:, inside]
            r = np.ascontiguousarray((r - (r @ weights)[:, None]) * np.sqrt(weights))
            r /= np.linalg.norm(r, axis=1, keepdims=True) + 1e-12
            for block in blocks(len(rows), r.shape[1]):
                ends[rows[block], end] = np.einsum("ij,ij->i", r[first[rows[block]]], r[second[rows[block]]])
    return ends
