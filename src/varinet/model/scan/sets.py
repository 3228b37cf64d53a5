"""Sets of genes: their level and coherence, and the programmes that a cohort itself holds."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse.linalg import svds

from varinet.model.scan import loops
from varinet.model.scan.genes import Genes, blocks
from varinet.model.scan.guards import weaker
from varinet.model.scan.scores import Terms

COMPONENTS = 10  # taken out before coherence, or every set would follow them
GENES_PER_COMPONENT = 50
PAIR_FROM = 2.0  # standard errors of a correlation, which are taken off each pair's weight
MOST_PROGRAMMES = 80
GENES_PER_PROGRAMME, SAMPLES_PER_PROGRAMME = 20, 10
MEMBER_FROM = 2.5  # deviations of a programme's loadings
ROTATIONS = 50


def leading_axes(rows: np.ndarray, count: int) -> np.ndarray:
    """Rows x components: the leading left singular vectors, in falling order."""
    start = np.random.default_rng(0).normal(size=min(rows.shape)).astype(rows.dtype)
    axes, sizes, _ = svds(rows, count, v0=start)
    return axes[:, np.argsort(-sizes)]


def programmes(rows: np.ndarray) -> list[np.ndarray]:
    """Groups of standardised `rows` that move together, leading members first: varimax of the components."""
    count = min(MOST_PROGRAMMES, len(rows) // GENES_PER_PROGRAMME, rows.shape[1] // SAMPLES_PER_PROGRAMME)
    if count < 2:
        return []
    axes = loadings = leading_axes(rows, count).astype(float)
    for _ in range(ROTATIONS):
        left, _, right = np.linalg.svd(axes.T @ (loadings * (loadings**2 - 1 / len(rows))))
        loadings = axes @ (left @ right)
    loadings = (loadings * np.sign((loadings**3).sum(axis=0))).T * np.sqrt(len(rows))
    return [np.argsort(-own, kind="stable")[: (own > MEMBER_FROM).sum()] for own in loadings]


class Sets:
    """Each set is an array of rows of `genes`."""

    def __init__(self, genes: Genes) -> None:
        self.genes = genes

    def level(self, sets: Sequence[np.ndarray]) -> np.ndarray:
        """Of the members' mean, and no more than is left without the member that leads it."""
        genes, levels, sizes = self.genes, self.genes.levels, np.array([len(own) for own in sets], int)
        members, starts = np.concatenate([sizes[:0], *sets]), sizes.cumsum() - sizes
        sums, of_set = loops.sums(levels, members, sizes), np.repeat(np.arange(len(sets)), sizes)
        z = genes.z(lambda block: sums[block], len(sets))
        for number, contrast in enumerate(genes.contrasts):
            scores = np.nan_to_num(genes.level[number][members] * np.sign(z[number])[of_set])
            best = np.flatnonzero(scores == np.maximum.reduceat(scores, starts)[of_set])
            leading = members[best[np.searchsorted(best, starts)]]
            for block in blocks(len(sets), genes.n):
                rest = Terms.of(contrast.phi, sums[block] - levels[leading[block]], contrast, genes.units)
                z[number, block] = weaker(z[number, block], rest.z())
        return z

    @cached_property
    def _components(self) -> tuple[np.ndarray, np.ndarray]:
        """The cohort's leading components: genes x components, and components x samples."""
        genes = self.genes
        count = min(COMPONENTS, int(genes.usable.sum()) // GENES_PER_COMPONENT, int(genes.spare) // 10)
        axes = leading_axes(genes.r * np.sqrt(genes.weights), count) if count else genes.r[:, :0]
        return axes, axes.T @ genes.r

    def _own(self, members: np.ndarray) -> np.ndarray:
        """The members without the components, as the other genes show them: a set may be one itself."""
        (axes, scores), r = self._components, self.genes.r[members]
        others = scores - axes[members].T @ r
        weighted = others * self.genes.weights
        gram = weighted @ others.T + np.float32(1e-4) * np.eye(len(others), dtype=np.float32)
        r -= (r @ weighted.T @ np.linalg.inv(gram.astype(float))).astype(np.float32) @ others
        return np.divide(loops.capped(r, self.genes.weights), self.genes.deviation(r), out=r)

    def _terms(self, members: np.ndarray) -> np.ndarray:
        """Members x samples: the co-expression terms of each gene's pairs, weighted by their correlations."""
        r = self._own(members)
        rooted = r * np.sqrt(self.genes.weights)
        rho = rooted @ rooted.T
        threshold = np.float32(PAIR_FROM / np.sqrt(self.genes.spare))
        weights = rho - np.clip(rho, -threshold, threshold)
        np.fill_diagonal(weights, 0)
        np.fill_diagonal(weights, -np.einsum("ij,ij->i", weights, rho))
        return r * (weights @ r)

    def coherence_terms(self, sets: Sequence[np.ndarray]) -> np.ndarray:
        """Sets x samples: each sample's influence on how tightly the members go together."""
        terms = np.empty((len(sets), self.genes.n), np.float32)
        for row, own in zip(terms, sets, strict=True):
            self._terms(own).sum(axis=0, out=row)
        return terms

    def coherence(self, sets: Sequence[np.ndarray]) -> np.ndarray:
        return self.genes.of_rows(self.coherence_terms(sets))

    def carried(self, members: np.ndarray, contrast: int) -> np.ndarray:
        """Each member's part of the set's change in coherence."""
        return self._terms(members) @ (self.genes.contrasts[contrast].phi * self.genes.weights)
