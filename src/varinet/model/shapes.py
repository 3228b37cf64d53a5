"""The shapes that an edge may take along the modulator: white noise, smoothed by the kernel.

Each bandwidth gives a normal prior on curves. Neighbouring samples are grouped into cells, so that the cost
of a curve grows only in step with their number.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from varinet.model.kernels import kernel_weights
from varinet.model.space import Space

CELLS = 64
NEGLIGIBLE = 1e-3  # share of a prior's variance below which a direction is dropped
MAIN = 0.98  # share of the priors' variance that their main directions hold


class Shapes:
    """`bandwidths` are widest first, and the samples must lie in two cells or more."""

    def __init__(self, space: Space, bandwidths: Sequence[float], kernel: str) -> None:
        self.space, self.kernel = space, kernel
        # Unordered classes are all equally far apart, so every bandwidth would give the same prior.
        self.bandwidths = bandwidths if space.dimensions or space.ordered else bandwidths[-1:]
        self.cell, self._centres = space.cells(CELLS)
        self._sizes = np.bincount(self.cell)
        shares = self._sizes / space.n
        root, self._lifts = np.sqrt(shares), []
        for weights in self._weights(self._centres):
            _, size, right = np.linalg.svd(root[:, None] * (weights - shares @ weights) * root)
            count = max(np.sum(size**2 > NEGLIGIBLE * (size @ size)), 1)
            self._lifts.append(root[:, None] * right[:count].T / (np.linalg.norm(size) or np.inf))
        self.owner = np.repeat(np.arange(len(self._lifts)), [lift.shape[1] for lift in self._lifts])
        """Each function's bandwidth."""
        self.functions = self._at(self._centres).T
        """Functions x cells. With standard normal weights, one bandwidth's give curves of variance 1."""

        centred = (self.functions - (self.functions @ shares)[:, None]) * root
        _, size, right = np.linalg.svd(centred, full_matrices=False)
        held = size**2 / (size @ size + 1e-300)
        self.main_shares = held[: np.searchsorted(held.cumsum(), MAIN) + 1]
        self.main_by_cell = right[: len(self.main_shares)] / root
        self.main = np.ascontiguousarray(self.main_by_cell[:, self.cell])
        """The main directions of all the priors together, by sample, each with mean 0 and variance 1."""

    def diagonalise(self, x: np.ndarray) -> np.ndarray:
        """Each bandwidth's functions f, centred and turned so that x and the columns x·f are orthogonal."""
        squares = np.bincount(self.cell, x * x)
        functions = self.functions - (self.functions @ squares / (squares.sum() + 1e-300))[:, None]
        for own in np.split(functions, np.flatnonzero(np.diff(self.owner)) + 1):
            own[:] = np.linalg.eigh(own * squares @ own.T)[1].T @ own
        return functions

    def carry(self, points: np.ndarray) -> np.ndarray:
        """Points x cells: what continues a curve from the cells' centres to any position."""
        wanted = np.c_[np.ones(len(points)), self._at(points)]
        return wanted @ np.linalg.pinv(np.c_[np.ones(len(self._sizes)), self.functions.T], 1e-8)

    def _weights(self, points: np.ndarray) -> Iterator[np.ndarray]:
        for bandwidth in self.bandwidths:
            yield kernel_weights(self.space, points, bandwidth, self.kernel, (self._centres, self._sizes))

    def _at(self, points: np.ndarray) -> np.ndarray:
        return np.hstack([w @ lift for w, lift in zip(self._weights(points), self._lifts, strict=True)])
