"""A fit's edges, and their strengths at any position. Genes are given by their numbers."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from varinet.inputs.dataset import Dataset
from varinet.model.problem import Curves
from varinet.networks.encoding import known_edges, space_of
from varinet.store.curves import CurvesInMemory, StoredCurves
from varinet.store.result import Tables

Units = Literal["strength", "weight"]
EDGE_COLUMNS = ["regulator", "target", "pooled", "low", "high", "p_varies", "q_varies", "stability", "group"]
TARGETS_AT_ONCE = 64  # whose curves are read together


def _largest_first(values: np.ndarray) -> np.ndarray:
    """A stable argsort by falling size. Positive floats order as their bits do, and plain sorts are fast."""
    keys = (~np.abs(values).astype(np.float32).view(np.uint32)).astype(np.uint64) << 32
    return (np.sort(keys | np.arange(len(values), dtype=np.uint64)) & 0xFFFFFFFF).astype(np.int64)


class EdgeReader:
    """`outline` is the data set, perhaps without expression values. A row is one of `tables.edges`."""

    def __init__(self, outline: Dataset, tables: Tables, curves: CurvesInMemory | StoredCurves) -> None:
        self.outline, self.tables, self.curves = outline, tables, curves
        self.space = space_of(outline, tables.plan.settings)
        self.scales = tables.genes.set_index("gene")
        genes = (tables.edges[role].astype("category").cat for role in ("regulator", "target"))
        self.regulator, self.target = (
            names.get_indexer(column.categories)[column.codes]
            for names, column in zip((outline.regulators, outline.targets), genes, strict=True)
        )
        self.selected = np.flatnonzero(tables.edges.selected)

    def table(self, keep: np.ndarray) -> pd.DataFrame:
        """The rows of a mask, by rising `p_varies` and then by falling strength."""
        columns = [*EDGE_COLUMNS, *({"score"} & set(self.tables.edges))]  # format 1 has no score
        edges = self.tables.edges.loc[slice(None) if keep.all() else keep, columns]
        types = {name: float if dtype.kind == "f" else "str" for name, dtype in edges.dtypes.items()}
        flags = self.prior_flags(self.regulator[keep], self.target[keep], edges.pooled.to_numpy())
        order = np.lexsort((-edges.pooled.abs(), edges.p_varies))
        return edges.astype(types).assign(**flags).iloc[order].reset_index(drop=True).round({"stability": 6})

    def prior_flags(self, regulators: np.ndarray, targets: np.ndarray, values: np.ndarray) -> dict[str, Any]:
        """With a prior: `in_prior`, and `sign_agrees`, which is missing where either sign is."""
        known = known_edges(self.outline)
        if known is None:
            return {}
        signs = known[targets, regulators] if len(targets) else np.empty(0)
        agrees = pd.arrays.BooleanArray(signs == np.sign(values), (np.abs(signs) != 1) | (values == 0))
        return {"in_prior": signs != 0, "sign_agrees": agrees}

    def network(self, where: np.ndarray, by: Units) -> pd.DataFrame:
        strength = self.strengths(self.selected, where)[:, 0].astype(float)
        rows, strength = self.selected[strength != 0], strength[strength != 0]
        weight = strength * self.to_weight(self.regulator[rows], self.target[rows])
        order = _largest_first(weight if by == "weight" else strength)
        return self._names(rows[order]).assign(weight=weight[order], strength=strength[order])

    def shards(self, units: Units, size: int) -> Iterator[tuple[pd.DataFrame, np.ndarray]]:
        targets, start = self.target[self.selected], 0
        while start < len(targets):
            stop = int(np.searchsorted(targets, targets[min(start + size, len(targets)) - 1], "right"))
            rows = self.selected[start:stop]
            values = self.strengths(rows, self.space.positions)
            if units == "weight":
                values *= self.to_weight(self.regulator[rows], self.target[rows])[:, None].astype(np.float32)
            yield self._names(rows), values
            start = stop

    def find(self, regulators: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Each pair's row, or −1."""
        keys = targets * len(self.outline.regulators) + regulators
        rows = np.searchsorted(self._keys, keys)
        return np.where(np.searchsorted(self._keys, keys, "right") > rows, rows, -1)

    def rows_of(self, target: int) -> np.ndarray:
        return np.arange(*np.searchsorted(self.target, [target, target + 1]))

    def values(
        self, regulators: np.ndarray, targets: np.ndarray, where: np.ndarray, units: Units
    ) -> np.ndarray:
        """Pairs x positions. An unselected pair is zero."""
        rows = self.find(regulators, targets)
        values = np.zeros((len(rows), len(where)))
        values[rows >= 0] = self.strengths(rows[rows >= 0], where)
        return values * self.to_weight(regulators, targets)[:, None] if units == "weight" else values

    def strengths(self, rows: np.ndarray, where: np.ndarray) -> np.ndarray:
        """Rows x positions."""
        curve = self.tables.edges.curve.to_numpy()[rows]
        values = np.repeat(self.tables.edges.pooled.to_numpy()[rows, None], len(where), axis=1)
        if (curve >= 0).any():
            carry = self.space.interpolation(self.tables.points, where)
            needed = np.unique(carry.indices)
            values[curve >= 0] = (carry[:, needed] @ self.curves.read(curve[curve >= 0], needed).T).T
        return values

    def by_target(self, targets: np.ndarray, where: np.ndarray) -> Iterator[tuple[int, Curves]]:
        for start in range(0, len(targets), TARGETS_AT_ONCE):
            some = targets[start : start + TARGETS_AT_ONCE]
            rows = [self.rows_of(target) for target in some]
            ends = np.cumsum([len(own) for own in rows])[:-1]
            values = np.split(self.strengths(np.concatenate(rows), where), ends)
            for target, own, strengths in zip(some, rows, values, strict=True):
                yield int(target), Curves(self.regulator[own], strengths.astype(float))

    def to_weight(self, regulators: np.ndarray, targets: np.ndarray) -> np.ndarray:
        deviation, genes = self.scales.deviation, self.outline
        return (
            deviation[genes.targets].to_numpy()[targets] / deviation[genes.regulators].to_numpy()[regulators]
        )

    def standardised(self, expression: pd.DataFrame) -> pd.DataFrame:
        scales = self.scales.loc[expression.columns]
        values = (expression.to_numpy() - scales["mean"].to_numpy()) / scales.deviation.to_numpy()
        return pd.DataFrame(values, expression.index, expression.columns)

    @cached_property
    def _keys(self) -> np.ndarray:
        return self.target * len(self.outline.regulators) + self.regulator

    def _names(self, rows: np.ndarray) -> pd.DataFrame:
        regulators, targets = self.outline.regulators, self.outline.targets
        return pd.DataFrame(
            {"regulator": regulators[self.regulator[rows]], "target": targets[self.target[rows]]}
        )
