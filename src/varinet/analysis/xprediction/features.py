"""Features in blocks of bounded size: a table's columns, or the regulatory effects of fitted networks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from varinet.analysis.curves import changes
from varinet.analysis.xprediction.task import Task

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

Block = tuple[np.ndarray, np.ndarray]
"""Names, and features x labelled samples."""

COLUMNS = 4096
TARGETS = 500
"""Targets refitted at a time: enough to share the cost of their Gram matrices."""


def edge_names(edges: pd.DataFrame) -> np.ndarray:
    return (edges["regulator"].astype("str") + " → " + edges["target"].astype("str")).to_numpy(object)


def catalogue(source: pd.DataFrame | NetworkProfiler) -> pd.DataFrame:
    """Every feature, with its regulator and target if it is an edge, and whether that edge changes."""
    if isinstance(source, pd.DataFrame):
        return pd.DataFrame({"feature": source.columns, "changes": True})
    none = pd.DataFrame({"regulator": [], "target": []}, dtype="str").assign(changes=False)
    parts = [
        edges[["regulator", "target"]].assign(changes=changes(values)) for edges, values in source.shards()
    ]
    table = pd.concat([none, *parts], ignore_index=True).astype({"regulator": "str", "target": "str"})
    table.insert(0, "feature", table["regulator"] + " → " + table["target"])
    return table


def columns(table: pd.DataFrame) -> Iterator[Block]:
    for start in range(0, table.shape[1], COLUMNS):
        part = table.iloc[:, start : start + COLUMNS]
        yield part.columns.to_numpy(object), np.ascontiguousarray(part.to_numpy().T)


def fitted_effects(task: Task) -> Iterator[Block]:
    """From the networks as they stand, which have seen every sample."""
    model = task.source
    if isinstance(model, pd.DataFrame):
        yield from columns(model)
        return
    labelled = model.samples_.get_indexer(task.outcome.values.index)
    expression = model.effect_values().iloc[labelled]
    for edges, values in model.shards(units=model.units):
        yield edge_names(edges), values[:, labelled] * expression[edges["regulator"]].to_numpy().T


def refitted_effects(task: Task, train: np.ndarray, split: bool, regulators: set[str]) -> Iterator[Block]:
    """From networks fitted again without the held-out samples. Adds the edges' regulators to `regulators`.

    With `split`, a block holds only what each effect adds to its regulator's expression, which for a constant
    edge is nothing.
    """
    model = task.source
    if isinstance(model, pd.DataFrame):
        yield from columns(model)
        return
    samples = task.outcome.values.index
    expression = model.data_.expression.loc[samples, model.regulators_]
    modulator = model.data_.modulator.values.loc[samples]
    held, units = samples[~train], model.data_.units
    if units is not None:  # a held-out unit's samples without an outcome would give it away too
        held = units.index[units.isin(units[held])]
    others = model.samples_.difference(held)
    for start in range(0, len(model.targets_), TARGETS):
        networks = model.refit(others, targets=model.targets_[start : start + TARGETS])
        for edges, values in networks.shards():
            regulators.update(edges["regulator"])
            wanted = edges[changes(values)] if split else edges
            if wanted.empty:
                continue
            effects = np.asarray(networks.edge_effects(wanted, expression, modulator)).T
            if split:
                effects = _beyond(effects, expression[wanted["regulator"]].to_numpy().T, train)
            yield edge_names(wanted), effects


def _beyond(effects: np.ndarray, expression: np.ndarray, train: np.ndarray) -> np.ndarray:
    """Each row of `effects` less its regression, in the training samples, on the same row of `expression`."""
    centred = expression - expression[:, train].mean(axis=1, keepdims=True)
    known = centred[:, train]
    slope = (effects[:, train] * known).sum(axis=1) / np.maximum((known**2).sum(axis=1), 1e-300)
    left = effects - slope[:, None] * centred
    left[left[:, train].std(axis=1) <= 1e-5 * effects[:, train].std(axis=1)] = 0  # only rounding is left
    return left


def most_variable(blocks: Iterator[Block], keep: int, samples: int) -> Block:
    """At most `keep` features, chosen without a look at the outcome."""
    names, values, spread = np.empty(0, object), np.empty((0, samples)), np.empty(0)
    for more_names, more in blocks:
        more_spread = np.where(changes(more), more.std(axis=1), 0)
        enters = more_spread > (spread.min() if len(spread) == keep else 0)
        if enters.any():
            spread = np.concatenate([spread, more_spread[enters]])
            best = np.sort(np.argsort(-spread, kind="stable")[:keep])
            names = np.concatenate([names, more_names[enters]])[best]
            values, spread = np.vstack([values, more[enters]])[best], spread[best]
    return names, values
