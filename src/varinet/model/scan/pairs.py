"""Quick scores for all pairs from a few matrix products, and the exact test of co-expression.

Matrices are targets x regulators. Two genes that are both regulators and targets appear twice in them.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from varinet.model.scan.design import Contrast
from varinet.model.scan.genes import Genes, blocks

ADJUSTED = 3  # regulators that each target is adjusted for; with more, fewer findings replicate
DUPLICATE = 1e-3  # the share of its variance below which a gene is a copy of others


class Pairs:
    def __init__(self, genes: Genes) -> None:
        self.genes, self.r, self.regulators = genes, genes.r, genes.regulators
        self.correlation = self._products(genes.weights)
        """Genes x regulators, with a last column for "none"."""
        self.mirror = np.full(genes.count + 1, -1)
        """Each gene's number as a target, or −1."""
        self.mirror[genes.targets] = np.arange(len(genes.targets))
        rows, columns = genes.targets[:, None], np.arange(self.regulators)
        self.testable = genes.usable[rows] & genes.usable[columns] & (rows != columns)
        self.once = self.testable & ((rows > columns) | (self.mirror[columns] < 0))
        """Each testable pair in one direction."""
        self.tested = int(self.once.sum())

    def _products(self, weights: np.ndarray, r: np.ndarray | None = None) -> np.ndarray:
        r = self.r if r is None else r
        return r @ (r[np.r_[: self.regulators, -1]] * weights).T

    @cached_property
    def _tails(self) -> np.ndarray:
        """By how much a pair's products vary more than those of normal genes, as a factor on its score."""
        targets = self.genes.targets
        fourth = self._products(self.genes.weights, self.r**2)[targets, :-1]
        return np.sqrt((1 + 2 * self.correlation[targets, :-1] ** 2) / np.maximum(fourth, 0.1))

    @cached_property
    def adjusters(self) -> np.ndarray:
        """Genes x `ADJUSTED`: the regulators that best predict each target, by forward selection, or −1."""
        chosen = np.full((self.genes.count + 1, ADJUSTED), -1)
        by_chance = (2 * np.log(self.regulators) + 4) / self.genes.spare
        for block in blocks(len(self.genes.targets), self.regulators):
            rows = self.genes.targets[block]
            for step in range(min(ADJUSTED, int(self.genes.spare // 10))):
                partial = (
                    np.abs(_Given(self.correlation, rows, chosen[rows, :step]).partial) * self.testable[block]
                )
                best = partial.argmax(axis=1)
                chosen[rows, step] = np.where(partial.max(axis=1) ** 2 > by_chance, best, -1)
        return chosen

    def others(self, regulators: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Each pair's adjusters: its target's, without its own regulator."""
        chosen = self.adjusters[targets]
        return np.where(chosen == regulators[..., None], -1, chosen)

    def _given(self) -> Iterator[tuple[Any, "_Given"]]:
        """All pairs given their adjusters, in parts, each with its place in a matrix."""
        targets = self.genes.targets
        for block in blocks(len(targets), self.regulators):
            yield block, _Given(self.correlation, targets[block], self.adjusters[targets[block]])
        # A target's own adjusters, each given the others.
        numbers, places = np.nonzero(self.adjusters[targets] >= 0)
        rows = targets[numbers]
        columns = self.adjusters[rows, places]
        given = _Given(self.correlation, rows, self.others(columns, rows), columns[:, None])
        yield (numbers[:, None], columns[:, None]), given

    def partial(self) -> np.ndarray:
        partial = np.empty(self.testable.shape, np.float32)
        for place, given in self._given():
            partial[place] = given.partial
        return partial * self.testable

    def quick(self, contrast: Contrast) -> tuple[np.ndarray, np.ndarray]:
        """The scores of co-expression and of the direct change, as if all samples were independent."""
        genes, weights = self.genes, contrast.phi * self.genes.weights
        moved, own = self._products(weights), self.r**2 @ weights
        rho = self.correlation[genes.targets, :-1]
        together = moved[genes.targets, :-1] - rho / 2 * (own[genes.targets, None] + own[: self.regulators])
        together /= np.maximum(1 - rho**2, DUPLICATE)
        direct = np.empty_like(together)
        for place, given in self._given():
            direct[place] = given.change(moved, own)
        error = np.float32(np.linalg.norm(weights) * np.sqrt(genes.n / genes.spare))
        scale = np.where(self.testable, self._tails / error, np.float32(np.nan))
        return together * scale, direct * scale

    def coexpression(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Pairs x samples: each sample's influence on the pair's correlation, on Fisher's scale."""
        a, b = self.r[first], self.r[second]
        product = a * b
        rho = (product @ self.genes.weights)[:, None]
        return (product - rho / 2 * (a * a + b * b)) * (1 - rho**2 > DUPLICATE)

    def coexpression_z(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return self.genes.z(lambda block: self.coexpression(first[block], second[block]), len(first))

    def adjusted(self, regulators: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Pairs x samples: the regulator without the adjusters, and the target without all of them."""
        others = self.others(regulators, targets)
        given = _Given(self.correlation, targets, others, regulators[:, None])
        on_x, on_y = (given.whiten.swapaxes(1, 2) @ part for part in (given.x, given.y))
        slope = given.slope[:, :, None]
        mix = np.zeros((len(targets), 2, ADJUSTED + 2), np.float32)
        mix[:, 0, 0], mix[:, 0, 2:] = 1, -on_x[:, :, 0]
        mix[:, 1, 0], mix[:, 1, 1], mix[:, 1, 2:] = -slope[:, 0, 0], 1, (slope * on_x - on_y)[:, :, 0]
        both = mix @ self.r[np.c_[regulators, targets, others]]
        return both[:, 0], both[:, 1]


class _Given:
    """The targets `rows` against the regulators `columns` (by default all), given each row's `adjusters`."""

    def __init__(
        self,
        correlation: np.ndarray,
        rows: np.ndarray,
        adjusters: np.ndarray,
        columns: np.ndarray | None = None,
    ) -> None:
        self.rows, self.adjusters, self.columns = rows[:, None], adjusters, columns
        gram = (
            self._among(correlation) + np.eye(adjusters.shape[1], dtype=np.float32) * (adjusters < 0)[:, None]
        )
        self.whiten = np.linalg.inv(np.linalg.cholesky(gram))
        self.x, self.y, direct = self._parts(correlation)
        covariance = direct - (self.y.swapaxes(1, 2) @ self.x)[:, 0]
        variance = 1 - np.einsum("taj,taj->tj", self.x, self.x)
        self.x_variance = np.where(variance > DUPLICATE, variance, np.inf)
        self.y_variance = np.maximum(1 - (self.y**2).sum(axis=1), DUPLICATE)
        self.slope = covariance / self.x_variance
        self.partial = covariance / np.sqrt(self.x_variance * self.y_variance)

    def _among(self, matrix: np.ndarray) -> np.ndarray:
        return matrix[self.adjusters[:, :, None], self.adjusters[:, None]]

    def _parts(self, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The regulators and the target with the whitened adjusters, and with each other."""
        if self.columns is None:
            x, direct = matrix[self.adjusters, :-1], matrix[self.rows[:, 0], :-1]
        else:
            x, direct = (
                matrix[self.adjusters[:, :, None], self.columns[:, None]],
                matrix[self.rows, self.columns],
            )
        return self.whiten @ x, self.whiten @ matrix[self.rows, self.adjusters][:, :, None], direct

    def change(self, moved: np.ndarray, own: np.ndarray) -> np.ndarray:
        """Σ φ x e in units of its deviation, from the products `moved` = Σ φ r r and their diagonal."""
        x, y, direct = self._parts(moved)
        among = self.whiten @ self._among(moved) @ self.whiten.swapaxes(1, 2)
        across = direct + ((among @ self.y - y).swapaxes(1, 2) @ self.x - self.y.swapaxes(1, 2) @ x)[:, 0]
        own = own[: x.shape[2]] if self.columns is None else own[self.columns]
        alone = own + np.einsum("taj,taj->tj", self.x, among @ self.x - 2 * x)
        noise = self.y_variance * np.maximum(1 - self.partial**2, DUPLICATE)
        return (across - self.slope * alone) / np.sqrt(self.x_variance * noise)
