"""Where samples lie along the modulator.

A position is a row of the modulator's values followed by a class code, which is 0 without classes.
"""

from functools import cached_property

import numpy as np
from scipy import sparse


class Space:
    def __init__(self, positions: np.ndarray, ordered: bool = False, by_ranks: bool = True) -> None:
        self.positions, self.ordered, self.by_ranks = positions, ordered, by_ranks
        self.n, self.dimensions = len(positions), positions.shape[1] - 1
        self.classes = positions[:, -1].astype(int)
        self._rank_tables = []
        for column in positions.T[:-1]:
            values, counts = np.unique(column, return_counts=True)
            self._rank_tables.append((values, (2 * counts.cumsum() - counts) / self.n - 1))

    @property
    def is_flat(self) -> bool:
        """Whether all samples lie at one position, so that nothing can vary."""
        return bool((self.positions == self.positions[0]).all())

    def ranks(self, positions: np.ndarray) -> np.ndarray:
        """Each value's rank among the samples, ties averaged, on a scale from −1 to 1."""
        ranks = np.empty((len(positions), self.dimensions))
        for column, table in enumerate(self._rank_tables):
            ranks[:, column] = np.interp(positions[:, column], *table)
        return ranks

    def _unwhitened(self, positions: np.ndarray) -> np.ndarray:
        return self.ranks(positions) if self.by_ranks else positions[:, :-1]

    @cached_property
    def _whitening(self) -> np.ndarray:
        if self.dimensions < 2:
            return np.eye(self.dimensions)
        spread, axes = np.linalg.eigh(np.cov(self._unwhitened(self.positions).T))
        # Variance 1/3 in every direction, as one value's ranks have; a direction with none is left out.
        return axes / np.sqrt(3 * np.where(spread > 1e-10 * spread[-1], spread, np.inf))

    def coordinates(self, positions: np.ndarray) -> np.ndarray:
        """The values on the scale in which the kernel measures distance."""
        return self._unwhitened(positions) @ self._whitening

    def squared_distances(self, anchors: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Anchors x others. Another class lies 1 away; among ordered classes, 1 for each step."""
        steps = np.abs(anchors[:, -1, None] - others[:, -1])
        total = steps if self.ordered else np.minimum(steps, 1)
        for mine, theirs in zip(self.coordinates(anchors).T, self.coordinates(others).T, strict=True):
            total += (mine[:, None] - theirs) ** 2
        return total

    @cached_property
    def order(self) -> np.ndarray:
        """Each sample's place from 0 to 1: its rank, on the first principal axis of several values."""
        if self.is_flat:
            return np.full(self.n, 0.5)
        if self.dimensions == 0:
            return (self.classes - self.classes.min()) / np.ptp(self.classes)
        ranks = self.ranks(self.positions)
        axis = np.linalg.eigh(ranks.T @ ranks)[1][:, -1]
        score = ranks @ (axis if axis[0] >= 0 else -axis)
        _, level, counts = np.unique(score.round(12), return_inverse=True, return_counts=True)
        middle = (counts.cumsum() - counts / 2)[level]
        return (middle - middle.min()) / max(np.ptp(middle), 1)

    @cached_property
    def ends(self) -> np.ndarray:
        """Samples x 2: weights that average over the lowest and over the highest tenth, or class."""
        cuts = (
            (0.0, 1.0) if self.dimensions == 0 and not self.is_flat else np.quantile(self.order, [0.1, 0.9])
        )
        inside = np.c_[self.order <= cuts[0], self.order >= cuts[1]]
        return inside / inside.sum(axis=0)

    @cached_property
    def compared(self) -> np.ndarray:
        """The same for the `ends`, or for each class if there are more than two and they have no order."""
        codes = np.unique(self.classes)
        if self.dimensions or self.ordered or len(codes) <= 2:
            return self.ends
        return (self.classes[:, None] == codes) / np.bincount(self.classes)[codes]

    def low_and_high(self, means: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From rows of means over the `compared` groups: the ends, or the lowest and the highest class."""
        return (means[:, 0], means[:, 1]) if means.shape[1] == 2 else (means.min(axis=1), means.max(axis=1))

    def cells(self, most: int) -> tuple[np.ndarray, np.ndarray]:
        """Group neighbouring samples, never across classes. Returns each sample's cell, and the centres."""
        per_class = max(most / len(np.unique(self.classes)), 3)
        bins = max(round(per_class ** (1 / max(self.dimensions, 1))), 2)
        boxes = np.c_[self.classes, np.floor((self.ranks(self.positions) + 1) / 2 * bins)[:, :6]]
        cell = np.unique(boxes @ (bins + 1.0) ** np.arange(boxes.shape[1])[::-1], return_inverse=True)[1]
        sums = np.array([np.bincount(cell, column) for column in self.positions.T])
        return cell, (sums / np.bincount(cell)).T

    def points(self, grid: int | None = None) -> np.ndarray:
        """The positions to fit: each distinct one, or at most `grid` of one value in each class."""
        distinct = np.unique(self.positions, axis=0)
        if grid is None or self.dimensions != 1:
            return distinct
        points = []
        for code in np.unique(self.classes):
            own = distinct[distinct[:, -1] == code]
            if len(own) > grid:
                # Even steps in rank and in the kernel's scale, so that neither tails nor crowds are missed.
                place = self.coordinates(own)[:, 0]
                blend = (place - place[0]) / np.ptp(place) + np.linspace(0, 1, len(own))
                own = np.c_[np.interp(np.linspace(0, 2, grid), blend, own[:, 0]), np.full(grid, code)]
            points.append(own)
        return np.vstack(points)

    def interpolation(self, points: np.ndarray, positions: np.ndarray) -> sparse.csr_array:
        """Positions x points: the weights that carry fits at `points` to `positions`.

        Linear along one value and flat beyond its ends; otherwise by inverse distance to the nearest.
        """
        rows, columns, weights = [], [], []
        for code in np.unique(positions[:, -1]):
            wanted, own = np.flatnonzero(positions[:, -1] == code), np.flatnonzero(points[:, -1] == code)
            own = own if len(own) else np.arange(len(points))  # a class that these samples lack
            near, share = _neighbours(self.coordinates(points[own]), self.coordinates(positions[wanted]))
            rows.append(np.repeat(wanted, near.shape[1]))
            columns.append(own[near].ravel())
            weights.append(share.ravel())
        matrix = sparse.csr_array(
            (np.concatenate(weights), (np.concatenate(rows), np.concatenate(columns))),
            shape=(len(positions), len(points)),
        )
        matrix.eliminate_zeros()
        return matrix


def _neighbours(points: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    count, dimensions = points.shape
    if dimensions == 0 or count == 1:
        return np.tile(np.arange(count), (len(wanted), 1)), np.full((len(wanted), count), 1 / count)
    if dimensions == 1:
        order = np.argsort(points[:, 0], kind="stable")
        place = np.interp(wanted[:, 0], points[order, 0], np.arange(count))
        below = np.minimum(place.astype(int), count - 2)
        return order[np.c_[below, below + 1]], np.c_[below + 1 - place, place - below]
    from scipy.spatial import KDTree  # slow to import, and only several values need it

    distance, near = KDTree(points).query(wanted, k=min(2 * dimensions, count))
    share = np.where(distance[:, :1] < 1e-9, distance < 1e-9, 1 / np.maximum(distance, 1e-9) ** 2)
    return near, share / share.sum(axis=1, keepdims=True)
