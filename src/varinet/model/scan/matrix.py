"""A score for every pair: quick ones for all, replaced by exact ones wherever a call is possible."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from varinet.model.scan.pairs import Pairs
from varinet.model.scan.scores import PROMISING, Ranking, Scores, p_of, promising, z_of

CALIBRATING = 200  # pairs that show how far quick scores overstate those of units

Exact = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From rows of regulators and of targets to contrasts x pairs."""


class PairScores:
    """Targets x regulators. `quick` holds each contrast's scores, and is used up."""

    def __init__(self, pairs: Pairs, quick: Sequence[np.ndarray], exact: Exact) -> None:
        self.pairs, self.contrasts = pairs, pairs.genes.contrasts
        self.contrast = np.zeros(pairs.testable.shape, np.int16)
        self.z = quick[0]
        self.sign = np.sign(np.nan_to_num(self.z)).astype(np.int8)
        if not pairs.genes.units.are_samples:
            self._calibrate(quick, exact)
        if len(quick) > 1:
            self._combine(quick)

    def _calibrate(self, quick: Sequence[np.ndarray], exact: Exact) -> None:
        places = np.flatnonzero(self.pairs.testable)
        some = np.random.default_rng(0).choice(places, min(CALIBRATING, len(places)), replace=False)
        for rough, fine in zip(quick, exact(*self.genes_at(some)), strict=True):
            known = np.isfinite(fine)
            rough *= np.median(np.abs(fine[known])) / (np.median(np.abs(rough.flat[some][known])) + 1e-9)

    def _combine(self, quick: Sequence[np.ndarray]) -> None:
        """As `Scores.of`, through a table, since normal tails of millions of scores are slow."""
        grid = np.linspace(0, 40, 4001)
        best, leading = np.zeros_like(self.z), quick[0].copy()
        for number, (z, contrast) in enumerate(zip(quick, self.contrasts, strict=True)):
            table = z_of(-np.expm1(np.log1p(-np.minimum(p_of(grid), 1 - 1e-16)) / contrast.weight))
            size = table.astype(np.float32)[np.fmin(np.abs(z) * 100, 4000).astype(np.int16)]
            better = size > best
            np.maximum(best, size, out=best)
            np.putmask(self.contrast, better, number)
            np.putmask(self.sign, better, (z > 0).view(np.int8) * 2 - 1)
            np.putmask(leading, better, quick[number - (contrast.shape == "bend")])
        self.z = np.where(self.pairs.testable, np.copysign(best, leading), np.float32(np.nan))

    def genes_at(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        targets, regulators = np.divmod(places, self.z.shape[1])
        return regulators, self.pairs.genes.targets[targets]

    def mirrored(self, places: np.ndarray) -> np.ndarray:
        """The places of the same pairs the other way round; their own if that is not tested."""
        regulators, targets = self.genes_at(places)
        number, count = self.pairs.mirror[regulators], self.z.shape[1]
        return np.where((number >= 0) & (targets < count), number * count + targets, places)

    def promising(self, among: np.ndarray, at_least: int) -> np.ndarray:
        return promising(np.where(among, np.abs(self.z), np.nan), int(among.sum()), at_least)

    def put(self, places: np.ndarray, z: np.ndarray) -> None:
        scores = Scores.of(z, self.contrasts)
        self.z.flat[places], self.contrast.flat[places] = scores.z, scores.contrast
        self.sign.flat[places] = scores.sign

    def copy(self, source: np.ndarray, to: np.ndarray) -> None:
        for matrix in (self.z, self.contrast, self.sign):
            matrix.flat[to] = matrix.flat[source]

    def refine(self, among: np.ndarray, exact: Exact, at_least: int) -> np.ndarray:
        """Score the promising pairs exactly, and return their places."""
        places = self.promising(among, at_least)
        self.put(places, exact(*self.genes_at(places)))
        return places

    def hold_back(self, exact: np.ndarray) -> None:
        """Keep the other scores from being called: only an exact one may be."""
        kept = self.z.flat[exact]
        calls = int((Ranking.of(self.z[self.pairs.once]).q(kept) < PROMISING).sum())
        limit = np.float32(z_of(np.array(PROMISING * max(calls, 1) / max(self.pairs.tested, 1))))
        np.clip(self.z, -limit, limit, out=self.z)
        self.z.flat[exact] = kept

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking.of(self.z[self.pairs.once])
