"""Whether a regulator's edges change together."""

from collections.abc import Iterator

import numpy as np
from scipy.special import chdtrc

from varinet.config.model import CALLED
from varinet.model.scan.guards import Edges, confirmed, weaker
from varinet.model.scan.pair_loops import edge_overlaps
from varinet.model.scan.pairs import Pairs
from varinet.model.scan.scores import Scores, Terms, sum_of_squares
from varinet.model.scan.significance import p_of, q_values, z_of

MOST_EDGES = 40
FEWEST_EDGES = 2
ALWAYS_EXACT = 5
EDGE_FROM = 2.0  # standard errors of a partial correlation, which are taken off each edge's weight


class Wiring:
    """A regulator's edges are its largest partial correlations with targets.

    Its two tests lie along a first axis: the sum of the edges' changes, weighted by their strengths, and the
    sum of their squares, which also sees mixed directions.
    """

    def __init__(self, pairs: Pairs) -> None:
        self.pairs, self.genes = pairs, pairs.genes
        self._targets, strengths = pairs.strongest(min(MOST_EDGES, len(self.genes.targets)))
        threshold = np.float32(EDGE_FROM / np.sqrt(self.genes.spare))
        self._weights = strengths - np.clip(strengths, -threshold, threshold)
        self.edges = np.count_nonzero(self._weights, axis=1)
        self.places = (self._targets * pairs.regulators + np.arange(pairs.regulators)[:, None]).ravel()

    def scores(self, quick: np.ndarray) -> tuple[Scores, np.ndarray]:
        """Each regulator's score and whether its edges move both ways. `quick` is contrasts x `places`."""
        contrasts, z = self.genes.contrasts, self._quick(quick)
        scores, tried, finished = Scores.of(_either(z), contrasts), set[int](), set[int]()
        # The best few are tested in any case, since their quick scores may just fall short.
        best = np.argsort(np.nan_to_num(scores.p, nan=2), kind="stable")[:ALWAYS_EXACT]
        called = [*best[self.edges[best] >= FEWEST_EDGES].tolist(), *_called(scores)]
        while waiting := set(called) - finished:
            reach = CALLED * len(called) / np.count_nonzero(self.edges >= FEWEST_EDGES)
            for j in waiting:
                for own in self.tests(j):
                    z[:, :, j] = own
                    # Further tests could only lower it. If it is called after all, it takes them next time.
                    if j not in tried and Scores.of(_either(own)[:, None], contrasts).p[0] > reach:
                        break
                else:
                    finished.add(j)
            tried |= waiting
            called = _called(scores := Scores.of(_either(z), contrasts))
        order = sorted(called, key=lambda j: -abs(scores.z[j]))
        for rank, j in enumerate(order):
            z[:, :, j] = self._given_stronger(j, z[:, :, j], order[:rank], scores.contrast)
        scores = Scores.of(_either(z), contrasts)
        together, squares = z[:, scores.contrast, np.arange(z.shape[2])]
        # Edges that move as one also raise the sum of squares, so mixed means that their sum shows far less.
        return scores, squares > np.maximum(2 * np.abs(together), 2)

    def _quick(self, quick: np.ndarray) -> np.ndarray:
        """Two edges' scores correlate as their targets' residuals do, given the regulator."""
        genes, pairs, count, used = self.genes, self.pairs, len(self.edges), self._weights != 0
        variance, squares = edge_overlaps(
            pairs.correlation,
            genes.r,
            genes.weights,
            pairs.adjusters,
            genes.targets[self._targets],
            self._weights,
        )
        own = np.nan_to_num(quick.reshape(-1, *used.shape)) * used
        z = np.empty((2, len(quick), count))
        z[0] = (own * self._weights).sum(axis=2) / np.sqrt(np.maximum(variance, 1e-20))
        z[1] = squares / np.maximum(self.edges, 1) + 1e-20
        z[1] = z_of(chdtrc(self.edges / z[1], (own**2).sum(axis=2) / z[1]))
        return np.where(self.edges >= FEWEST_EDGES, z, np.nan)

    def _own(self, j: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        used = self._weights[j] != 0
        return np.full(used.sum(), j), self.genes.targets[self._targets[j, used]], self._weights[j, used]

    def _given_stronger(self, j: int, z: np.ndarray, stronger: list[int], contrast: np.ndarray) -> np.ndarray:
        """A regulator that correlates with a changing one inherits its signal in their shared targets."""
        regulators, targets, weights = self._own(j)
        shared = np.isin(self.genes.targets[self._targets[stronger]], targets).sum(axis=1)
        inherited = shared * np.abs(self.pairs.correlation[j, stronger])
        if not inherited.any():
            return z
        leader = stronger[int(inherited.argmax())]
        terms = self.genes.left[leader] * np.array(
            [np.ones(self.genes.n), self.genes.contrasts[contrast[leader]].phi], np.float32
        )
        edges = Edges(self.genes, regulators, targets, self.pairs.others(regulators, targets))
        further = np.broadcast_to(self.genes.detrend(terms), (len(targets), *terms.shape))
        return weaker(z, _together(edges.given(further), weights))

    def tests(self, j: int, curves_only: bool = False) -> Iterator[np.ndarray]:
        """2 x contrasts: a regulator's exact scores, and then what is left after each of the second tests."""
        regulators, targets, weights = self._own(j)
        edges = Edges(self.genes, regulators, targets, adjusters := self.pairs.others(regulators, targets))
        plain = edges.plain()
        each = np.array([terms.z() for terms in plain], np.float32)
        # One edge that changes is a direct change, and not yet a regulator's.
        rest = [np.arange(len(weights)) != np.abs(own).argmax() for own in each]
        without = [
            _together([terms.rows(kept)], weights[kept]) for terms, kept in zip(plain, rest, strict=True)
        ]
        whole, rest_z = _together(plain, weights), np.hstack(without)
        z = weaker(whole, rest_z)
        if not edges.any_moves.any():  # a sum of squares owes much to its largest, even if all edges change
            z[1] = confirmed(whole[1], rest_z[1])
        yield z
        for test, moves in ((edges.curved, edges.regulator_moves), (edges.floored, edges.any_moves)):
            yield (z := (weaker if moves.any() else confirmed)(z, _together(test(), weights)))
        if curves_only:
            return
        if self.genes.spread_moves[j]:
            yield (z := weaker(z, _together(edges.joint(), weights)))
        if (adjusters >= 0).any():  # the same edges must move the same way without their adjusters
            alone = Edges(self.genes, regulators, targets, adjusters[:, :0]).plain()
            shown = [_sum(terms, own) for own, terms in zip(each, alone, strict=True)]
            yield confirmed(z, np.sign(z) * shown)


def _called(scores: Scores) -> list[int]:
    return np.flatnonzero(q_values(scores.p) < CALLED).tolist()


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
