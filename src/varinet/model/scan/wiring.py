"""Whether a regulator's edges change together."""

from collections.abc import Callable

import numpy as np

from varinet.model.scan.guards import Edges, confirmed, weaker
from varinet.model.scan.pairs import Pairs
from varinet.model.scan.scores import Scores, Terms, p_of, promising, sum_of_squares, z_of

MOST_EDGES = 40
FEWEST_EDGES = 2
EDGE_FROM = 2.0  # standard errors of a partial correlation, which are taken off each edge's weight
ALWAYS_GUARDED = 3


class Wiring:
    """A regulator's edges are its largest partial correlations with targets."""

    def __init__(self, pairs: Pairs) -> None:
        self.pairs, self.genes, partial = pairs, pairs.genes, pairs.partial()
        sizes = np.ascontiguousarray(np.nan_to_num(np.abs(partial)).T)
        count = min(MOST_EDGES, sizes.shape[1])
        best = np.sort(np.argpartition(-sizes, count - 1, axis=1)[:, :count], axis=1)
        excess = np.take_along_axis(sizes, best, axis=1) - EDGE_FROM / np.sqrt(self.genes.spare)
        self._targets = self.genes.targets[best]
        self._weights = np.where(
            excess > 0, np.copysign(excess, np.take_along_axis(partial.T, best, axis=1)), 0
        )
        self.edges = np.count_nonzero(self._weights, axis=1)

    def scores(self) -> tuple[Scores, np.ndarray]:
        """Each regulator's score, and whether its edges move in mixed directions."""
        contrasts, regulators = self.genes.contrasts, np.flatnonzero(self.edges >= FEWEST_EDGES)
        z = np.full((2, len(contrasts), len(self.edges)), np.nan)
        for j in regulators.tolist():
            z[:, :, j] = self._quick(j)
        size = np.abs(Scores.of(_either(z), contrasts).z)
        for j in promising(size, len(regulators), ALWAYS_GUARDED):
            z[:, :, j] = self.guarded(j)
        scores = Scores.of(_either(z), contrasts)
        together, squares = z[:, scores.contrast, np.arange(z.shape[2])]
        # Edges that move as one also raise the sum of squares, so mixed means that their sum shows far less.
        return scores, squares > np.maximum(2 * np.abs(together), 2)

    def _own(self, j: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        used = self._weights[j] != 0
        return np.full(used.sum(), j), self._targets[j, used], self._weights[j, used].astype(np.float32)

    def _quick(self, j: int) -> np.ndarray:
        regulators, targets, weights = self._own(j)
        x, e = self.pairs.adjusted(regulators, targets)
        return _together([Terms.of(c.phi * x, e, c, self.genes.units) for c in self.genes.contrasts], weights)

    def guarded(self, j: int, every_test: bool = True) -> np.ndarray:
        """2 x contrasts: the score of the weighted sum and of the sum of squares, after the second tests."""
        regulators, targets, weights = self._own(j)
        adjusters = self.pairs.others(regulators, targets)
        edges = Edges(self.genes, regulators, targets, adjusters)
        tests: list[Callable[[], list[Terms]]] = [edges.curved, edges.floored]
        tests += [edges.joint] if every_test and self.genes.spread_moves[j] else []
        plain = edges.plain()
        z = _together(plain, weights)
        for test in tests:
            z = weaker(z, _together(test(), weights))
        if every_test and (adjusters >= 0).any():
            # The same edges must move the same way without their adjusters.
            alone = Edges(self.genes, regulators, targets, adjusters[:, :0]).plain()
            shown = [
                _sum(terms, first.z().astype(np.float32)) for first, terms in zip(plain, alone, strict=True)
            ]
            z = confirmed(z, np.sign(z) * shown)
        return z


def _sum(terms: Terms, weights: np.ndarray) -> np.ndarray:
    return Terms(weights @ terms.products, np.abs(weights) @ terms.squares, terms.contrast, terms.fitted).z()


def _together(by_contrast: list[Terms], weights: np.ndarray) -> np.ndarray:
    z = np.empty((2, len(by_contrast)))
    for number, terms in enumerate(by_contrast):
        contrast = terms.contrast
        z[0, number] = _sum(terms, weights)
        left = max(1 - contrast.spent - terms.fitted, 1e-3)
        z[1, number] = z_of(sum_of_squares(terms.pooled(), len(weights), left))
    return z


def _either(z: np.ndarray) -> np.ndarray:
    """The better of the two tests, at half its worth; positive where the edges grow stronger."""
    return np.where(z[0] < 0, -1, 1) * z_of(2 * p_of(np.abs(z).max(axis=0)))
