"""G = Σ RᵀR over the targets, summed apart for each block of samples, and the regulators' similarity."""

import numpy as np
from numba import njit
from scipy import sparse

from varinet.analysis.netscca.effects import Effects

COLUMNS_AT_ONCE = 1024


class Grams:
    """Each block's G, as the rows of its upper triangle, end to end and in single precision."""

    def __init__(self, effects: Effects, blocks: list[np.ndarray]) -> None:
        self.size, self.blocks = len(effects.regulators), len(blocks)
        self._packed = np.zeros((self.blocks, self.size * (self.size + 1) // 2), np.float32)
        values = effects.values.astype(np.float32)
        moving = np.isin(effects.target, effects.target[effects.moves])

        order, ends = np.concatenate(blocks), np.cumsum([len(samples) for samples in blocks])[:-1]
        for regulator, target, curves in effects.shards(moving):
            for own in np.split(np.arange(len(target)), np.flatnonzero(np.diff(target)) + 1):
                r = (curves[own] * values[regulator[own]]).take(order, axis=1)
                for packed, part in zip(self._packed, np.split(r, ends, axis=1), strict=True):
                    _add_upper(packed, self.size, regulator[own], part @ part.T)
            del curves

        # Targets whose edges B are all constant add up to (BBᵀ) ∘ (XᵀX), with no effects formed at all.
        if not moving.all():
            shared, everyone = _row_products(effects.constants(~moving)), np.arange(self.size)
            products = np.empty_like(shared)
            for packed, samples in zip(self._packed, blocks, strict=True):
                np.matmul(values[:, samples], values[:, samples].T, out=products)
                products *= shared
                _add_upper(packed, self.size, everyone, products)

    def upper(self, factors: np.ndarray, out: np.ndarray) -> np.ndarray:
        """Fill the upper triangle with G, as if the effects were times `factors`, blocks x regulators."""
        _sum_upper(self._packed, np.ascontiguousarray(factors, np.float32), out)
        return out

    def sum(self, chosen: np.ndarray) -> np.ndarray:
        """G of a mask of the blocks."""
        factors = np.repeat(chosen[:, None], self.size, axis=1)
        return _mirrored(self.upper(factors, np.empty((self.size, self.size), np.float32)))


@njit(cache=True, fastmath=True)
def _add_upper(packed: np.ndarray, size: int, own: np.ndarray, products: np.ndarray) -> None:
    """Add the products among the regulators `own`, which rise."""
    for a, j in enumerate(own):
        row, columns, added = packed[j * size - j * (j + 1) // 2 :], own[a:], products[a, a:]
        for b in range(len(added)):
            row[np.uint64(columns[b])] += added[b]


@njit(cache=True, fastmath=True)
def _sum_upper(packed: np.ndarray, factors: np.ndarray, out: np.ndarray) -> None:
    start = 0
    for j in range(len(out)):
        row = out[j, j:]
        row[:] = 0
        for block in range(len(packed)):
            cells, others, own = packed[block, start:], factors[block, j:], factors[block, j]
            if own:
                for s in range(len(row)):
                    row[s] += own * others[s] * cells[s]
        start += len(row)


def _mirrored(upper: np.ndarray, step: int = 128) -> np.ndarray:
    for start in range(0, len(upper), step):
        strip, stop = upper[start : start + step], start + step
        upper[stop:, start:stop] = strip[:, stop:].T
        strip[:, start:stop] = np.triu(strip[:, start:stop]) + np.triu(strip[:, start:stop], 1).T
    return upper


def _row_products(matrix: sparse.sparray) -> np.ndarray:
    """M Mᵀ. With hundreds of entries in a column, dense products are many times quicker."""
    columns = sparse.csc_array(matrix, dtype=np.float32)
    columns = columns[:, np.flatnonzero(np.diff(columns.indptr))]
    total = np.zeros((columns.shape[0],) * 2, np.float32)
    for start in range(0, columns.shape[1], COLUMNS_AT_ONCE):
        part = columns[:, start : start + COLUMNS_AT_ONCE].toarray()
        total += part @ part.T
    return total


def jaccard(effects: Effects) -> np.ndarray:
    """The share of two regulators' neighbours that they have in common, whichever way the edges point."""
    regulators, targets = effects.regulators, effects.model.targets_
    genes = regulators.append(targets.difference(regulators))  # regulators first
    source, target = effects.regulator, genes.get_indexer(targets)[effects.target]
    back = target < len(regulators)
    ends = np.r_[source, target[back]], np.r_[target, source[back]]
    both = _row_products(sparse.csc_array((np.ones(len(ends[0]), bool), ends), (len(regulators), len(genes))))
    counts = both.diagonal().copy()
    both /= np.maximum(counts[:, None] + counts - both, 1)
    np.fill_diagonal(both, 0)
    return both
