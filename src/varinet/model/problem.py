"""The arrays of one fit, and what its stages hand to each other."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from varinet.config.model import ModelSettings
from varinet.model.space import Space

CAP = 3.0  # deviations, so that no sample or two carries a product of genes

Mapper = Callable[..., Iterable[Any]]
"""`map`, or a pool's."""
Progress = Callable[[int, int], None]
"""Told how much is done, and of how much."""


def silent(done: int, total: int) -> None:
    """A `Progress` that shows nothing."""


@dataclass(frozen=True)
class Problem:
    x: np.ndarray
    """Standardised regulators x samples."""
    y: np.ndarray
    """Standardised targets x samples."""
    own: np.ndarray
    """Each target's row in `x`, or −1."""
    space: Space
    z: np.ndarray
    """Covariates x samples: standardised numbers, and an indicator for every level of a factor."""
    units: np.ndarray | None = None
    """For each sample, a code from 0 up for its donor, patient or line; None if all are independent."""
    known: sparse.csr_array | None = None
    """Targets x regulators: the edges of a prior."""
    only_known: bool = False

    def in_samples(self, keep: np.ndarray) -> Self:
        space = Space(self.space.positions[keep], self.space.ordered, self.space.by_ranks)
        units = None
        if self.units is not None and np.ptp(self.units[keep]):  # a lone unit has only its samples to go by
            units = np.unique(self.units[keep], return_inverse=True)[1]
        return replace(
            self, x=self.x[:, keep], y=self.y[:, keep], space=space, z=self.z[:, keep], units=units
        )

    def for_targets(self, keep: np.ndarray | slice) -> Self:
        known = None if self.known is None else self.known[keep]
        return replace(self, y=self.y[keep], own=self.own[keep], known=known)


@dataclass(frozen=True)
class Trend:
    """The functions of the modulator that the genes' means may follow."""

    degree: int
    """Of a smooth curve in the ranks."""
    powers: int = 0
    """Of the modulator's own values, whose tails the ranks hide."""
    sloped: bool = False
    """Whether the effects of covariates and classes have a slope along the ranks."""
    steps: tuple[tuple[int, float], ...] = ()
    """Jumps: a column of the modulator, and the value."""


@dataclass(frozen=True)
class Plan:
    settings: ModelSettings
    bandwidths: tuple[float, ...]
    grid: int | None
    trend: Trend
    rounds: int = 0
    """How often the penalty is reweighted: 0 suits dense networks, more suits sparse ones."""
    leading: float = 0.0
    """Targets that correlate at least this much with a regulator always get their stability."""
    verdict: dict[str, float | int | None] = field(default_factory=dict)
    trust: float = 1.0
    """How far the data bear out the prior, as odds."""


@dataclass(frozen=True)
class Term:
    """A curve along the modulator, and the edges that follow it."""

    regulators: np.ndarray
    loadings: np.ndarray
    values: np.ndarray
    """At the centres of the modulator's cells."""
    off: float = 0.0
    """The curve is zero where it comes this close to zero."""


@dataclass(frozen=True)
class Recipe:
    """What gives one target's coefficients at any position: a constant part, plus each term's curve.

    The `local` estimator needs only the bandwidth and the errors.
    """

    bandwidth: float
    loo: float
    pooled_loo: float
    violation: float
    regulators: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    """All that are selected, in the constant part or in a term."""
    constant: np.ndarray = field(default_factory=lambda: np.empty(0))
    terms: list[Term] = field(default_factory=list)

    @property
    def own_curves(self) -> list[int]:
        """The regulators that have a term to themselves."""
        return [int(term.regulators[0]) for term in self.terms if len(term.regulators) == 1]

    @property
    def varying_share(self) -> float:
        return sum(len(term.regulators) for term in self.terms) / max(len(self.regulators), 1)


@dataclass(frozen=True)
class Curves:
    """One target's edges that differ between points."""

    regulators: np.ndarray
    values: np.ndarray
    """Regulators x points."""
    violation: float = 0.0


@dataclass(frozen=True)
class Tuned:
    """Some targets, ready to be fitted at any point."""

    targets: list[str]
    recipes: list[Recipe]
    stability: list[np.ndarray]
    """For each target, a share for every regulator, or nothing where it was not needed."""


@dataclass(frozen=True)
class Fitted:
    """Some targets at a run of points."""

    targets: list[str]
    first_point: int
    curves: list[Curves]
