"""Whether the link between two genes itself changes: `q_varies`."""

from collections import defaultdict

import numpy as np

from varinet.config.model import CALLED
from varinet.model.scan.genes import MOVES, Genes, blocks
from varinet.model.scan.guards import Edges, confirmed, weaker, z_scores
from varinet.model.scan.matrix import PairScores
from varinet.model.scan.pairs import Pairs
from varinet.model.scan.scores import Ranking, p_of, z_of

ALWAYS_EXACT, ALWAYS_GUARDED = 500, 50  # the best pairs
SAME_GROUP = 0.8  # regulators that correlate more than this cannot be told apart
CLOSE_SECOND = 6.0  # nor can one whose squared score is this close to the winner's, and vanishes given it
MOST_LEADERS = 10  # stronger changes at a pair's genes that it is tested against
ROWS = 4  # of an `Edges`, for each pair, when cutting blocks


def plain(genes: Genes, regulators: np.ndarray, targets: np.ndarray, adjusters: np.ndarray) -> np.ndarray:
    """Contrasts x pairs: whether the target's slope on the regulator changes."""
    z = np.empty((len(genes.contrasts), len(targets)))
    for block in blocks(len(targets), ROWS * genes.n):
        z[:, block] = z_scores(Edges(genes, regulators[block], targets[block], adjusters[block]).plain())
    return z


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


class Direct:
    """`scores` is the same for both directions of a pair; `leading` are the places of the called pairs."""

    def __init__(self, pairs: Pairs, quick: list[np.ndarray]) -> None:
        self.pairs, genes = pairs, pairs.genes
        self.scores = scores = PairScores(pairs, quick, self._plain)
        scores.refine(pairs.testable, self._plain, ALWAYS_EXACT)
        exact = scores.refine(
            pairs.testable, lambda j, k: guarded(genes, j, k, pairs.others(j, k)), ALWAYS_GUARDED
        )
        best = self._join_directions(exact)
        self.groups: dict[int, list[int]] = defaultdict(list)
        """For a called pair's place, the rows of the regulators that cannot be told apart from its own."""
        self._given_stronger(best)
        scores.copy(best, scores.mirrored(best))
        scores.hold_back(np.union1d(best, scores.mirrored(best)))
        self.leading = best[scores.ranking.q(scores.z.flat[best]) < CALLED]
        self._add_lookalikes()

    def _plain(self, regulators: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return plain(self.pairs.genes, regulators, targets, self.pairs.others(regulators, targets))

    def _join_directions(self, exact: np.ndarray) -> np.ndarray:
        """Give each pair one score. Returns the better direction of each pair among `exact`."""
        scores, mirror = self.scores, self.pairs.mirror[: self.pairs.regulators]
        other = scores.mirrored(exact)
        own, theirs = np.abs(scores.z.flat[exact]), np.abs(scores.z.flat[other])
        first = ~np.isin(other, exact) | (own > theirs) | ((own == theirs) & (exact <= other))
        best, twice = exact[first], (other != exact)[first]
        z = scores.z.flat[best]
        # The better of two looks counts for half. Pairs far from a call keep one direction's score.
        both = np.flatnonzero(mirror >= 0)
        square = np.ix_(mirror[both], both)
        kept = [matrix.flat[best] for matrix in (scores.contrast, scores.sign)]
        lower = self.pairs.once[square]
        for matrix in (scores.z, scores.contrast, scores.sign):
            part = matrix[square]
            matrix[square] = np.where(lower, part, part.T)
        scores.z.flat[best] = np.where(twice, np.sign(z) * z_of(2 * p_of(z)), z)
        scores.contrast.flat[best], scores.sign.flat[best] = kept
        scores.copy(best, scores.mirrored(best))
        return best

    def _given_stronger(self, best: np.ndarray) -> None:
        """Correlated genes inherit each other's signal, so score a pair given stronger ones at its genes."""
        scores, pairs, genes = self.scores, self.pairs, self.pairs.genes
        ranking = Ranking.of(scores.z[pairs.once])
        calls = best[ranking.q(scores.z.flat[best]) < CALLED]
        calls = calls[np.argsort(-np.abs(scores.z.flat[calls]).round(3), kind="stable")]
        sizes, (regulators, targets) = np.abs(scores.z.flat[calls]), scores.genes_at(calls)
        leaders: dict[int, list[tuple[int, np.ndarray]]] = defaultdict(list)
        for block in blocks(len(calls), ROWS * genes.n):
            j, k = regulators[block], targets[block]
            products = Edges(genes, j, k, pairs.others(j, k)).products() * genes.weights
            for number, own in enumerate(products, block.start):
                ends, place = (int(regulators[number]), int(targets[number])), calls[number]
                near = sorted(leaders[ends[0]] + leaders[ends[1]], key=lambda found: found[0])[:MOST_LEADERS]
                if near:
                    terms = np.array([*(row for _, row in near), own], float)
                    kept, nearest = _kept(terms * genes.contrasts[scores.contrast.flat[place]].phi)
                    scores.z.flat[place] *= kept
                    if sizes[number] * kept < sizes[-1]:
                        leader = near[nearest][0]
                        close = sizes[leader] ** 2 - sizes[number] ** 2 < CLOSE_SECOND
                        if close and sizes[number] * kept < MOVES:
                            self.groups[calls[leader]] += set(ends) - {regulators[leader], targets[leader]}
                        continue
                for gene in ends:
                    if len(leaders[gene]) < MOST_LEADERS:
                        leaders[gene].append((number, own.copy()))

    def slopes(self, places: np.ndarray) -> np.ndarray:
        """By how much each edge's strength moves for a step of 1 in the contrast that stands out."""
        (regulators, targets), slopes = self.scores.genes_at(places), np.empty(len(places))
        for block in blocks(len(places), ROWS * self.pairs.genes.n):
            j, k = regulators[block], targets[block]
            terms = Edges(self.pairs.genes, j, k, self.pairs.others(j, k)).plain()
            each = np.array([part.slope for part in terms])
            slopes[block] = each[self.scores.contrast.flat[places[block]], np.arange(len(j))]
        return slopes

    def _add_lookalikes(self) -> None:
        for place, j, k in zip(self.leading, *self.scores.genes_at(self.leading), strict=True):
            alike = np.flatnonzero(np.abs(self.pairs.correlation[j, :-1]) > SAME_GROUP)
            self.groups[place] = sorted({*self.groups[place], *alike.tolist()} - {j, k})


def _kept(terms: np.ndarray) -> tuple[float, int]:
    """The share of the last row's score that is left given the other rows, and the row most like it."""
    centred = terms - terms.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(centred, axis=1) + 1e-30
    z, alike = terms.sum(axis=1) / lengths, centred @ centred.T / np.outer(lengths, lengths)
    weights = np.linalg.solve(alike[:-1, :-1] + 1e-6 * np.eye(len(z) - 1), alike[-1, :-1])
    given = (z[-1] - weights @ z[:-1]) / np.sqrt(max(1 - weights @ alike[-1, :-1], 1e-3))
    return float(np.clip(given / z[-1], 0, 1)), int(np.abs(alike[-1, :-1]).argmax())
