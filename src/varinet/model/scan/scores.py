"""From per-sample terms to z scores. Every kind of change is tested here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import chdtrc, stdtr

from varinet.model.scan import loops
from varinet.model.scan.design import GROUPS, Contrast, Units
from varinet.model.scan.significance import TINY, p_of, q_values, z_of

PROMISING = 0.25  # a quick score is worked out exactly if it would pass at this false discovery rate


@dataclass(frozen=True)
class Terms:
    """The slope of responses e on a regressor d, as each unit's mean of d·e and of d². Rows are tests."""

    products: np.ndarray
    squares: np.ndarray
    contrast: Contrast
    fitted: float = 0.0
    """The share of the samples that the model's own coefficients use up."""

    @classmethod
    def of(
        cls, d: np.ndarray, e: np.ndarray, contrast: Contrast, units: Units, fitted: float = 0.0
    ) -> "Terms":
        return cls(units.mean(d * e), units.mean(d * d), contrast, fitted)

    def rows(self, kept: np.ndarray) -> "Terms":
        return Terms(self.products[kept], self.squares[kept], self.contrast, self.fitted)

    @property
    def slope(self) -> np.ndarray:
        return self.products.sum(axis=-1) / (self.squares.sum(axis=-1) + 1e-20)

    @cached_property
    def _tests(self) -> np.ndarray:
        products, squares = (
            np.ascontiguousarray(part.reshape(-1, part.shape[-1]), np.float32)
            for part in (self.products, self.squares)
        )
        left = max(1 - self.contrast.spent - self.fitted, 1e-3)
        return loops.t_tests(products, squares, self.contrast.shares, self.contrast.size, left)

    def z(self) -> np.ndarray:
        """The weaker of two t tests, one with equal noise and one with a sandwich variance.

        The first fails where noise differs along the modulator. The second fails where a few samples carry
        the contrast and happen to agree, as the mutants of a rare mutation do in a gene that is mostly off.
        """
        total, size, squares, free = self._tests[0], self._tests[2], self._tests[3:5], self._tests[5:]
        if (few := (free[1] < loops.MANY) | (size > loops.FAR)).any():
            size[few] = z_of(2 * stdtr(free[:, few], -np.sqrt(squares[:, few])).max(axis=0))
        return (np.sign(total) * size).reshape(self.products.shape[:-1])

    def pooled(self) -> np.ndarray:
        """Tests x groups of units: the standardised terms."""
        groups = self.contrast.groups
        sums = loops.pooled(np.ascontiguousarray(self.products, np.float32), groups, min(len(groups), GROUPS))
        return sums / np.sqrt(self._tests[1] + 1e-30)[:, None].astype(np.float32)


def sum_of_squares(pooled: np.ndarray, expected: np.ndarray | float, left: float) -> np.ndarray:
    """The p-value of Σ z² over the last but one axis, however the scores are correlated.

    Flipping the sign of whole groups gives its null distribution, whose first three moments are matched
    by a χ². `expected` is the sum of the rows' variances, and `left` the share of the units not spent.
    """
    gram = (pooled.swapaxes(-1, -2) @ pooled).astype(float)
    total, own = gram.sum(axis=(-1, -2)), np.einsum("...ii->...i", gram)
    excess = total - np.maximum(own.sum(axis=-1), expected) / left
    own[...] = 0
    variance = 2 * (gram**2).sum(axis=(-1, -2)) / left**2 + 1e-30
    skewness = 8 * ((gram @ gram) * gram).sum(axis=(-1, -2)) / left**3 / variance**1.5
    free = 8 / np.maximum(skewness, 0.1) ** 2
    return np.maximum(chdtrc(free, np.maximum(free + excess * np.sqrt(2 * free / variance), 0)), TINY)


@dataclass(frozen=True)
class Scores:
    """For each test, the evidence over all contrasts."""

    z: np.ndarray
    """Positive where the quantity rises with the modulator, or is higher in the class that stands out."""
    contrast: np.ndarray
    """The one that stands out."""
    sign: np.ndarray
    """Of that contrast's own score."""

    @classmethod
    def of(cls, z: np.ndarray, contrasts: Sequence[Contrast]) -> "Scores":
        """From contrasts x tests, by Šidák's correction with the contrasts' weights."""
        if len(contrasts) == 1:
            return cls(z[0], np.zeros(z.shape[1], np.int16), np.sign(np.nan_to_num(z[0])).astype(np.int8))
        weights = np.array([contrast.weight for contrast in contrasts])[:, None]
        p = -np.expm1(np.log1p(-np.minimum(p_of(z), 1 - 1e-16)) / weights)
        best, tests = np.nan_to_num(p, nan=2).argmin(axis=0), np.arange(z.shape[1])
        # A bend follows its slope in the list, and it is the slope that says which end is higher.
        leading = best - np.array([contrast.shape == "bend" for contrast in contrasts])[best]
        signed = np.where(z[np.maximum(leading, 0), tests] < 0, -1, 1) * z_of(p[best, tests])
        return cls(signed, best.astype(np.int16), np.sign(np.nan_to_num(z[best, tests])).astype(np.int8))

    @property
    def p(self) -> np.ndarray:
        return p_of(self.z)


def promising(scores: Scores, weights: np.ndarray, at_least: int) -> np.ndarray:
    """The places of the quick scores that might be called once worked out exactly, and of the best."""
    best = np.argsort(np.nan_to_num(scores.p / weights, nan=np.inf), kind="stable")[:at_least]
    return np.union1d(np.flatnonzero(q_values(scores.p, weights) < PROMISING), best)
