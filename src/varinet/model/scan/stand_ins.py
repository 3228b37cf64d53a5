"""A gene that correlates with a changing regulator inherits its signal. Such stand-ins are explained away."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from varinet.model.scan.guards import SHOWS
from varinet.model.scan.matrix import PairScores
from varinet.model.scan.pairs import Pairs

MOST_LEADERS = 10  # stronger changes at a gene that a pair is tested against
LINKED = 3.0  # standard errors of the correlation by which one gene could stand in for another
CLOSE_SECOND = 6.0  # a stand-in whose squared score is this close to the leader's cannot be told from it


class _Leader(NamedTuple):
    place: int
    partner: int
    size: float
    is_regulator: bool
    """Whether the partner is the regulator in the pair's better direction."""


def explain_stand_ins(scores: PairScores, calls: np.ndarray) -> dict[int, list[int]]:
    """Lower the score of each call that stronger ones at the same target explain.

    Returns, for a leader's place, the rows of the genes that cannot be told apart from its regulator.
    """
    pairs, groups = scores.pairs, defaultdict(list)
    calls = calls[np.argsort(-np.abs(scores.z.flat[calls]).round(3), kind="stable")]
    weakest = np.abs(scores.z.flat[calls]).min(initial=np.inf)
    leaders: dict[int, list[_Leader]] = defaultdict(list)
    for place, j, k in zip(calls.tolist(), *(rows.tolist() for rows in pairs.genes_at(calls)), strict=True):
        size, phi = abs(float(scores.z.flat[place])), scores.contrasts[scores.contrast.flat[place]].phi
        # Where both directions are tested, either gene may be the target.
        ways = [(j, k), (k, j)] if pairs.mirrored(np.array(place)) != place else [(j, k)]
        found = [_given(pairs, *way, leaders[way[1]], phi, size if way[1] == j else None) for way in ways]
        (kept, leader), (regulator, _) = min(zip(found, ways, strict=True), key=lambda both: both[0][0])
        # Where the direction is in doubt, a pair that keeps most of its score is left as it is.
        is_sure = leader and leader.is_regulator and regulator == j
        if leader and (is_sure or size * kept < max(SHOWS, size / 2)):
            scores.z.flat[place] *= kept
            if size * kept < SHOWS and leader.size**2 - size**2 < CLOSE_SECOND:
                groups[leader.place].append(regulator)
            if size * kept < weakest:
                continue
        for regulator, target in ways:
            if len(leaders[target]) < MOST_LEADERS:
                leaders[target].append(_Leader(place, regulator, size, regulator == j))
    return groups


def _given(
    pairs: Pairs, regulator: int, target: int, leaders: list[_Leader], phi: np.ndarray, size: float | None
) -> tuple[float, _Leader | None]:
    """The share of the pair's score that is left given the leaders' interactions, and the nearest leader.

    A `size` is given if the pair was scored the other way round, with this target as its regulator.
    """
    if not leaders:
        return 1.0, None
    count, genes = len(leaders), pairs.r[[target, regulator, *(leader.partner for leader in leaders)]]
    rows = np.vstack([genes, genes * phi, pairs.r[pairs.adjusters[target]]], dtype=float)
    gram = (rows * pairs.genes.weights) @ rows.T + 1e-6 * np.eye(len(rows))
    partners, moved = 2 + np.arange(count), count + 2  # a gene's interaction lies `moved` rows below it

    # Two targets of one changing regulator also share its signal, but nothing links them beyond it.
    links = np.abs(_partial(gram, 1, partners, [0, moved]))
    linked = partners[(links > LINKED / np.sqrt(pairs.genes.spare)) | (target >= pairs.regulators)]
    base, own = [1, *range(2 * moved, len(rows))], np.array([1 + moved])
    alone, given = (_partial(gram, 0, own, known)[0] for known in (base, [*base, *linked, *linked + moved]))
    kept = float(np.clip(given / alone, 0, 1))
    # A changing edge alters its target's spread, and so every slope on that target. This way round is safe.
    if size and any(leader.is_regulator for leader in leaders):
        shown = abs(given) * np.sqrt(pairs.genes.spare)
        kept = kept if shown > SHOWS else min(kept, shown / size)
    return kept, leaders[int(links.argmax())]


def _partial(gram: np.ndarray, one: int, others: np.ndarray, known: list[int]) -> np.ndarray:
    """The correlations of row `one` with the `others`, given the `known` rows."""
    rows = np.r_[one, others]
    across = gram[np.ix_(known, rows)]
    left = gram[np.ix_(rows, rows)] - across.T @ np.linalg.solve(gram[np.ix_(known, known)], across)
    return left[0, 1:] / np.sqrt(left[0, 0] * left.diagonal()[1:])
