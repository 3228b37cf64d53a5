"""Many features against censored survival: one Cox model of the covariates, and a score test for each."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import stdtr
from statsmodels.duration.hazard_regression import PHReg

from varinet.model.centring import Centring
from varinet.model.scan.significance import z_of

FITTED = 20  # the leading features, whose hazard ratio is fitted


class Cox:
    """`z` is covariates x samples. Ties are Breslow's."""

    def __init__(self, time: np.ndarray, event: np.ndarray, z: np.ndarray, units: np.ndarray | None) -> None:
        self._order = order = np.argsort(time, kind="stable")
        self.time, self.event, self.units = time[order], event[order], None if units is None else units[order]
        # The indicators of a factor add up to a constant, which a Cox model cannot fit.
        centred = Centring(np.ones(len(time))).centre(z[:, order])
        axes, sizes, _ = np.linalg.svd(centred.T, full_matrices=False)
        self.z = axes[:, sizes > 1e-6] * np.sqrt(len(time))
        self.coef = self._fit(self.z, np.zeros(self.z.shape[1])) if self.z.size else np.empty(0)
        self.risk = np.exp(self.z @ self.coef)
        self._first, self._last = (np.searchsorted(self.time, self.time, side) for side in ("left", "right"))
        self._at_risk = self._from_then_on(self.risk)

    def _fit(self, design: np.ndarray, start: np.ndarray) -> np.ndarray:
        """Without Newton's steps, which fail where a class of a covariate has no event."""
        model, events = PHReg(self.time, design, self.event), self.event.sum()
        found = minimize(lambda b: (-model.loglike(b) / events, -model.score(b) / events), start, jac=True)
        return found.x

    def _from_then_on(self, values: np.ndarray) -> np.ndarray:
        return values[::-1].cumsum(axis=0)[::-1][self._first]

    def _until_then(self, values: np.ndarray) -> np.ndarray:
        return values.cumsum(axis=0)[self._last - 1]

    def _means(self, x: np.ndarray) -> np.ndarray:
        """Among those at risk at each sample's time."""
        return self._from_then_on(self.risk[:, None] * x) / self._at_risk[:, None]

    def test(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each column, its z, and for the leading ones the hazard ratio of a step of 1.

        The variance is the larger of the model's and a sandwich over the units: in a skewed score, one early
        event would otherwise pass for evidence.
        """
        given = x = x[self._order]
        event, hazard = self.event[:, None], (self.event / self._at_risk)[:, None]
        expected = self.risk[:, None] * self._until_then(hazard)
        means = self._means(self.z)
        left, right = (expected * self.z).T, (event * means).T
        x = x - self.z @ (
            np.linalg.pinv(left @ self.z - right @ means, 1e-9) @ (left @ x - right @ self._means(x))
        )
        means = self._means(x)
        information = (expected * x**2 - event * means**2).sum(axis=0)
        terms = event * (x - means) - expected * x + self.risk[:, None] * self._until_then(hazard * means)
        total, free = terms.sum(axis=0), np.inf
        if self.units is not None:
            pooled = np.zeros((self.units.max() + 1, x.shape[1]))
            np.add.at(pooled, self.units, terms)
            terms, free = pooled, len(pooled) - 1
        variance = np.maximum(information, (terms**2).sum(axis=0))
        t = total / np.sqrt(np.where(information > 1e-6 * self.event.sum(), variance, np.nan))
        z, ratios = np.sign(t) * z_of(2 * stdtr(free, -np.abs(t))), np.full(len(t), np.nan)
        for column in np.argsort(-np.abs(z), kind="stable")[: min(FITTED, np.isfinite(z).sum())]:
            ratios[column] = np.exp(self._fit(np.c_[given[:, column], self.z], np.r_[0, self.coef])[0])
        return z, ratios
