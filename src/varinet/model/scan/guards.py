"""The exact test of an edge's slope, and the second tests that rule out what only looks like a change."""

from functools import cached_property

import numpy as np

from varinet.model.scan import loops
from varinet.model.scan.genes import Genes, Regression
from varinet.model.scan.scores import Terms

RESIDUAL_CAP = np.float32(2.5)  # in mean absolute residuals: two deviations of normal noise
SHOWS = 2.326  # a one-sided p-value of 0.01
CURVE_DEGREE = 5
SAMPLES_PER_DEGREE = 20


class Edges:
    """Some regulators and targets, as rows of `genes`, each pair with its adjusters.

    `planted` is added to the targets, to find out what could have been seen.
    """

    def __init__(
        self,
        genes: Genes,
        regulators: np.ndarray,
        targets: np.ndarray,
        adjusters: np.ndarray,
        planted: np.ndarray | None = None,
    ) -> None:
        self.genes, self._regulators, self._targets, self._planted = genes, regulators, targets, planted
        self.y = genes.left[targets] if planted is None else genes.left[targets] + genes.detrend(planted)
        moves = genes.level_moves | genes.spread_moves
        self.regulator_moves = moves[regulators]
        rows = np.column_stack([regulators, adjusters])
        self.any_moves = moves[rows].any(axis=1) | genes.level_moves[targets]
        self._terms = genes.left[rows]
        self._others, self._plain = Regression(self._terms[:, 1:], genes), Regression(self._terms, genes)
        self.x = loops.capped(self._others(self._terms[:, 0]), genes.weights)
        self.residual = self._plain(self.y)

    @cached_property
    def _interactions(self) -> list[np.ndarray]:
        return [self.genes.detrend(contrast.phi * self.x) for contrast in self.genes.contrasts]

    def _bounded(self, model: Regression) -> np.ndarray:
        """Huber's residuals. The cap follows the noise, or a change in noise would be one in slope."""
        detrend, residual = self.genes.detrend, self.residual if model is self._plain else model(self.y)
        sizes = np.abs(residual)
        bounded = model(detrend(loops.huber(residual, sizes, detrend(sizes), RESIDUAL_CAP)))
        return bounded * (self.genes.deviation(bounded) > 1e-3)  # all else is rounding, in a copy of a gene

    def _slopes(self, model: Regression) -> list[Terms]:
        genes, residual = self.genes, self._bounded(model)
        return [
            Terms.of(model(interaction), residual, contrast, genes.units, model.fitted)
            for interaction, contrast in zip(self._interactions, genes.contrasts, strict=True)
        ]

    def plain(self) -> list[Terms]:
        """For each contrast: does the slope change?"""
        return self._slopes(self._plain)

    def products(self) -> np.ndarray:
        """Edges x samples: the plain test's terms, less the contrast."""
        return self.x * self._bounded(self._plain)

    def _curve(self, rows: np.ndarray) -> np.ndarray:
        """Smooth functions of each row: Chebyshev polynomials, flat beyond the outermost hundredths."""
        n = self.genes.n
        ends = np.sort(rows, axis=1)[:, [n // 100, -1 - n // 100]]
        low, high = ends[:, :1], ends[:, 1:]
        v = np.clip(2 * (rows - low) / (high - low + np.float32(1e-6)) - 1, -1, 1)
        terms = np.empty((len(rows), int(np.clip(n // SAMPLES_PER_DEGREE, 2, CURVE_DEGREE)), n), np.float32)
        terms[:, 0], terms[:, 1] = v, 2 * v * v - 1
        for degree in range(2, terms.shape[1]):
            terms[:, degree] = 2 * v * terms[:, degree - 1] - terms[:, degree - 2]
        return self.genes.detrend(terms)

    def given(self, further: np.ndarray) -> list[Terms]:
        """With further terms in the model, which lack the trend: edges x terms x samples."""
        return self._slopes(Regression(np.concatenate([self._terms, further], axis=1), self.genes))

    def curved(self) -> list[Terms]:
        """Given a fixed curve in the regulator, along which its level may move."""
        distinct, which = np.unique(self._regulators, return_inverse=True)
        return self.given(self._curve(self.genes.raw[distinct])[which])

    def floored(self) -> list[Terms]:
        """Given a fixed curve in the target's expected value, such as a floor or a ceiling."""
        raw = self.genes.raw[self._targets]
        return self.given(
            self._curve((raw if self._planted is None else raw + self._planted) - self.residual)
        )

    def joint(self) -> list[Terms]:
        """Does the product of the genes tell the modulator, given smooth functions of each?

        It does not if one gene merely varies more, which makes a noisy regulator's slope steeper.
        """
        genes, remove = self.genes, self.genes.design.for_phi
        x, y = self.x, loops.capped(self._others(self.y), genes.weights)
        model = Regression(remove(np.stack([x * x, y * y, np.abs(x), np.abs(y)], axis=1)), genes)
        product = model(remove(x * y))
        return [
            Terms.of(
                model(np.broadcast_to(contrast.phi, x.shape)), product, contrast, genes.units, model.fitted
            )
            for contrast in genes.contrasts
        ]


def z_scores(terms: list[Terms]) -> np.ndarray:
    return np.array([part.z() for part in terms])


def confirmed(z: np.ndarray, second: np.ndarray) -> np.ndarray:
    """`z` where a less powerful test shows the same at all, and otherwise the weaker of the two."""
    return np.where(second * np.sign(z) > SHOWS, z, weaker(z, second))


def weaker(z: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The smaller of two scores that agree in sign, else 0: a finding must pass every test."""
    return np.sign(z) * np.clip(second * np.sign(z), 0, np.abs(z))
