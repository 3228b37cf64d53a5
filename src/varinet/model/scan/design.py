"""What a modulator is compared by: its contrasts, the units that count as independent, and their weights."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from varinet.model.centring import Centring
from varinet.model.problem import Problem
from varinet.model.space import Space

BEND_WEIGHT = 0.25  # a peak's share of the error rate, against 1 for a slope or a class
GROUPS = 64  # the units are pooled into this many for a sum of squares, whose cost is their cube
FEWEST_FREE = 2  # degrees of freedom that a test needs

Shape = Literal["slope", "bend", "class"]


class Units:
    """Each unit has the same weight, however many samples it has. `codes` run from 0 without gaps."""

    def __init__(self, codes: np.ndarray | None, n: int) -> None:
        self.codes = np.arange(n) if codes is None else np.unique(codes, return_inverse=True)[1]
        self.sizes = np.bincount(self.codes)
        self.count, self.are_samples = len(self.sizes), len(self.sizes) == n
        if self.are_samples:
            self.codes = np.arange(n)
        self.weights = 1 / self.sizes[self.codes]
        self._means = sparse.csr_array((self.weights.astype(np.float32), (self.codes, np.arange(n))))

    def mean(self, rows: np.ndarray) -> np.ndarray:
        """From samples to units, along the last axis."""
        if self.are_samples:
            return rows
        flat = rows.reshape(-1, rows.shape[-1])
        return (self._means @ flat.T).T.reshape(*rows.shape[:-1], self.count)


class Removal:
    """Takes the terms `z` out of rows by weighted least squares and, if `by_unit`, each unit's mean too."""

    def __init__(self, units: Units, z: np.ndarray, by_unit: bool = False) -> None:
        self.units, self.by_unit = units, by_unit
        z = self._within(z)
        centring = Centring(units.weights, z[np.abs(z).max(axis=1, initial=0) > 1e-6])
        self.basis = centring.basis
        self.leverage = centring.leverage + (units.weights if by_unit else 0)
        into, back = np.ascontiguousarray((self.basis * centring.root).T), self.basis / centring.root
        self._maps = {np.dtype(kind): (into.astype(kind), back.astype(kind)) for kind in (np.float32, float)}

    def _within(self, rows: np.ndarray) -> np.ndarray:
        return rows - self.units.mean(rows)[..., self.units.codes] if self.by_unit else rows

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        rows = self._within(rows)
        into, back = self._maps[rows.dtype]
        fitted = (rows.reshape(-1, rows.shape[-1]) @ into @ back).reshape(rows.shape)
        return np.subtract(rows, fitted, out=fitted)


@dataclass(frozen=True)
class Contrast:
    shape: Shape
    which: int
    """The modulator's column, or the class."""
    phi: np.ndarray
    """Without the covariates, and with a mean square of 1."""
    span: float
    """How far φ runs from one end of the modulator to the other."""
    ends: np.ndarray
    """2 x samples: who is in its lowest and in its highest quarter, or outside and inside the class."""
    weight: float
    """Its share of the error rate; the shares add up to 1."""
    shares: np.ndarray
    """Each unit's part of the information, if the modulator were shuffled among its peers."""
    size: float
    """The effective number of units."""
    spent: float
    """The share of them that the covariates use up."""
    groups: np.ndarray
    """For each unit, one of up to `GROUPS`, each of which spans the whole contrast."""


class Design:
    def __init__(self, problem: Problem) -> None:
        space = self.space = problem.space
        self.units = Units(problem.units, space.n)
        self.covariates = Removal(self.units, problem.z)
        raw = _functions(space)
        self.within = bool(raw) and _mostly_within(self.units, self.covariates(raw[0][2]), raw[0][2])
        # Within units, each is its own control: φ then adds up to zero in every unit.
        self.for_phi = Removal(self.units, problem.z, by_unit=True) if self.within else self.covariates
        found = [(shape, which, values, self.for_phi(values)) for shape, which, values in raw]
        found = [parts for parts in found if parts[3].std() > 1e-6 * parts[2].std()]
        self.confounded = bool(raw) and not found
        weights = [BEND_WEIGHT if shape == "bend" else 1.0 for shape, *_ in found]
        contrasts = [
            self._contrast(*parts, w / sum(weights)) for parts, w in zip(found, weights, strict=True)
        ]
        self.contrasts = [c for c in contrasts if c.size * (1 - c.spent) - 1 >= FEWEST_FREE - 1e-6]

    def _contrast(
        self, shape: Shape, which: int, values: np.ndarray, phi: np.ndarray, weight: float
    ) -> Contrast:
        units = self.units
        scale = np.sqrt(units.mean(phi**2).mean())
        phi = phi / scale
        held = units.mean(phi**2)
        if self.within:
            shares, spent = (held > 1e-9).astype(float), 0.0
        else:
            shares = np.maximum(units.mean(phi**2 - self.covariates(phi**2)), 0)
            along = units.mean(self.covariates.basis * phi / np.sqrt(units.weights))
            spent = float((along**2).sum() / held.sum())
        shares = shares / shares.sum()
        size = float(1 / (shares**2).sum())
        span = float(np.ptp(values) / scale)
        place = np.argsort(np.argsort(units.mean(phi).round(6), kind="stable"))
        groups = (place % GROUPS).astype(np.uint8)
        phi, shares = phi.astype(np.float32), shares.astype(np.float32)
        return Contrast(shape, which, phi, span, _ends(values), weight, shares, size, spent, groups)


def _ends(values: np.ndarray) -> np.ndarray:
    low, high = np.quantile(values, [0.25, 0.75], method="nearest")
    if low < high:
        return np.array([values <= low, values >= high])
    upper = values > low if low < values.max() else values == low
    return np.array([~upper, upper])


def _functions(space: Space) -> list[tuple[Shape, int, np.ndarray]]:
    """A slope and a bend for each column of numbers or ordered classes; each other class against the rest."""
    codes = np.unique(space.classes)
    ranks = list(space.ranks(space.positions).T)
    in_order = len(codes) == 2 or (len(codes) > 2 and space.ordered)
    if in_order:
        ranks.append(2 * (space.classes - codes[0]) / np.ptp(codes) - 1)
    functions: list[tuple[Shape, int, np.ndarray]] = []
    for column, u in enumerate(ranks):
        if np.ptp(u) > 0:
            functions.append(("slope", column, u))
        if len(np.unique(u)) > 2:  # positive in the middle, and unrelated to the slope even with ties
            functions.append(("bend", column, np.polyval(np.polyfit(u, u**2, 1), u) - u**2))
    if len(codes) > 2 and not in_order:
        functions += [("class", int(code), (space.classes == code).astype(float)) for code in codes]
    return functions


def _mostly_within(units: Units, left: np.ndarray, values: np.ndarray) -> bool:
    """Whether the modulator differs more within the units than between them. `left` lacks the covariates."""
    inside = units.mean((values - units.mean(values)[units.codes]) ** 2).sum()
    return not units.are_samples and bool(inside > max(0.5 * units.mean(left**2).sum(), 1e-9))
