"""The regulatory effects of a model, read a shard at a time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from varinet.analysis.evidence import supported_rows
from varinet.config.model import CALLED
from varinet.config.netscca import Part

if TYPE_CHECKING:
    from varinet.networks.reading import Units
    from varinet.profiler import NetworkProfiler


class Shard(NamedTuple):
    regulator: np.ndarray
    """Each edge's place among `Effects.regulators`."""
    target: np.ndarray
    """Each edge's place among the model's targets."""
    curves: np.ndarray
    """Edges x samples."""


@dataclass(frozen=True)
class Effects:
    """An edge's effect in a sample is its curve there times its regulator's row of `values`."""

    model: NetworkProfiler
    units: Units
    part: Part
    regulators: pd.Index
    values: np.ndarray
    """Regulators x samples."""
    rows: np.ndarray
    """The edges that count, as rows of the model's reader."""
    regulator: np.ndarray
    """Each one's place among `regulators`."""

    @classmethod
    def of(cls, model: NetworkProfiler, units: Units, part: Part, supported_only: bool = False) -> Effects:
        """A module may act through many weak edges, so a target with one supported edge keeps them all."""
        reader, values = model.reader, model.effect_values(units=units)
        counted = reader.column("curve") >= 0 if part == "changing" else reader.column("selected")
        if supported_only and part == "changing":
            counted = counted & (reader.column("q_varies") < CALLED)
        elif supported_only:
            counted = counted & np.isin(reader.target, reader.target[supported_rows(model)])
        rows, by_regulator = np.flatnonzero(counted), np.ascontiguousarray(values.to_numpy(float).T)
        return cls(model, units, part, values.columns, by_regulator, rows, reader.regulator[rows].astype(int))

    @property
    def target(self) -> np.ndarray:
        return self.model.reader.target[self.rows]

    @property
    def moves(self) -> np.ndarray:
        return self.model.reader.column("curve")[self.rows] >= 0

    def only(self, keep: np.ndarray) -> Effects:
        """Of the regulators at these rising places."""
        own, places = np.isin(self.regulator, keep), np.zeros(len(self.regulators), int)
        places[keep] = np.arange(len(keep))
        edges = {"rows": self.rows[own], "regulator": places[self.regulator[own]]}
        return replace(self, regulators=self.regulators[keep], values=self.values[keep], **edges)

    def shards(self, edges: np.ndarray | slice = slice(None)) -> Iterator[Shard]:
        """Of all edges, or of a mask of them."""
        reader = self.model.reader
        for rows in reader.batches(self.rows[edges]):
            curves = reader.in_samples(rows, self.units)
            if self.part == "changing":
                curves -= curves.mean(axis=1, keepdims=True)
            yield Shard(self.regulator[np.searchsorted(self.rows, rows)], reader.target[rows], curves)
            del curves  # or it would live on while the next shard is read

    def constants(self, edges: np.ndarray) -> sparse.csc_array:
        """Regulators x targets, for a mask of edges that do not move."""
        values = self.model.reader.in_samples(self.rows[edges], self.units, slice(1))[:, 0]
        shape = len(self.regulators), len(self.model.targets_)
        return sparse.csc_array((values, (self.regulator[edges], self.target[edges])), shape)

    def sizes(self) -> np.ndarray:
        """The diagonal of G."""
        sizes = self.constants(~self.moves).power(2).sum(axis=1) * np.square(self.values).sum(axis=1)
        for shard in self.shards(self.moves):
            np.add.at(sizes, shard.regulator, np.square(shard.curves * self.values[shard.regulator]).sum(1))
        return sizes
