"""Median networks of groups, their consensus over modulators, and their strongest edges."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from varinet.analysis.evidence import EDGE, pairs_of, supported_rows
from varinet.analysis.summaries.groups import Groups, modulator_groups, resolve_groups
from varinet.config.summaries import SummarySettings
from varinet.errors import InputError

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler


def no_networks(groups: Sequence[str]) -> pd.DataFrame:
    index = pd.MultiIndex.from_frame(pd.DataFrame(columns=EDGE, dtype=str))
    return pd.DataFrame(index=index, columns=groups, dtype=np.float32)


def median_networks(
    model: NetworkProfiler, groups: Groups | None = None, settings: SummarySettings | None = None
) -> pd.DataFrame:
    """Each edge's median over the samples of each group, zeros included; edges zero in all are left out.

    `groups` maps names to samples, or is a Series of labels; by default `modulator_groups`. Unless the
    settings say otherwise, only `supported_edges` are there.
    """
    settings = settings or SummarySettings()
    members = (
        modulator_groups(model, settings) if groups is None else resolve_groups(model.reader.outline, groups)
    )
    columns = [model.samples_.get_indexer(samples) for samples in members.values()]
    reader, units = model.reader, settings.units or model.units
    rows = supported_rows(model) if settings.supported_only else reader.selected
    medians = np.repeat(reader.in_samples(rows, units, slice(1)), len(columns), axis=1)
    for some in reader.batches(rows[reader.column("curve")[rows] >= 0]):
        values, places = reader.in_samples(some, units), np.searchsorted(rows, some)
        for group, samples in enumerate(columns):
            ranked = np.sort(values.take(samples, axis=1), axis=1)  # quicker than np.median's partition
            medians[places, group] = (ranked[:, (len(samples) - 1) // 2] + ranked[:, len(samples) // 2]) / 2
    present = medians.any(axis=1)
    if not present.any():
        return no_networks(list(members))
    return pd.DataFrame(medians[present], pairs_of(reader.names(rows[present])), list(members)).sort_index()


def consensus(networks: Sequence[pd.DataFrame], settings: SummarySettings | None = None) -> pd.DataFrame:
    """For each group, the mean of the edges that every modulator's median network has."""
    settings = settings or SummarySettings()
    groups = [name for name in networks[0] if all(name in one for one in networks)] if networks else []
    if not groups:
        raise InputError("A consensus needs networks that have a group in common, such as low and high.")
    common = networks[0].index
    for one in networks[1:]:
        common = common.intersection(one.index)
    stack = np.stack([one[groups].reindex(common).to_numpy() for one in networks])
    agreed = (stack != 0).all(axis=0)
    if settings.same_sign:
        agreed &= (np.sign(stack) == np.sign(stack[0])).all(axis=0)
    means = pd.DataFrame(np.where(agreed, stack.mean(axis=0), 0), index=common, columns=groups)
    return means[(means != 0).any(axis=1)].sort_index()


def group_edges(networks: pd.DataFrame, group: str) -> pd.DataFrame:
    """One group's network as rows of regulator, target and median."""
    column = networks[group]
    return column[column != 0].rename("median").reset_index()


def strongest_edges(networks: pd.DataFrame, settings: SummarySettings | None = None) -> pd.DataFrame:
    """Group, regulator, target and median of each group's largest edges, largest first."""
    settings = settings or SummarySettings()
    parts = []
    for group in networks:
        edges = group_edges(networks, group)
        share = math.ceil(round(settings.strongest * len(edges), 6))  # 0.07 * 100 is just over 7
        count = min(max(share, settings.at_least), settings.at_most or len(edges))
        order = np.argsort(-np.abs(edges["median"].to_numpy()), kind="stable")
        parts.append(edges.iloc[order[:count]].assign(group=group))
    return pd.concat(parts, ignore_index=True)[["group", *EDGE, "median"]]
