"""Choose a few groups of features from any number, in one pass, on a fold's training samples alone."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import stdtr

from varinet.model.centring import Centring
from varinet.model.trend import smooth_terms

FEWEST = 5
"""Groups that a model gets even when none looks related to the outcome."""
FALSE_DISCOVERIES = 0.2
"""Further groups enter at this false discovery rate: each useless input blurs the test of the others."""


def trend(modulator: np.ndarray) -> np.ndarray:
    """Samples x terms: class indicators, and a cubic in each of the modulator's ranks."""
    terms = [smooth_terms(u, 3) if (u < 0).any() else u[None] for u in modulator.T]
    return np.vstack([modulator.T[:0], *terms]).T


@dataclass
class _Leads:
    """The best feature of each group, best first."""

    names: np.ndarray
    scores: np.ndarray
    values: np.ndarray
    units: np.ndarray


@dataclass
class Screen:
    """Keeps the features most correlated with each outcome, given `basis`, no two of them alike.

    `outcomes` is labels x samples: the real outcome, then its permutations. Only for the real one does it
    remember which features each lead stands for.
    """

    outcomes: np.ndarray
    basis: np.ndarray
    train: np.ndarray
    keep: int
    correlation: float
    independent: int | None = None
    """How many observations of the outcome the training samples are; by default one each."""
    seen: int = 0
    members: dict[str, list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._centring = Centring(np.ones(self.train.sum()), self.basis[self.train].T)
        self._targets = self._units(self.outcomes)[0]
        empty = np.empty((0, len(self.train)), np.float32)
        nothing = _Leads(np.empty(0, object), np.empty(0), empty, self._targets[:0])
        self._leads = [nothing] * len(self.outcomes)

    def add(self, names: np.ndarray, values: np.ndarray) -> None:
        """Offer a block of features x samples."""
        units, varies = self._units(values)
        block = _Leads(names[varies], np.empty(0), values[varies], units[varies])
        self.seen += len(block.names)
        before = self._leads[0]
        for label, scores in enumerate(np.abs(self._targets @ block.units.T)):
            block.scores = scores
            self._leads[label] = self._merge(self._leads[label], block)
        self._assign(before, block)

    def chosen(self, label: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """The leads that enter the model: their names, and samples x leads."""
        leads = self._leads[label]
        count = len(leads.names)
        if self.seen > self.keep:
            freedom = max((self.independent or self.train.sum()) - self.basis.shape[1] - 2, 1)
            t = leads.scores * np.sqrt(freedom / np.maximum(1 - leads.scores**2, 1e-12))
            rank = np.arange(1, count + 1)
            passed = 2 * stdtr(freedom, -t) <= FALSE_DISCOVERIES * rank / self.seen
            count = rank[passed].max(initial=FEWEST)
        return leads.names[:count], leads.values[:count].T

    def _units(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Training residuals of length one, so that a product is a partial correlation."""
        known = rows[:, self.train].astype(np.float64)
        known -= known[:, :1]
        left = self._centring.centre(known)
        length = np.linalg.norm(left, axis=1)
        varies = length > 1e-6 * np.sqrt((known**2).mean(axis=1))
        return (left / np.where(varies, length, np.inf)[:, None]).astype(np.float32), varies

    def _merge(self, leads: _Leads, block: _Leads) -> _Leads:
        floor = leads.scores[-1] if len(leads.scores) == self.keep else -1.0
        better = np.flatnonzero(block.scores > floor)
        if not len(better):
            return leads
        old = len(leads.scores)
        scores = np.concatenate([leads.scores, block.scores[better]])
        order = np.argsort(-scores, kind="stable")
        taken: list[tuple[_Leads, int]] = []
        units = np.empty((min(self.keep, len(order)), block.units.shape[1]), np.float32)
        for candidate in order.tolist():
            source, row = (leads, candidate) if candidate < old else (block, better[candidate - old])
            if not taken or np.abs(units[: len(taken)] @ source.units[row]).max() < self.correlation:
                units[len(taken)] = source.units[row]
                taken.append((source, row))
                if len(taken) == self.keep:
                    break
        return _Leads(
            np.array([source.names[row] for source, row in taken], object),
            np.array([source.scores[row] for source, row in taken], np.float64),
            np.array([source.values[row] for source, row in taken]),
            units[: len(taken)],
        )

    def _assign(self, before: _Leads, block: _Leads) -> None:
        """New features join the lead that they resemble most; a displaced lead takes its group along."""
        leads = self._leads[0]
        if not len(leads.names):
            return
        groups = [self.members[name] for name in before.names] + [[name] for name in block.names]
        likeness = np.abs(np.vstack([before.units, block.units]) @ leads.units.T)
        self.members = {name: [] for name in leads.names}
        for row in np.flatnonzero(likeness.max(axis=1) >= self.correlation):
            self.members[leads.names[likeness[row].argmax()]] += groups[row]
