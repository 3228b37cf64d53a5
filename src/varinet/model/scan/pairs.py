"""Quick scores for all pairs, from a few matrix products.

Matrices are targets x regulators. Two genes that are both regulators and targets appear twice in them.
"""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from varinet.model.prior import prior_trust
from varinet.model.scan import loops
from varinet.model.scan.design import Contrast
from varinet.model.scan.genes import Genes, blocks
from varinet.model.scan.significance import Favour

ADJUSTED = 3  # regulators that each target is adjusted for; with more, fewer findings replicate


class Pairs:
    def __init__(self, genes: Genes) -> None:
        self.genes, self.r, self.regulators = genes, genes.r, genes.regulators
        self.correlation = self._products(self.r, genes.weights)
        """Genes x regulators, with a last row and column of zeros."""
        self.mirror = np.full(genes.count + 1, -1)
        """Each gene's number as a target, or −1."""
        self.mirror[genes.targets] = np.arange(len(genes.targets))
        rows, columns = genes.targets[:, None].astype(np.int32), np.arange(self.regulators, dtype=np.int32)
        self.testable = genes.usable[rows] & genes.usable[columns] & (rows != columns)
        self.once = self.testable & ((rows > columns) | (self.mirror[columns] < 0))
        """Each testable pair in one direction."""
        self.tested = np.count_nonzero(self.once)

    @cached_property
    def favour(self) -> Favour:
        """A prior's pairs, in both directions. They never take more than half of the error rate."""
        problem = self.genes.problem
        if problem.known is None:
            return Favour()
        places = np.ravel_multi_index(problem.known.nonzero(), self.once.shape)
        places = np.union1d(places, self.mirrored(places))
        most = self.tested / max(self.once.flat[places].sum(), 1) - 1
        return Favour(places, 1.0 if problem.only_known else max(min(prior_trust(problem), most), 1.0))

    def _products(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """With positive weights, so that the square of the regulators costs half as much."""
        rows, count = rows * np.sqrt(weights), self.regulators
        if len(rows) == count + 1:
            return rows @ rows.T
        own = rows[np.r_[:count, -1]]
        return np.vstack([(own @ own.T)[:-1], rows[count:] @ own.T])

    def _inverses(self, adjusters: np.ndarray) -> np.ndarray:
        among = self.correlation[adjusters[:, :, None], adjusters[:, None]]
        return np.linalg.inv(among + np.eye(ADJUSTED, dtype=np.float32) * (adjusters < 0)[:, None])

    def _given(
        self,
        loop: Callable[..., None],
        targets: np.ndarray,
        adjusters: np.ndarray,
        only: np.ndarray | None = None,
    ) -> np.ndarray:
        """`loop` for each target with all regulators, or with `only` one."""
        out = np.empty((len(targets), self.regulators if only is None else 1), np.float32)
        loop(targets, adjusters, self._inverses(adjusters), 0 * targets if only is None else only, out)
        return out

    def _all_given(self, loop: Callable[..., None]) -> np.ndarray:
        targets = self.genes.targets
        out = self._given(loop, targets, self.adjusters[targets])
        # A target's own adjusters, each given the others.
        numbers, places = np.nonzero(self.adjusters[targets] >= 0)
        rows = targets[numbers]
        columns = self.adjusters[rows, places]
        out[numbers, columns] = self._given(loop, rows, self.others(columns, rows), columns)[:, 0]
        return out

    @cached_property
    def adjusters(self) -> np.ndarray:
        """Genes x `ADJUSTED`: the regulators that best predict each target, by forward selection, or −1."""
        chosen = np.full((self.genes.count + 1, ADJUSTED), -1)
        by_chance = np.sqrt((2 * np.log(self.regulators) + 4) / self.genes.spare)
        loop = partial(loops.partial_correlations, self.correlation)
        for block in blocks(len(self.genes.targets), self.regulators):
            rows = self.genes.targets[block]
            for step in range(min(ADJUSTED, int(self.genes.spare // 10))):
                sizes = np.abs(self._given(loop, rows, chosen[rows])) * self.testable[block]
                best = sizes.argmax(axis=1)
                chosen[rows, step] = np.where(sizes[np.arange(len(rows)), best] > by_chance, best, -1)
        return chosen

    def others(self, regulators: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Each pair's adjusters: its target's, without its own regulator."""
        chosen = self.adjusters[targets]
        return np.where(chosen == regulators[..., None], -1, chosen)

    def partial(self) -> np.ndarray:
        """The correlations given the adjusters."""
        return self._all_given(partial(loops.partial_correlations, self.correlation)) * self.testable

    def residuals(self) -> np.ndarray:
        """Targets x samples: what their adjusters leave, weighted and of length 1."""
        targets = self.genes.targets
        adjusters, left = self.adjusters[targets], self.r[targets]
        slopes = (self._inverses(adjusters) @ self.correlation[targets[:, None], adjusters][:, :, None])[
            :, :, 0
        ]
        for rows, slope in zip(adjusters.T, slopes.T, strict=True):
            left -= slope[:, None] * self.r[rows]
        return left * np.sqrt(self.genes.weights) / self.genes.deviation(left)

    @cached_property
    def _tails(self) -> np.ndarray:
        """A factor for pairs whose products vary more than those of normal genes; NaN if untestable."""
        targets, factors = self.genes.targets, np.empty(self.testable.shape, np.float32)
        fourth = self._products(self.r**2, self.genes.weights)
        for block in blocks(len(targets), self.regulators):
            rho, rows = self.correlation[targets[block], :-1], fourth[targets[block], :-1]
            factors[block] = np.sqrt((1 + 2 * rho * rho) / np.maximum(rows, np.float32(0.1)))
        factors[~self.testable] = np.nan
        return factors

    def quick(self, contrast: Contrast) -> tuple[np.ndarray, np.ndarray]:
        """The scores of co-expression and of the direct change, as if all samples were independent."""
        genes = self.genes
        error = np.linalg.norm(contrast.phi * genes.weights) * np.sqrt(genes.n / genes.spare)
        phi = contrast.phi / np.float32(error)
        # A constant added to φ adds a multiple of the correlations, to which neither score responds.
        weights = (phi - phi.min()) * genes.weights
        moved, together = self._products(self.r, weights), np.empty(self.testable.shape, np.float32)
        loops.correlation_scores(self.correlation, moved, self.r**2 @ weights, genes.targets, together)
        direct = self._all_given(partial(loops.slope_scores, self.correlation, moved))
        return np.multiply(together, self._tails, out=together), np.multiply(direct, self._tails, out=direct)

    def sample(self, count: int) -> np.ndarray:
        """The places of that many random pairs, or of all if there are no more."""
        rng = np.random.default_rng(0)
        if self.tested <= 4 * count:
            return rng.permutation(np.flatnonzero(self.once))[:count]
        places = rng.choice(
            self.once.size, min(2 * count * self.once.size // self.tested, self.once.size), False
        )
        return places[self.once.flat[places]][:count]

    def genes_at(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the regulators and of the targets at flat places of a matrix."""
        targets, regulators = np.divmod(places, self.regulators)
        return regulators, self.genes.targets[targets]

    def mirrored(self, places: np.ndarray) -> np.ndarray:
        """The places of the same pairs the other way round; their own if that is not tested."""
        regulators, targets = self.genes_at(places)
        number = self.mirror[regulators]
        return np.where(
            (number >= 0) & (targets < self.regulators), number * self.regulators + targets, places
        )
