"""Whether the link between two genes itself changes: `q_varies`."""

from functools import partial

import numpy as np

from varinet.config.model import CALLED
from varinet.model.scan.genes import Genes, blocks
from varinet.model.scan.guards import Edges, confirmed, weaker, z_scores
from varinet.model.scan.matrix import PairScores
from varinet.model.scan.pairs import Pairs
from varinet.model.scan.scores import Scores
from varinet.model.scan.significance import p_of, z_of
from varinet.model.scan.stand_ins import explain_stand_ins

ALWAYS_EXACT, ALWAYS_GUARDED = 200, 20  # the best pairs
SAME_GROUP = 0.8  # regulators that correlate more than this cannot be told apart
ROWS = 4  # of an `Edges`, for each pair, when cutting blocks


def beyond_curves(edges: Edges, z: np.ndarray) -> np.ndarray:
    """The plain scores `z`, as far as no fixed curve in the regulator or in the target explains them.

    A curve only looks like a change where the genes move along it. Elsewhere the second tests would merely
    add their noise, so there they need only show the change at all.
    """
    for second, moves in ((edges.curved(), edges.regulator_moves), (edges.floored(), edges.any_moves)):
        other = z_scores(second)
        z = np.where(moves, weaker(z, other), confirmed(z, other))
    return z


def guarded(
    genes: Genes,
    regulators: np.ndarray,
    targets: np.ndarray,
    adjusters: np.ndarray,
    planted: np.ndarray | None = None,
) -> np.ndarray:
    """The plain scores, as far as they pass every second test."""
    z = np.empty((len(genes.contrasts), len(targets)))
    for block in blocks(len(targets), ROWS * genes.n):
        j, k, others = regulators[block], targets[block], adjusters[block]
        extra = None if planted is None else planted[block]
        edges = Edges(genes, j, k, others, extra)
        own = beyond_curves(edges, z_scores(edges.plain()))
        if genes.spread_moves[j].any():
            own = np.where(genes.spread_moves[j], weaker(own, z_scores(edges.joint())), own)
        # Adjusting for a gene that both act on ties them, and differently so if one of those links changes.
        if (adjusted := (others >= 0).any(axis=1)).any():
            alone = z_scores(Edges(genes, j, k, others[:, :0], extra).plain())
            own = np.where(adjusted, confirmed(own, alone), own)
        # The regulator may really follow the target, along a fixed curve that accounts for as much.
        rows = np.flatnonzero(genes.level_moves[j])
        if len(rows) and planted is None:
            back = Edges(genes, k[rows], j[rows], others[rows])
            straight, curved = z_scores(back.plain()), z_scores(back.curved())
            explains = np.abs(straight - curved) > np.abs(own[:, rows])
            own[:, rows] = np.where(explains, weaker(own[:, rows], curved), own[:, rows])
        z[:, block] = own
    return z


def plain_z(pairs: Pairs, regulators: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Contrasts x pairs: whether the target's slope on the regulator changes."""
    genes, adjusters = pairs.genes, pairs.others(regulators, targets)
    z = np.empty((len(genes.contrasts), len(targets)))
    for block in blocks(len(targets), ROWS * genes.n):
        z[:, block] = z_scores(Edges(genes, regulators[block], targets[block], adjusters[block]).plain())
    return z


class Direct:
    """From calibrated `quick` scores. `leading` are the places of the called pairs' better directions."""

    def __init__(self, pairs: Pairs, quick: Scores) -> None:
        self.pairs, genes = pairs, pairs.genes
        self.scores = scores = PairScores(pairs, quick, pairs.testable)
        scores.refine(partial(plain_z, pairs), ALWAYS_EXACT)
        exact = scores.refine(  # the second tests can only lower a score
            lambda j, k: guarded(genes, j, k, pairs.others(j, k)),
            ALWAYS_GUARDED,
            1.5 * CALLED,
        )
        best = self._better_directions(exact)
        scores.finish(best)
        self.groups = explain_stand_ins(scores, calls := self._called(best))
        """For a called pair's place, the rows of the regulators that cannot be told apart from its own."""
        if len(calls) > 1:
            scores.finish(best)
        self.leading = self._called(best)
        self._add_lookalikes()

    def _called(self, places: np.ndarray) -> np.ndarray:
        return places[self.scores.q(places) < CALLED]

    def _better_directions(self, exact: np.ndarray) -> np.ndarray:
        """One place for each pair among `exact`. The better of two looks counts for half."""
        z, other = self.scores.z.flat, self.pairs.mirrored(exact)
        own, theirs = np.abs(z[exact]), np.abs(z[other])
        first = ~np.isin(other, exact) | (own > theirs) | ((own == theirs) & (exact <= other))
        twice = exact[first & (other != exact)]
        z[twice] = np.sign(z[twice]) * z_of(2 * p_of(z[twice]))
        return exact[first]

    def slopes(self, places: np.ndarray) -> np.ndarray:
        """By how much each edge's strength moves for a step of 1 in the contrast that stands out."""
        (regulators, targets), slopes = self.pairs.genes_at(places), np.empty(len(places))
        for block in blocks(len(places), ROWS * self.pairs.genes.n):
            j, k = regulators[block], targets[block]
            terms = Edges(self.pairs.genes, j, k, self.pairs.others(j, k)).plain()
            each = np.array([part.slope for part in terms])
            slopes[block] = each[self.scores.contrast.flat[places[block]], np.arange(len(j))]
        return slopes

    def _add_lookalikes(self) -> None:
        for place, j, k in zip(self.leading, *self.pairs.genes_at(self.leading), strict=True):
            alike = np.flatnonzero(np.abs(self.pairs.correlation[j, :-1]) > SAME_GROUP)
            self.groups[place] = sorted({*self.groups[place], *alike.tolist()} - {j, k})
