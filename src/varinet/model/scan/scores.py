"""From per-sample terms to z scores, p-values and q-values. Every kind of change is tested here."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, ndtr, ndtri, stdtr

from varinet.model.scan.design import Contrast, Units

TINY = 1e-300
GROUPS = 64  # the units are pooled into this many for a sum of squares, whose cost is their cube
EXACT_RANKS = 100_000  # beyond these best pairs, a q-value may be up to a thousandth too large
PROMISING = 0.25  # a quick score is worked out exactly if it would pass at this false discovery rate


def z_of(p: np.ndarray) -> np.ndarray:
    """The size of the normal score whose two-sided p-value is `p`."""
    return -ndtri(np.clip(p, TINY, 1) / 2)


def p_of(z: np.ndarray) -> np.ndarray:
    return np.maximum(2 * ndtr(-np.abs(z).astype(float)), TINY)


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

    @property
    def slope(self) -> np.ndarray:
        return self.products.sum(axis=-1) / (self.squares.sum(axis=-1) + 1e-20)

    def shuffled_variance(self) -> np.ndarray:
        """Of the summed products, if the noise is the same at every value of the modulator."""
        noise = self.products**2 / (self.squares + np.float32(1e-20))
        return noise @ self.contrast.shares.astype(noise.dtype) * self.squares.sum(axis=-1)

    def z(self) -> np.ndarray:
        """The weaker of two t tests, one with equal noise and one with a sandwich variance.

        The first fails where noise differs along the modulator. The second fails where a few samples carry
        the contrast and happen to agree, as the mutants of a rare mutation do in a gene that is mostly off.
        """
        contrast, products, squares = self.contrast, self.products, self.squares
        total, information = products.sum(axis=-1, dtype=float), squares.sum(axis=-1) + np.float32(1e-20)
        left = max(1 - contrast.spent - self.fitted, 1e-3)
        free = max(contrast.size * left - 1, 1.0)
        explained = np.minimum(total**2 / (contrast.size * self.shuffled_variance() + 1e-30), 1 - 1e-12)
        equal = stdtr(free, -np.sqrt(free * explained / (1 - explained)))

        held = squares / information[..., None]
        residuals = products - held * total.astype(products.dtype)[..., None]
        sandwich = (residuals**2 / np.maximum(1 - held, 1e-3)).sum(axis=-1) / left
        carriers = np.clip(1 / ((held**2).sum(axis=-1) + 1e-30) - 1, 1, free)
        unequal = stdtr(carriers, -np.abs(total) / np.sqrt(sandwich + 1e-30))
        return np.sign(total) * z_of(2 * np.maximum(equal, unequal))

    def pooled(self) -> np.ndarray:
        """The standardised terms, summed in at most `GROUPS` groups that each span the whole contrast."""
        scaled = self.products / np.sqrt(self.shuffled_variance() + np.float32(1e-30))[..., None]
        count = scaled.shape[-1]
        if count <= GROUPS:
            return scaled
        order = np.argsort(self.squares.reshape(-1, count).sum(axis=0), kind="stable")
        return scaled @ np.eye(GROUPS, dtype=scaled.dtype)[np.argsort(order) % GROUPS]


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


def q_values(p: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """Benjamini and Hochberg's. NaN is no test."""
    known = np.flatnonzero(~np.isnan(p))
    weighted = p[known] if weights is None else p[known] / weights[known]
    order = np.argsort(weighted, kind="stable")
    levels = weighted[order] * len(known) / np.arange(1, len(known) + 1)
    q = np.full(len(p), np.nan)
    q[known[order]] = np.minimum(np.minimum.accumulate(levels[::-1])[::-1], 1)
    return q


@dataclass(frozen=True)
class Ranking:
    """The same q-values among very many scores, as a function of the score."""

    sizes: np.ndarray
    """Rising."""
    levels: np.ndarray
    tested: int

    @classmethod
    def of(cls, z: np.ndarray) -> "Ranking":
        sizes = np.sort(np.abs(z[~np.isnan(z)]))
        ranks = np.arange(1, min(len(sizes), EXACT_RANKS) + 1)
        if len(sizes) > EXACT_RANKS:
            ranks = np.r_[ranks, np.geomspace(EXACT_RANKS, len(sizes), 7000).round().astype(int)]
        kept = sizes[-ranks[::-1]]
        return cls(
            kept, np.minimum.accumulate(np.minimum(p_of(kept) * len(sizes) / ranks[::-1], 1)), len(sizes)
        )

    def cut(self, level: float) -> float:
        """The smallest size of a score whose q-value is below `level`."""
        return float(self.sizes[self.levels < level].min(initial=np.inf))

    def q(self, z: np.ndarray) -> np.ndarray:
        if not self.tested:
            return np.full(z.shape, np.nan)
        place = np.searchsorted(self.sizes, np.abs(z).astype(self.sizes.dtype), "right") - 1
        return np.where(np.isnan(z), np.nan, self.levels[np.maximum(place, 0)])


def promising(size: np.ndarray, tested: int, at_least: int) -> np.ndarray:
    """The places of the quick |z| that might be called, and of the `at_least` largest. NaN is no test."""
    flat = np.nan_to_num(size.ravel(), nan=-1)
    count = min(at_least, int((flat >= 0).sum()))
    if not count:
        return np.empty(0, int)
    level = np.partition(flat, -count)[-count]
    # The cut of Benjamini and Hochberg, found from above without sorting all scores.
    cut, above = 0.0, flat
    while len(above):
        last, cut = cut, float(z_of(np.array(PROMISING * len(above) / tested)))
        if cut <= last:
            break
        above = above[above >= cut]
    return np.flatnonzero(flat >= (min(level, cut) if len(above) else level))
