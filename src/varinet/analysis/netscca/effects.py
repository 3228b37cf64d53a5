"""The regulatory effects of a model, read a shard at a time, and the sums that NetSCCA needs of them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from numba import njit
from scipy import sparse

from varinet.analysis.curves import changes
from varinet.analysis.evidence import pairs_of, supported_edges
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
    counted: pd.DataFrame | None = None
    """If given, only these edges count in the changing part, and only their targets in the whole."""

    @classmethod
    def of(cls, model: NetworkProfiler, units: Units, part: Part, supported_only: bool = False) -> Effects:
        """A module may act through many weak edges, so a target with one supported edge keeps them all."""
        values, counted = model.effect_values(units=units), None
        if supported_only:
            counted = model.edges(q=CALLED) if part == "changing" else supported_edges(model)
        return cls(
            model, units, part, values.columns, np.ascontiguousarray(values.to_numpy(float).T), counted
        )

    def only(self, keep: np.ndarray) -> Effects:
        return replace(self, regulators=self.regulators[keep], values=self.values[keep])

    def shards(self) -> Iterator[Shard]:
        if self.counted is not None and self.counted.empty:
            return
        for edges, curves in self.model.shards(units=self.units):
            regulator = self.regulators.get_indexer(edges["regulator"])
            target = self.model.targets_.get_indexer(edges["target"])
            keep = regulator >= 0
            if self.part == "changing":
                keep &= changes(curves)
                if self.counted is not None:
                    keep &= pairs_of(edges).isin(pairs_of(self.counted))
            elif self.counted is not None:
                keep &= edges["target"].isin(self.counted["target"].unique()).to_numpy()
            if not keep.all():
                regulator, target, curves = regulator[keep], target[keep], curves[keep]
            if self.part == "changing":
                curves = curves - curves.mean(axis=1, keepdims=True)
            yield Shard(regulator, target, curves)
            del curves  # or it would live on while the next shard is read

    def sizes(self) -> np.ndarray:
        """The diagonal of G."""
        sizes = np.zeros(len(self.regulators))
        for shard in self.shards():
            np.add.at(sizes, shard.regulator, np.square(shard.curves * self.values[shard.regulator]).sum(1))
        return sizes


def sum_grams(effects: Effects, blocks: list[np.ndarray]) -> tuple[np.ndarray, sparse.csr_array]:
    """G = Σ RᵀR over the targets, apart for each block of samples, and which regulator has which target.

    The first is regulators x regulators x blocks, so that one target's additions lie together in memory.
    """
    p, q = len(effects.regulators), len(effects.model.targets_)
    grams = np.zeros((p, p, len(blocks)), dtype=np.float32)
    # Padded to one length with a sample whose values are zero, the blocks fit in one array.
    order = np.zeros((len(blocks), max(map(len, blocks))), dtype=int)
    values = np.zeros((p, *order.shape), dtype=np.float32)
    for block, samples in enumerate(blocks):
        order[block, : len(samples)] = samples
        values[:, block, : len(samples)] = effects.values[:, samples]

    regulators, targets, constants = [np.zeros(0, int)], [np.zeros(0, int)], [np.zeros(0)]
    for regulator, target, curves in effects.shards():
        moving = np.unique(target[changes(curves)])
        for one in moving:
            rows = np.flatnonzero(target == one)
            r = _blocked_effects(curves, rows, regulator[rows], order, values)
            _add_upper(grams, regulator[rows], r @ r.mT)
        regulators.append(regulator)
        targets.append(target)
        constants.append(np.where(np.isin(target, moving), 0, curves[:, 0]))
        del curves
    _mirror(grams)
    where = np.concatenate(regulators), np.concatenate(targets)

    # Targets whose edges B are all constant add up to (BBᵀ) ∘ (XᵀX), with no effects formed at all.
    constant = sparse.csr_array((np.concatenate(constants), where), shape=(p, q))
    constant.eliminate_zeros()
    if constant.nnz:
        shared = (constant @ constant.T).toarray()
        for block in range(len(blocks)):
            grams[:, :, block] += shared * (values[:, block] @ values[:, block].T)
    return grams, sparse.csr_array((np.ones(len(where[0])), where), shape=(p, q))


@njit(cache=True, fastmath=True)
def _blocked_effects(
    curves: np.ndarray, rows: np.ndarray, own: np.ndarray, order: np.ndarray, values: np.ndarray
) -> np.ndarray:
    """Blocks x edges x samples, for the `rows` of `curves`, whose regulators are `own`."""
    effects = np.empty((len(order), len(rows), order.shape[1]), np.float32)
    for a in range(len(rows)):
        curve = curves[rows[a]]
        for block in range(len(order)):
            out, samples, x = effects[block, a], order[block], values[own[a], block]
            for i in range(len(out)):
                out[i] = curve[np.uint64(samples[i])] * x[i]
    return effects


@njit(cache=True, fastmath=True)
def _add_upper(grams: np.ndarray, own: np.ndarray, products: np.ndarray) -> None:
    """Add one target's RᵀR, blocks x edges x edges, to the upper triangle."""
    for a in range(len(own)):
        row = grams[own[a]]
        for b in range(len(own)):
            if own[a] <= own[b]:
                cell = row[own[b]]
                for block in range(len(cell)):
                    cell[block] += products[block, a, b]


def _mirror(grams: np.ndarray) -> None:
    for row in range(len(grams)):
        grams[row:, row] = grams[row, row:]


def jaccard(links: sparse.csr_array, regulators: pd.Index, targets: pd.Index) -> np.ndarray:
    """The share of two regulators' neighbours that they have in common, whichever way the edges point."""
    genes = regulators.append(targets.difference(regulators))  # regulators first
    source, target = links.nonzero()
    shape = len(genes), len(genes)
    directed = sparse.csr_array((np.ones(len(source)), (source, genes.get_indexer(targets)[target])), shape)
    neighbours = (directed + directed.T)[: len(regulators)].sign()
    both = (neighbours @ neighbours.T).toarray()
    either = both.diagonal()[:, None] + both.diagonal() - both
    similarity = both / np.maximum(either, 1)
    np.fill_diagonal(similarity, 0)
    return np.asarray(similarity)
