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
            low, high = (end(axis=0).toarray().ravel() for end in (self.stored.nanmin, self.stored.nanmax))
        else:
            low, high = (end.reduce(self.stored, axis=0) for end in (np.fmin, np.fmax))
        return np.nan_to_num(low), np.nan_to_num(high)

    def totals(self) -> np.ndarray:
        if self.is_sparse:
            return np.bincount(self.stored.indices, np.nan_to_num(self.entries), len(self.samples))
        # Sorted, so that the rounding does not depend on the order of repeated genes.
        return np.array([np.nansum(np.sort(row)) for row in self.stored])

    def detected(self) -> np.ndarray:
        """How many genes are above 0 in each sample."""
        return np.asarray((self.stored > 0).sum(axis=1)).ravel()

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
