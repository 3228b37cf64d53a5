"""How genes' means move with the modulator and the covariates. Two genes that merely drift get no edge."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from varinet.model.centring import Centring
from varinet.model.problem import Problem, Trend
from varinet.model.space import Space
from varinet.model.units import Grouping

DEGREES = (3, 6, 12, 24)
SAMPLES_PER_TERM = 12
SLOPED_LEVEL = 15  # samples that a class or lineage needs for a slope of its own
STEP_MARGIN = 5  # samples on either side of a step
MOST_STEPS = 8
CLEAR_GAIN = 20.0  # in n log error, on top of the price of looking at all genes
LARGE_UNIT = 20  # samples that a typical unit needs for each to get a mean of its own
GENES_AT_ONCE = 256


def smooth_terms(u: np.ndarray, degree: int) -> np.ndarray:
    """Functions of u from −1 to 1: a cubic, then cosines, which unlike powers stay calm at the ends."""
    waves = np.arange(4, degree + 1)[:, None]
    return np.vstack([_powers(u, min(degree, 3)), np.cos(waves * np.pi * (u + 1) / 2)])


def _powers(values: np.ndarray, degree: int) -> np.ndarray:
    return np.cumprod(np.broadcast_to(values, (degree, len(values))), axis=0)  # far quicker than `**`


def trend_design(
    problem: Problem, trend: Trend, positions: np.ndarray | None = None, z: np.ndarray | None = None
) -> np.ndarray:
    """Terms x samples: the covariates, then the trend. For the problem's samples unless others are given."""
    space = problem.space
    positions, z = space.positions if positions is None else positions, problem.z if z is None else z
    ranks = space.ranks(positions).T
    levels = np.vstack([z, _indicators(space, positions)])
    common = np.count_nonzero(np.vstack([problem.z, _indicators(space, space.positions)]), axis=1)
    terms = [levels, *(positions[None, :, column] > cut for column, cut in trend.steps)]
    for column, u in enumerate(ranks):
        terms += [smooth_terms(u, trend.degree), ranks[:column] * u]
        if trend.sloped:
            terms.append(levels[common >= SLOPED_LEVEL] * u)
        known = space.positions[:, column]
        value = (np.clip(positions[:, column], known.min(), known.max()) - known.mean()) / (known.std() or 1)
        terms.append(_powers(value, trend.powers))
    return np.vstack(terms)


def are_large(sizes: np.ndarray) -> bool:
    """Whether units of these sizes get a mean of their own, so that edges rest on their samples."""
    return bool(np.median(sizes) >= LARGE_UNIT)


def unpenalised_terms(problem: Problem, trend: Trend) -> np.ndarray:
    """What edges are fitted given: the trend, and the means of large units, such as donors of many cells.

    A few donors' means would otherwise make edges by chance. Replicates keep theirs: they hold the signal.
    """
    design, units = trend_design(problem, trend), problem.units
    if units is None or not are_large(np.bincount(units)):
        return design
    return np.vstack([design, np.unique(units)[:, None] == units])


def _indicators(space: Space, positions: np.ndarray) -> np.ndarray:
    codes = np.unique(space.classes)
    return (codes[:, None] == positions[:, -1]).astype(float)[: len(codes) if len(codes) > 1 else 0]


def choose_trend(problem: Problem) -> Trend:
    """Start from a cubic, and add what the genes on the whole, or any two of them, clearly need."""
    space = problem.space
    if space.dimensions == 0:
        return Trend(0)
    genes = _telling_genes(problem)
    effects = _design_effects(problem, genes)
    room = space.n / np.median(effects) / SAMPLES_PER_TERM / space.dimensions
    trend = Trend(DEGREES[0] if space.n / SAMPLES_PER_TERM / space.dimensions >= DEGREES[0] else 1)
    fit = _Fit.of(genes, _centring(problem, trend))
    errors = fit.errors(effects)
    while True:
        found = []
        for richer, searched in _richer(problem, fit, trend, room):
            further = fit.given(trend_design(problem, richer))
            after = further.errors(effects)
            gain = space.n / effects * np.log(errors / after) - searched
            if gain.mean() > 1e-6 or np.sort(gain)[-min(2, len(gain))] > CLEAR_GAIN + 2 * np.log(len(gain)):
                found.append((np.maximum(gain, 0).sum(), richer, further, after))
        if not found:
            return trend
        _, trend, fit, errors = max(found, key=lambda candidate: candidate[0])


class _Fit(NamedTuple):
    basis: np.ndarray
    """Of a trend's terms; orthonormal rows."""
    left: np.ndarray
    """What they leave of the genes."""

    @classmethod
    def of(cls, genes: np.ndarray, centring: Centring) -> "_Fit":
        return cls(centring.basis, centring.centre(genes).astype(np.float32))

    def given(self, terms: np.ndarray) -> "_Fit":
        """With these terms too. Only the few new directions cost time."""
        least = 1e-7 * np.sqrt(terms.shape[1])
        terms = terms - terms @ self.basis.T @ self.basis
        new, sizes, _ = np.linalg.svd(terms[np.linalg.norm(terms, axis=1) > least].T, full_matrices=False)
        new = new[:, sizes > least]
        fitted = np.dot(self.left @ (narrow := new.astype(np.float32)), narrow.T)
        return _Fit(np.vstack([self.basis, new.T]), np.subtract(self.left, fitted, out=fitted))

    def errors(self, effects: np.ndarray) -> np.ndarray:
        """Each gene's leave-one-out error, with the leverage of the samples that leave together."""
        leverage = np.einsum("ij,ij->j", self.basis, self.basis)
        # A sample that has a term to itself shows no error, and stands for the others' mean.
        seen = leverage < 1 - 1e-3
        inflation = seen * np.maximum(1 - leverage, 1e-3) ** -2.0 / max(seen.mean(), 1e-3)
        errors = (self.left**2 @ inflation.astype(np.float32)).astype(float) + 1e-12
        return errors * np.exp(2 * (effects - 1) * leverage.mean())


def _telling_genes(problem: Problem) -> np.ndarray:
    """At most `GENES_AT_ONCE`: those that a cubic suits worst, and an even choice of the others."""
    genes = np.vstack([problem.x, problem.y[problem.own < 0]], dtype=np.float32)
    if len(genes) <= GENES_AT_ONCE:
        return genes
    total = np.einsum("ij,ij->i", genes, genes) + 1e-3
    cubic, rich = (
        total - _explained(genes, trend_design(problem, trend))
        for trend in (Trend(3), Trend(DEGREES[-1], 3, sloped=True))
    )
    worst = np.argsort(rich / cubic, kind="stable")[: GENES_AT_ONCE // 8]
    return genes[np.union1d(worst, np.linspace(0, len(genes) - 1, GENES_AT_ONCE - len(worst)).astype(int))]


def _explained(genes: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """The part of each centred gene's sum of squares that the `terms` explain."""
    terms = terms - terms.mean(axis=1, keepdims=True)
    sizes, axes = np.linalg.eigh(terms @ terms.T)
    kept = sizes > 1e-13 * sizes[-1]
    along = genes @ (terms.T @ (axes[:, kept] / np.sqrt(sizes[kept]))).astype(np.float32)
    return np.einsum("ij,ij->i", along, along)


def _richer(problem: Problem, fit: _Fit, trend: Trend, room: float) -> Iterator[tuple[Trend, float]]:
    """The trends one move away, each with the gain that searching for it gives by chance."""
    space = problem.space
    yield from ((replace(trend, degree=degree), 0.0) for degree in DEGREES if trend.degree < degree <= room)
    yield from ((replace(trend, powers=powers), 0.0) for powers in range(trend.powers + 1, 4))
    if not trend.sloped and (len(problem.z) or space.classes.any()):
        yield replace(trend, sloped=True), 0.0
    if len(trend.steps) < min(MOST_STEPS, room):
        for column in range(space.dimensions):
            cut = _best_cut(space.positions[:, column], fit)
            yield replace(trend, steps=(*trend.steps, (column, cut))), np.log(space.n)


def _best_cut(values: np.ndarray, fit: _Fit) -> float:
    """Where a step would explain most of what the trend leaves of the genes."""
    order, n = np.argsort(values, kind="stable"), len(values)
    below, sums = np.arange(1, n), fit.left.take(order, axis=1).cumsum(axis=1, dtype=float)[:, :-1] ** 2
    explained = np.einsum("ij,ij->j", sums, sums)  # squared again, so that a few genes' step is not lost
    new = below - (fit.basis[:, order].cumsum(axis=1)[:, :-1] ** 2).sum(axis=0)
    allowed = (np.diff(values[order]) > 0) & (np.minimum(below, n - below) >= STEP_MARGIN) & (new > 1e-6)
    best = int(np.where(allowed, explained / np.maximum(new, 1e-6) ** 2, -1).argmax())
    return float(values[order[best : best + 2]].mean()) if allowed.any() else np.inf


def _centring(problem: Problem, trend: Trend) -> Centring:
    return Centring(np.ones(problem.space.n), trend_design(problem, trend))


def _design_effects(problem: Problem, genes: np.ndarray) -> np.ndarray:
    """For each gene, how many samples are worth one independent sample, when its trend is fitted."""
    if problem.units is None:
        return np.ones(len(genes))
    centring, grouping = _centring(problem, Trend(1)), Grouping(problem.units)
    slope = problem.space.order - problem.space.order.mean()
    effects = grouping.effects(centring.centre(genes) * slope, centring.weights)
    return np.maximum(effects, max(np.median(effects), 1))  # one gene's own estimate may be low by chance
