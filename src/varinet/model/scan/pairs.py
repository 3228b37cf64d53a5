"""Quick scores for all pairs, from a few matrix products.

Matrices are targets x regulators. Two genes that are both regulators and targets appear twice in them.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from varinet.model.prior import prior_trust
from varinet.model.scan import pair_loops
from varinet.model.scan.genes import Genes
from varinet.model.scan.scores import Scores
from varinet.model.scan.significance import LARGEST, Favour, p_of, z_of

ADJUSTED = 3  # regulators that each target is adjusted for; with more, fewer findings replicate


class Quick(NamedTuple):
    together: Scores
    """Of co-expression, for the pairs that are `once`."""
    direct: Scores
    each: np.ndarray
    """2 x contrasts x the places asked for: each contrast's own scores of those two kinds."""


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

    def _products(self, rows: np.ndarray, weights: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        """With positive weights, so that the square of the regulators costs half as much."""
        rows, count = rows * np.sqrt(weights), self.regulators
        out = np.empty((len(rows), count + 1), np.float32) if out is None else out
        own = rows if len(rows) == count + 1 else rows[np.r_[:count, -1]]
        np.matmul(own, own.T, out=out[: count + 1])
        np.matmul(rows[count:], own.T, out=out[count:])
        return out

    @cached_property
    def adjusters(self) -> np.ndarray:
        """Genes x `ADJUSTED`: the regulators that best predict each target, by forward selection, or −1."""
        chosen = np.full((self.genes.count + 1, ADJUSTED), -1)
        by_chance = np.sqrt((2 * np.log(self.regulators) + 4) / self.genes.spare)
        steps, targets = min(ADJUSTED, int(self.genes.spare // 10)), self.genes.targets
        pair_loops.choose_adjusters(self.correlation, targets, self.testable, steps, by_chance, chosen)
        return chosen

    def others(self, regulators: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Each pair's adjusters: its target's, without its own regulator."""
        chosen = self.adjusters[targets]
        return np.where(chosen == regulators[..., None], -1, chosen)

    def strongest(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Regulators x `count`: the targets of the largest partial correlations, in order, and those."""
        keys = np.tile(np.arange(-count, 0), (self.regulators, 1))
        pair_loops.strongest_edges(self.correlation, self.genes.targets, self.adjusters, self.testable, keys)
        numbers = (keys & pair_loops.SIZE_BITS) >> 1
        order = np.argsort(self.genes.targets[numbers], axis=1)
        keys, numbers = (np.take_along_axis(part, order, axis=1) for part in (keys, numbers))
        sizes = (keys >> 32).astype(np.int32).view(np.float32)
        return numbers, np.where(keys & 1, -sizes, sizes)

    def quick(self, places: np.ndarray, scale: np.ndarray | None = None) -> Quick:
        """As if all samples were independent, unless shrunk by `scale`, which is 2 x contrasts."""
        genes, contrasts, squares = self.genes, self.genes.contrasts, self.r**2
        moved = np.empty((len(contrasts), *self.correlation.shape), np.float32)
        own = np.empty(moved.shape[:2], np.float32)
        for number, contrast in enumerate(contrasts):
            error = np.linalg.norm(contrast.phi * genes.weights) * np.sqrt(genes.n / genes.spare)
            phi = contrast.phi / np.float32(error)
            # A constant added to φ adds a multiple of the correlations, to which neither score responds.
            weights = (phi - phi.min()) * genes.weights
            self._products(self.r, weights, moved[number])
            own[number] = squares @ weights
        # What each contrast's score is worth among them all, in steps of a hundredth.
        beyond = np.log1p(-np.minimum(p_of(np.arange(100 * LARGEST + 1) / 100), 1 - 1e-16))
        worth = np.array([z_of(-np.expm1(beyond / contrast.weight)) for contrast in contrasts], np.float32)
        leading = np.array([number - (contrast.shape == "bend") for number, contrast in enumerate(contrasts)])
        scale = np.ones((2, len(contrasts))) if scale is None else scale
        # A row's pairs that are not `once` lie at its end, if all regulators are targets.
        stops = np.clip(
            genes.targets,
            np.flatnonzero(self.mirror[: self.regulators] < 0).max(initial=-1) + 1,
            self.regulators,
        )
        together, direct = (
            tuple(np.empty(self.once.shape, kind) for kind in ("f4", "i2", "i1")) for _ in range(2)
        )
        order, each = np.argsort(places), np.empty((2, len(contrasts), len(places)), np.float32)
        each[:, :, order] = pair_loops.quick_scores(
            (self.correlation, moved, own, self._products(squares, genes.weights)),
            (genes.targets, self.adjusters, self.testable, stops),
            (scale.astype(np.float32), worth, leading),
            places[order],
            together,
            direct,
        )
        return Quick(Scores(*together), Scores(*direct), each)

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
