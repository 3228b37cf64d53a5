"""A score for every pair: quick ones for all, replaced by exact ones wherever a call is possible."""

from collections.abc import Callable

import numpy as np

from varinet.model.scan import pair_loops
from varinet.model.scan.genes import blocks
from varinet.model.scan.pairs import Pairs
from varinet.model.scan.scores import PROMISING, Scores
from varinet.model.scan.significance import Ranking, p_of, z_of

CALIBRATING = 200  # pairs that show how far quick scores overstate those of units

Exact = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From rows of regulators and of targets to contrasts x pairs."""


def calibration(pairs: Pairs, together: Exact, direct: Exact) -> np.ndarray | None:
    """2 x contrasts: what shrinks quick scores to the size of exact ones, where samples share units."""
    if pairs.genes.units.are_samples or not pairs.tested:
        return None
    some = pairs.sample(CALIBRATING)
    fine = np.nan_to_num([exact(*pairs.genes_at(some)) for exact in (together, direct)])
    return np.median(np.abs(fine), axis=2) / (np.median(np.abs(pairs.quick(some).each), axis=2) + 1e-9)


class PairScores:
    """`Scores` as matrices of targets x regulators. They start as the `quick` ones of the pairs `among`."""

    def __init__(self, pairs: Pairs, quick: Scores, among: np.ndarray, adaptive: bool = False) -> None:
        self.pairs, self.contrasts, self.adaptive = pairs, pairs.genes.contrasts, adaptive
        self.z, self.contrast, self.sign, self._among = quick.z, quick.contrast, quick.sign, among
        self.favour, self.tested = pairs.favour, pairs.tested
        known = np.count_nonzero(pairs.once.flat[self.favour.places])
        # A weighted p-value no longer looks null, so an adaptive ranking has to count it in full.
        self._extra = float((self.favour.weight - (not adaptive)) * known * (self.favour.weight > 1))
        if pairs.genes.problem.only_known:
            kept, self.tested = self.z.flat[self.favour.places], known
            self.z[:] = np.nan
            self.z.flat[self.favour.places] = kept
        self._counts = self._count(among)
        self.ranking = Ranking(np.zeros(1, int))
        """Of the final scores, once `finish` has been called."""

    def _count(self, among: np.ndarray) -> np.ndarray:
        known, mask = self.z.flat[self.favour.places], among.flat[self.favour.places]
        counts = pair_loops.count_sizes(self.z.ravel(), among.ravel()) - pair_loops.count_sizes(known, mask)
        return counts + pair_loops.count_sizes(self._sizes(self.favour.places), mask)

    def _sizes(self, places: np.ndarray) -> np.ndarray:
        return self.favour.weighted(self.z, places)

    def q(self, places: np.ndarray) -> np.ndarray:
        return self.ranking.q(self._sizes(places))

    def reaching(self, size: float, among: np.ndarray) -> np.ndarray:
        z, least = self.z.ravel(), np.float32(size - 1e-5)
        places = np.concatenate(
            [block.start + np.flatnonzero(np.abs(z[block]) >= least) for block in blocks(len(z), 1)]
        )
        if len(known := self.favour.places):
            places = np.union1d(places, known[self._sizes(known) >= least])
        return places[among.flat[places]]

    def refine(self, exact: Exact, at_least: int, level: float = PROMISING) -> np.ndarray:
        """Score the pairs below q = `level` and the `at_least` best exactly, and return their places."""
        ranking = Ranking(self._counts, self.adaptive, self._extra)
        places = self.reaching(min(ranking.cut(level), ranking.of_best(at_least)), self._among)
        scores, every = (
            Scores.of(exact(*self.pairs.genes_at(places)), self.contrasts),
            np.ones(len(places), bool),
        )
        self._counts -= pair_loops.count_sizes(self._sizes(places), every)
        self.z.flat[places], self.contrast.flat[places] = np.nan_to_num(scores.z), scores.contrast
        self.sign.flat[places] = scores.sign
        self._counts += pair_loops.count_sizes(self._sizes(places), every)
        return places

    def share(self, places: np.ndarray) -> None:
        """Give the same pairs the other way round the scores at `places`."""
        others = self.pairs.mirrored(places)
        for matrix in (self.z, self.contrast, self.sign):
            matrix.flat[others] = matrix.flat[places]

    def finish(self, exact: np.ndarray) -> None:
        """Rank the pairs. Only the scores at `exact` may be called, so the others are held below that."""
        kept, tested = self.z.flat[exact], max(self.tested + self._extra, 1)
        passing = np.sum(np.sort(p_of(self._sizes(exact))) * tested < PROMISING * np.arange(1, len(kept) + 1))
        level = PROMISING * max(passing, 1) / tested
        limit, lower = np.float32(z_of(level)), np.float32(z_of(level * self.favour.weight))
        np.clip(self.z, -limit, limit, out=self.z)
        self.z.flat[self.favour.places] = np.clip(self.z.flat[self.favour.places], -lower, lower)
        self.z.flat[exact] = kept
        self.share(exact)
        self.ranking = Ranking(self._count(self.pairs.once), self.adaptive, self._extra)
