"""A fit's edges, and their strengths at any position. Genes are given by their numbers."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from varinet.inputs.dataset import Dataset
from varinet.model.problem import Curves
from varinet.networks.encoding import known_edges, space_of
from varinet.store.curves import CurvesInMemory, StoredCurves
from varinet.store.result import Tables

Units = Literal["strength", "weight"]
NUMBERS = ["pooled", "low", "high", "p_varies", "q_varies", "stability"]
TARGETS_AT_ONCE = 64  # whose curves are read together
SHARD_VALUES = 8_000_000
PIECE = 100_000  # edges of a network that are named at once
ALL = slice(None)


def largest_first(values: np.ndarray, within: np.ndarray | None = None) -> np.ndarray:
    """A stable argsort by falling size in single precision, or first by the rising numbers `within`.

    Positive floats order as their bits do, and a plain sort of key and place together is much the quickest.
    """
    packed = np.arange(len(values), dtype="<u8")
    np.abs(values, out=packed.view("<f4")[1::2])
    packed ^= 0xFFFFFFFF << 32
    order = _places(packed)
    if within is None:
        return order
    packed = np.arange(len(values), dtype="<u8")
    packed.view("<u4")[1::2] = within[order]
    return order[_places(packed)]


def _places(packed: np.ndarray) -> np.ndarray:
    packed.sort()
    packed &= 0xFFFFFFFF
    return packed.view("<i8")


class EdgeReader:
    """`outline` is the data set, perhaps without expression values. A row is one of `tables.edges`."""

    def __init__(self, outline: Dataset, tables: Tables, curves: CurvesInMemory | StoredCurves) -> None:
        self.outline, self.tables, self.curves = outline, tables, curves
        self.space = space_of(outline, tables.plan.settings)
        self.scales = tables.genes.set_index("gene")
        self._codes = self._numbers("regulator", outline.regulators), self._numbers("target", outline.targets)
        """As narrow as they are stored, which is too narrow to calculate with."""

    def _numbers(self, role: str, genes: pd.Index) -> np.ndarray:
        column = self.tables.edges[role].astype("category").array
        if column.categories.equals(genes):
            return column.codes
        return genes.get_indexer(column.categories)[column.codes]

    @cached_property
    def regulator(self) -> np.ndarray:
        """Each row's place among the regulators."""
        return self._codes[0].astype(np.int32)

    @cached_property
    def target(self) -> np.ndarray:
        return self._codes[1].astype(np.int32)

    def column(self, name: str) -> np.ndarray:
        """A column of numbers, for all rows."""
        return self.tables.edges[name].to_numpy()

    @cached_property
    def selected(self) -> np.ndarray:
        return np.flatnonzero(self.column("selected"))

    def in_order(self, rows: np.ndarray) -> np.ndarray:
        """These rows by rising `p_varies`, and then by falling strength."""
        rank = np.unique(self.column("p_varies")[rows], return_inverse=True)[1]
        return rows[largest_first(self.column("pooled")[rows], within=rank)]

    def names(self, rows: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(self._names(self.regulator[rows], self.target[rows]), copy=False)

    def table(self, rows: np.ndarray) -> pd.DataFrame:
        """These rows of `edges.tsv`, in the order given."""
        regulators, targets = self.regulator[rows], self.target[rows]
        columns: dict[str, Any] = {
            "modulator": pd.array([self.outline.modulator.name], "str").repeat(len(rows))
        }
        columns |= self._names(regulators, targets, symbols=True)
        columns |= {name: self.column(name)[rows].astype(float, copy=False) for name in NUMBERS}
        columns["stability"] = columns["stability"].round(6)
        groups, labels = self.tables.edges["group"].astype("category").array, self.outline.gene_labels
        # A group is for reading, so it holds the symbols themselves.
        listed = [", ".join(labels.get(gene, gene) for gene in one.split(", ")) for one in groups.categories]
        columns["group"] = pd.array(listed, "str").take(groups.codes[rows], allow_fill=True)
        if "score" in self.tables.edges:  # format 1 has none
            columns["score"] = self.column("score")[rows].astype(float)
        flags = self.prior_flags(regulators, targets, columns["pooled"])
        return pd.DataFrame(columns | flags, copy=False)

    def prior_flags(self, regulators: np.ndarray, targets: np.ndarray, values: np.ndarray) -> dict[str, Any]:
        """With a prior: `in_prior`, and `sign_agrees`, which is missing where either sign is."""
        known = known_edges(self.outline)
        if known is None:
            return {}
        signs = known[targets, regulators] if len(targets) else np.empty(0)
        agrees = pd.arrays.BooleanArray(signs == np.sign(values), (np.abs(signs) != 1) | (values == 0))
        return {"in_prior": signs != 0, "sign_agrees": agrees}

    def network(self, where: np.ndarray, by: Units) -> pd.DataFrame:
        values = self.strengths(ALL, where)[:, 0]  # zero where an edge is not selected
        sizes = values * self.to_weight(*self._codes) if by == "weight" else values
        rows = largest_first(sizes)[: np.count_nonzero(values)]
        weights, strengths = np.empty(len(rows)), rows.view(float)  # each takes its row's place in memory

        def fill(start: int) -> pd.DataFrame:
            piece = slice(start, start + PIECE)
            regulators, targets = (codes.take(rows[piece]) for codes in self._codes)
            strengths[piece] = values.take(rows[piece])
            weights[piece] = strengths[piece] * self.to_weight(regulators, targets)
            return pd.DataFrame(self._names(regulators, targets, symbols=True))

        with ThreadPoolExecutor(2) as pool:
            names = pd.concat(pool.map(fill, range(0, len(rows) or 1, PIECE)), ignore_index=True)
        return pd.DataFrame({**names, "weight": weights, "strength": strengths}, copy=False)

    def batches(self, rows: np.ndarray, size: int | None = None) -> Iterator[np.ndarray]:
        """Rising `rows`, in whole targets of about `size` edges."""
        targets, start, size = self.target[rows], 0, size or max(SHARD_VALUES // self.space.n, 1)
        while start < len(rows):
            stop = int(np.searchsorted(targets, targets[min(start + size, len(rows)) - 1], "right"))
            yield rows[start:stop]
            start = stop

    def in_samples(self, rows: np.ndarray, units: Units, samples: np.ndarray | slice = ALL) -> np.ndarray:
        """Rows x samples, in single precision."""
        values = self.strengths(rows, self.space.positions[samples])
        if units == "weight":
            values *= self.to_weight(self.regulator[rows], self.target[rows])[:, None].astype(np.float32)
        return values

    def find(self, regulators: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Each pair's row, or −1."""
        keys = targets.astype(int) * len(self.outline.regulators) + regulators
        rows = np.searchsorted(self._keys, keys)
        return np.where(np.searchsorted(self._keys, keys, "right") > rows, rows, -1)

    def rows_of(self, target: int) -> np.ndarray:
        return np.arange(*np.searchsorted(self.target, np.array([target, target + 1], np.int32)))

    def values(
        self, regulators: np.ndarray, targets: np.ndarray, where: np.ndarray, units: Units
    ) -> np.ndarray:
        """Pairs x positions. An unselected pair is zero."""
        rows = self.find(regulators, targets)
        values = np.zeros((len(rows), len(where)))
        values[rows >= 0] = self.strengths(rows[rows >= 0], where)
        return values * self.to_weight(regulators, targets)[:, None] if units == "weight" else values

    def strengths(self, rows: np.ndarray | slice, where: np.ndarray) -> np.ndarray:
        """Rows x positions."""
        curve = self.column("curve")[rows]
        moving, values = np.flatnonzero(curve >= 0), np.empty((len(curve), len(where)), np.float32)
        values[:] = self.column("pooled")[rows, None]
        if len(moving):
            carry = self.space.interpolation(self.tables.points, where)
            if carry.nnz == len(where):  # each position was fitted itself
                values[moving] = self.curves.read(curve[moving], carry.indices)
            else:
                needed = np.unique(carry.indices)
                values[moving] = (carry[:, needed] @ self.curves.read(curve[moving], needed).T).T
        return values

    def by_target(self, targets: np.ndarray, where: np.ndarray) -> Iterator[tuple[int, Curves]]:
        for start in range(0, len(targets), TARGETS_AT_ONCE):
            some = targets[start : start + TARGETS_AT_ONCE]
            rows = [self.rows_of(target) for target in some]
            ends = np.cumsum([len(own) for own in rows])[:-1]
            values = np.split(self.strengths(np.concatenate(rows), where), ends)
            for target, own, strengths in zip(some, rows, values, strict=True):
                yield int(target), Curves(self.regulator[own].astype(int), strengths.astype(float))

    def to_weight(self, regulators: np.ndarray, targets: np.ndarray) -> np.ndarray:
        of_regulators, of_targets = self._deviations
        ratio = of_targets.take(targets)
        ratio /= of_regulators.take(regulators)
        return ratio

    def standardised(self, expression: pd.DataFrame) -> pd.DataFrame:
        scales = self.scales.loc[expression.columns]
        values = (expression.to_numpy() - scales["mean"].to_numpy()) / scales.deviation.to_numpy()
        return pd.DataFrame(values, expression.index, expression.columns)

    @cached_property
    def _keys(self) -> np.ndarray:
        return self.target.astype(int) * len(self.outline.regulators) + self.regulator

    @cached_property
    def _deviations(self) -> list[np.ndarray]:
        genes = self.outline
        return [self.scales.deviation.reindex(own).to_numpy() for own in (genes.regulators, genes.targets)]

    @cached_property
    def _genes(self) -> dict[str, pa.Array]:
        """What each regulator and target is called, and its symbol if any gene has one."""
        genes = {"regulator": self.outline.regulators.tolist(), "target": self.outline.targets.tolist()}
        if labels := self.outline.gene_labels:
            genes |= {
                f"{role}_symbol": [labels.get(gene, gene) for gene in own] for role, own in genes.items()
            }
        return {column: pa.array(names, pa.large_string()) for column, names in genes.items()}

    def _names(self, regulators: np.ndarray, targets: np.ndarray, symbols: bool = False) -> dict[str, Any]:
        # Arrow's own pool reserves more than a large network needs, and is slow to give it back.
        take = partial(pc.take, memory_pool=pa.system_memory_pool())
        return {
            column: pd.array(take(names, targets if column.startswith("target") else regulators), "str")
            for column, names in self._genes.items()
            if symbols or not column.endswith("symbol")
        }
