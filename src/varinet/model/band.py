"""Pointwise 95% bands for edges along the modulator, from a jackknife over the samples or the units.

A lasso coefficient is shrunk, and a band around it would miss the truth. So the band is built around an
unpenalised curve for the one edge, given the target's other edges.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import stdtrit

from varinet.model.centring import Centring
from varinet.model.problem import Curves, Plan, Problem
from varinet.model.trend import smooth_terms, unpenalised_terms
from varinet.model.units import Grouping

PLACES = 25
FEW_VALUES = 8  # a modulator with no more distinct values gets an interval at each
REFITTED = 40  # terms for the target's strongest other edges, and as many for curves; the rest are held
MOST_LEVERAGE = 0.95


class Bands:
    def __init__(self, problem: Problem, plan: Plan) -> None:
        self.problem, space = problem, problem.space
        self.centring = Centring(np.ones(space.n), unpenalised_terms(problem, plan.trend))
        self.grouping = None if problem.units is None else Grouping(problem.units)
        units = np.arange(space.n) if problem.units is None else problem.units
        self._units, distinct = units.max() + 1, np.unique(space.order)
        # The interval at a value rests on the differences between the units that have it.
        replicated = len(np.unique(np.c_[units, space.order], axis=0)) >= 2 * len(distinct)
        self.discrete = space.dimensions == 0 or (
            len(distinct) <= FEW_VALUES and (replicated or len(distinct) < 3)
        )
        self.places = distinct if self.discrete else np.linspace(0, 1, PLACES)
        self._rising = np.argsort(space.order, kind="stable")
        self._by_degree: dict[int, list[np.ndarray]] = {}

    def _terms(self, n_eff: float) -> list[np.ndarray]:
        """A curve's terms at the samples, and at the places."""
        n = self.problem.space.n  # the narrower the kernel, the more the curve may bend
        degree = int(max(min(2 + 2 * n / n_eff, 10, n / 20, self._units / 2 - 1), 1))
        if degree not in self._by_degree:
            self._by_degree[degree] = [
                (self.places[:, None] == at).astype(float)
                if self.discrete
                else np.vstack([np.ones(len(at)), smooth_terms(2 * at - 1, degree)])
                for at in (self.problem.space.order, self.places)
            ]
        return self._by_degree[degree]

    def of_target(
        self, target: int, regulators: np.ndarray, edges: Curves, n_eff: float, error: float
    ) -> Iterator[np.ndarray]:
        """For each of `regulators`, places x (fitted strength, unpenalised estimate, lower, upper).

        `edges` are the target's at each sample; `n_eff` and `error` are from its tuning.
        """
        space, centre = self.problem.space, self.centring.centre
        # Most edges are the same in every sample, and are taken out before the centring.
        moving = np.flatnonzero((edges.values != edges.values[:, :1]).any(axis=1))
        fixed, values = edges.values[:, 0].copy(), edges.values[moving]
        sizes, fixed[moving] = np.abs(fixed), 0
        sizes[moving] = np.abs(values).mean(axis=1)
        x = centre(self.problem.x[edges.regulators[moving]])
        residual = centre(self.problem.y[target] - fixed @ self.problem.x[edges.regulators])
        residual -= np.einsum("ij,ij->j", values, x)
        terms, at_places = self._terms(n_eff)
        room = min(REFITTED, space.n // 5)
        strongest = edges.regulators[np.argsort(-sizes, kind="stable")[:room]]
        curved = np.argsort(-np.ptp(values, axis=1), kind="stable")[: room // len(terms)]
        owners = np.r_[strongest, edges.regulators[moving[curved]].repeat(len(terms) - 1)]
        curves = (x[curved, None] * terms[1:]).reshape(-1, space.n)
        others = np.vstack([centre(self.problem.x[strongest]), curves, self.centring.basis])
        duals = _inverse(others @ others.T) @ others
        leverage = (duals * others).sum(axis=0)
        for regulator, column in zip(regulators, centre(self.problem.x[regulators]), strict=True):
            curve = edges.values[edges.regulators == regulator].sum(axis=0)
            # What only this regulator explains is given back, as if it were not among the others.
            own = duals[np.flatnonzero(owners == regulator)]
            own = np.linalg.qr(own.T)[0].T if len(own) > 1 else own / (np.linalg.norm(own) + 1e-300)
            rows = np.vstack([terms * column, residual + curve * column])
            rows += rows @ own.T @ own - rows @ duals.T @ others
            design, y = rows[:-1], rows[-1]
            inverse = _inverse(design @ design.T) @ design
            left = y - inverse @ y @ design
            spare = 1 - leverage + (own**2).sum(axis=0) - (inverse * design).sum(axis=0)
            held_out = left / np.maximum(spare, 1 - MOST_LEVERAGE)
            held_out *= np.sqrt(max(1.0, error / (held_out @ held_out + 1e-300)))  # selection flatters them
            reading = at_places.T @ inverse
            reach = stdtrit(space.n, 0.975) * np.sqrt(reading**2 @ held_out**2)
            if self.grouping:
                left *= np.sqrt(max(1.0, error / (left @ left + 1e-300)))
                reach = np.maximum(reach, _by_unit(self.grouping, design, left, at_places, reading))
            estimate = reading @ y
            yield np.c_[self._along(curve, terms, at_places), estimate, estimate - reach, estimate + reach]

    def _along(self, curve: np.ndarray, terms: np.ndarray, at_places: np.ndarray) -> np.ndarray:
        space = self.problem.space
        if space.dimensions == 1 and not space.classes.any():
            return np.interp(self.places, space.order[self._rising], curve[self._rising])
        return np.linalg.lstsq(terms.T, curve)[0] @ at_places


def _inverse(gram: np.ndarray) -> np.ndarray:
    return np.linalg.inv(gram + 1e-10 * np.eye(gram.shape[-1]))


def _by_unit(
    grouping: Grouping, design: np.ndarray, left: np.ndarray, at_places: np.ndarray, reading: np.ndarray
) -> np.ndarray:
    """The band's half-width from leaving out each unit, with t on the units that each place rests on."""
    grams = np.stack([grouping.sums(design * row) for row in design], axis=1)
    moves = _inverse(design @ design.T - MOST_LEVERAGE * grams) @ grouping.sums(design * left)[:, :, None]
    shares = grouping.sums(reading**2)
    count = np.maximum(shares.sum(axis=0) ** 2 / ((shares**2).sum(axis=0) + 1e-300), 2)
    return stdtrit(count - 1, 0.975) * np.sqrt(
        ((moves[:, :, 0] @ at_places) ** 2).sum(axis=0) * (1 - 1 / count)
    )
