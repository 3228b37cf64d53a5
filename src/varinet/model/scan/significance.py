"""Between z scores, p-values and q-values. Light to import, since reading a result needs it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.special import ndtr, ndtri

TINY = 1e-300
FAVOURED_BELOW = 0.05  # no weight makes a call of a larger p-value
STEPS = 1000  # into which a `Ranking` cuts each unit of z
LARGEST = 38  # score whose p-value a float still holds


def z_of(p: np.ndarray | float) -> np.ndarray:
    """The size of the normal score whose two-sided p-value is `p`."""
    return -ndtri(np.clip(p, TINY, 1) / 2) + 0.0


def p_of(z: np.ndarray) -> np.ndarray:
    return np.maximum(2 * ndtr(-np.abs(z).astype(float)), TINY)


def q_values(p: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """Benjamini and Hochberg's. NaN is no test. `weights` have a mean of 1."""
    known = np.flatnonzero(~np.isnan(p))
    weighted = p[known] if weights is None else p[known] / weights[known]
    order = np.argsort(weighted, kind="stable")
    levels = weighted[order] * len(known) / np.arange(1, len(known) + 1)
    q = np.full(len(p), np.nan)
    q[known[order]] = np.minimum(np.minimum.accumulate(levels[::-1])[::-1], 1)
    return np.maximum(q, p)  # a heavy weight could take it below


@dataclass(frozen=True)
class Favour:
    """A weight for some of many tests. Dividing their p-values by it is weighted Benjamini–Hochberg, if the
    `Ranking` counts each of them that many times."""

    places: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    """Sorted."""
    weight: float = 1.0

    def holds(self, places: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.places, places, "right") > np.searchsorted(self.places, places)

    def weighted(self, z: np.ndarray, places: np.ndarray) -> np.ndarray:
        """The sizes by which the scores at `places` of the matrix `z` are ranked."""
        sizes = np.abs(z.flat[places])
        if self.weight > 1:
            own = self.holds(places) & (sizes > z_of(FAVOURED_BELOW))
            sizes[own] = z_of(p_of(sizes[own]) / self.weight)
        return sizes


@dataclass(frozen=True)
class Ranking:
    """The same q-values among very many scores. Their sizes are rounded down, which can only raise q."""

    counts: np.ndarray
    """How many scores have each size, in steps of 1 / `STEPS`."""
    adaptive: bool = False
    """Whether to count only the share of the tests that look null, after Storey."""
    extra: float = 0.0
    """By how much the tests' weights add up to more than their number."""

    @property
    def tested(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def _levels(self) -> np.ndarray:
        used, levels = np.flatnonzero(self.counts), np.ones(len(self.counts))
        null = min(2 * self.counts[: int(z_of(0.5) * STEPS) + 1].sum() + 2, self.tested)
        null = max(null, self.tested / 2) if self.adaptive else self.tested
        levels[used] = p_of(used / STEPS) * (null + self.extra) / self.counts[used][::-1].cumsum()[::-1]
        return np.minimum.accumulate(np.minimum(levels, 1))

    def q(self, z: np.ndarray) -> np.ndarray:
        step = np.fmin(np.abs(z).astype(float) * STEPS, len(self.counts) - 1).astype(int)
        return np.where(np.isnan(z), np.nan, self._levels[step])

    def cut(self, level: float) -> float:
        """The size from which a score's q-value is below `level`; infinite if none is."""
        passing = self._levels < level
        return passing.argmax() / STEPS if passing.any() else np.inf

    def passing(self, level: float) -> int:
        return int(self.counts[self._levels < level].sum())

    def of_best(self, count: int) -> float:
        """The size that the best `count` scores reach."""
        return max(int((self.counts[::-1].cumsum() >= count).sum()) - 1, 0) / STEPS
