"""Samples x genes, dense or sparse, behind the few operations that the choice of genes needs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

_CHUNK_CELLS = 2_000_000


@dataclass(frozen=True)
class Values:
    stored: Any
    """An array of floats, or a SciPy CSC matrix of them."""
    samples: pd.Index
    genes: pd.Index

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.stored, np.ndarray)

    @property
    def entries(self) -> np.ndarray:
        """Every value but the zeros that a sparse matrix leaves out. Not a copy."""
        return self.stored.data if self.is_sparse else self.stored

    def keep_samples(self, keep: np.ndarray) -> "Values":
        return self if keep.all() else Values(self.stored[keep], self.samples[keep], self.genes)

    def keep_genes(self, keep: np.ndarray) -> "Values":
        return self if keep.all() else Values(self.stored[:, keep], self.samples, self.genes[keep])

    def dense(self, columns: np.ndarray) -> np.ndarray:
        part = self.stored[:, columns]
        return np.asfortranarray(part.toarray() if self.is_sparse else part)

    def frame(self, genes: pd.Index) -> pd.DataFrame:
        return pd.DataFrame(self.dense(self.genes.get_indexer(genes)), self.samples, genes, copy=False)

    def chunks(self, columns: np.ndarray) -> Iterator[np.ndarray]:
        """Those columns, a few at a time."""
        step = _CHUNK_CELLS // len(self.samples) + 1
        for start in range(0, len(columns), step):
            yield self.dense(columns[start : start + step])

    def some_genes(self) -> np.ndarray:
        """Evenly spaced columns that stand for all; all of a small table."""
        step = len(self.samples) * len(self.genes) // _CHUNK_CELLS + 1
        return self.dense(np.arange(0, len(self.genes), step))

    def extremes(self) -> tuple[np.ndarray, np.ndarray]:
        """Each gene's lowest and highest value; 0 if it has none."""
        if self.is_sparse:
            sizes = np.diff(self.stored.indptr)
            low, high = np.zeros((2, len(sizes)))
            for found, end in ((low, np.fmin), (high, np.fmax)):
                found[sizes > 0] = end.reduceat(self.entries, self.stored.indptr[:-1][sizes > 0])
                end(found, 0, out=found, where=sizes < len(self.samples))
        else:
            low, high = (end.reduce(self.stored, axis=0) for end in (np.fmin, np.fmax))
        return np.nan_to_num(low), np.nan_to_num(high)

    def totals(self) -> np.ndarray:
        if self.is_sparse:
            present = self.stored
            if np.isnan(self.entries).any():
                present = present.copy()
                np.nan_to_num(present.data, copy=False)
            return present @ np.ones(len(self.genes))
        # Sorted, so that the rounding does not depend on the order of repeated genes.
        return np.array([np.nansum(np.sort(row)) for row in self.stored])

    def detected(self) -> np.ndarray:
        """How many genes are above 0 in each sample."""
        if not self.is_sparse:
            return (self.stored > 0).sum(axis=1)
        found = np.zeros(len(self.samples), dtype=int)
        for part in self._stretches():
            found += np.bincount(self.stored.indices[part][self.entries[part] > 0], minlength=len(found))
        return found

    def scale_samples(self, factors: np.ndarray) -> None:
        """Multiply each sample's values, in place."""
        if not self.is_sparse:
            self.entries[:] *= factors[:, None]
            return
        for part in self._stretches():
            self.entries[part] *= factors[self.stored.indices[part]]

    def _stretches(self) -> Iterator[slice]:
        return (slice(start, start + _CHUNK_CELLS) for start in range(0, len(self.entries), _CHUNK_CELLS))

    def locate(self, marked: np.ndarray) -> str:
        """Where the first of the marked `entries` lies, and its value."""
        at = int(marked.argmax())
        if self.is_sparse:
            row, column = self.stored.indices[at], np.searchsorted(self.stored.indptr, at, "right") - 1
        else:
            row, column = np.unravel_index(at, marked.shape)
        value = self.stored[row, column]
        shown = f"{value:g}" if np.isfinite(value) else f"'{value}'"
        return f"gene {self.genes[column]!r} in sample {self.samples[row]!r} is {shown}"
