"""How far each edge departs from a constant, by empirical Bayes.

    r = Σ_j x_j f_j(m) + noise,    f_j = 0, or with probability π_bs normal with bandwidth b and variance s

Each f_j in turn becomes its posterior mean given the others, and π the share of the edges that it explains.
"""

from collections.abc import Collection
from math import exp, log

import numpy as np

from varinet.model.compiling import compiled
from varinet.model.shapes import Shapes
from varinet.model.units import Grouping

SCALES = 8.0 * 4.0 ** np.arange(6)  # s, in squared standard errors of a constant edge
EXPECTED = 0.25  # curves of a target, before the data are seen
SURE = 0.999  # probability from which a curve may lower its own noise, and is no longer overshrunk
SWEEPS = 4


@compiled
def _cell_sums(x: np.ndarray, residual: np.ndarray, cell: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    sums, squares = np.zeros((cell.max() + 1, x.shape[1]), np.float32), np.zeros(x.shape[1], np.float32)
    for i in range(len(x)):
        row, own, noise = x[i], sums[cell[i]], np.float32(residual[i])
        for j in range(len(row)):
            own[j] += row[j] * noise
            squares[j] += (row[j] * noise) * (row[j] * noise)
    return sums, squares


def squared_scores(x: np.ndarray, residual: np.ndarray, shapes: Shapes) -> np.ndarray:
    """Columns x directions: z² for a change of the slope, as if x·residual were equally noisy everywhere.

    `x` is samples x columns.
    """
    sums, squares = _cell_sums(np.ascontiguousarray(x, np.float32), residual, shapes.cell)
    return ((shapes.main_by_cell.astype(np.float32) @ sums) ** 2 / (squares + 1e-37)).T


def quick_evidence(squared: np.ndarray, shapes: Shapes) -> np.ndarray:
    """From `squared_scores`, each column's log Bayes factor for a curve of moderate size."""
    prior = SCALES[1] * shapes.main_shares
    return 0.5 * (squared @ (prior / (1 + prior)) - np.log1p(prior).sum())


@compiled
def _posterior(
    scores: np.ndarray, information: np.ndarray, owner: np.ndarray, log_odds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each prior's probability, and what turns each function's score into its posterior mean.

    The scores are independent and normal, with variance `information` if there is no curve.
    """
    chance, volume = log_odds.copy(), np.ones(log_odds.shape)
    for k, b in enumerate(owner):
        for s in range(len(SCALES)):
            chance[b, s] += 0.5 * scores[k] ** 2 / (information[k] + 1 / SCALES[s])
            volume[b, s] *= 1 + information[k] * SCALES[s]
    top = 0.0
    for b, s in np.ndindex(chance.shape):
        chance[b, s] -= 0.5 * log(volume[b, s])
        top = max(top, chance[b, s])
    total = exp(-top)
    for b, s in np.ndindex(chance.shape):
        chance[b, s] = exp(chance[b, s] - top)
        total += chance[b, s]
    gain = np.zeros(len(owner))
    for k, b in enumerate(owner):
        for s in range(len(SCALES)):
            gain[k] += chance[b, s] / total / (information[k] + 1 / SCALES[s])
    return chance / total, gain


@compiled
def _scores(
    x: np.ndarray, partial: np.ndarray, noise: np.ndarray, cell: np.ndarray, functions: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """Each function's score and information, in units of the standard error of a constant, and its square.

    A score's variance is the larger of a sandwich, so that outliers earn no curve, and what even noise gives.
    """
    sums, squares, spreads = np.zeros((3, functions.shape[1]))
    for i in range(len(x)):
        sums[cell[i]] += x[i] * partial[i]
        squares[cell[i]] += x[i] ** 2
        spreads[cell[i]] += (x[i] * noise[i]) ** 2
    spread, total = spreads.sum() + 1e-100, squares.sum() + 1e-100
    error = np.sqrt(spread) / total
    scores, information = np.empty(len(functions)), np.empty(len(functions))
    for k in range(len(functions)):
        score = size = sandwich = 0.0
        for c, f in enumerate(functions[k]):
            score += f * sums[c]
            size += f * f * squares[c]
            sandwich += f * f * spreads[c]
        precision = size * error / (max(sandwich, size * spread / total) + 1e-200)
        scores[k], information[k] = score * precision, size * error * precision
    return scores, information, error**2


class Departure:
    """One column's f. `functions` are `shapes.diagonalise(x)`. An `expected` curve has even prior odds."""

    def __init__(self, x: np.ndarray, shapes: Shapes, functions: np.ndarray, expected: bool = False) -> None:
        self.x, self.shapes, self._functions, self.expected = x, shapes, functions, expected
        self.curve, self.fitted = np.zeros(functions.shape[1]), np.zeros(len(x))
        """f by cell, and x·f by sample."""
        self.chance = np.zeros((len(shapes.bandwidths), len(SCALES)))
        """The posterior probability of each prior. The rest is that of f = 0."""
        self.probability = self.freedom = 0.0
        self.variance = 0.0
        """The squared standard error of a constant on this column."""

    @property
    def bandwidth(self) -> float:
        return self.shapes.bandwidths[self.chance.sum(axis=1).argmax()]

    def update(
        self,
        partial: np.ndarray,
        noise: np.ndarray,
        inflation: float,
        log_odds: np.ndarray,
    ) -> None:
        """`partial` is what the other edges leave of the target. The `noise` is too small by `inflation`."""
        cell = self.shapes.cell
        scores, information, variance = _scores(self.x, partial, noise, cell, self._functions)
        scores /= inflation**0.5
        self.chance, gain = _posterior(scores, information, self.shapes.owner, log_odds)
        self.probability, self.freedom = float(self.chance.sum()), float(gain @ information)
        self.variance = variance * inflation
        self.curve = self.variance**0.5 * (gain * scores @ self._functions)
        self.fitted = self.x * self.curve[cell]


def prior_odds(departures: Collection[Departure], columns: int) -> float:
    """That any one of so many `columns` has a curve."""
    found = sum(departure.probability for departure in departures)
    return (found + EXPECTED) / (columns - found + 1)


def settle(
    departures: list[Departure], residual: np.ndarray, columns: int, units: Grouping | None
) -> np.ndarray:
    """Update the departures, which were picked from so many `columns`, and the `residual` that they leave."""
    n, shapes = len(residual), departures[0].shapes
    effects = [
        units.slope_effect(d.x, residual + d.fitted, shapes.main) if units else 1.0 for d in departures
    ]
    for _ in range(SWEEPS):
        counts = sum(departure.chance for departure in departures) + 1 / departures[0].chance.size
        log_shares, log_odds = np.log(counts / np.sum(counts)), np.log(prior_odds(departures, columns))
        flattered = n / max(n - sum(departure.freedom for departure in departures), 1)
        for departure, effect in zip(departures, effects, strict=True):
            partial = residual + departure.fitted
            # A search finds the columns whose curves fit outliers, so these may not lower their own noise.
            noise = partial if columns > 1 and departure.probability < SURE else residual
            departure.update(
                partial,
                noise,
                flattered * effect,
                log_shares + (0 if departure.expected else log_odds),
            )
            residual = partial - departure.fitted
    return residual
