"""The files of a summary in a run's folder."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from varinet.analysis.evidence import EDGE
from varinet.analysis.labels import Labels
from varinet.analysis.summaries.graphml import write_graphml
from varinet.analysis.summaries.groups import ENDS, modulator_groups
from varinet.analysis.summaries.networks import consensus, median_networks, no_networks, strongest_edges
from varinet.analysis.summaries.rankings import gene_lists, hubs, regulator_change
from varinet.config.summaries import SummarySettings
from varinet.text import read_result, write_table

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

PREFIX = "median_"
RANKING = "hub ranking"


def write_model_summary(model: NetworkProfiler, folder: Path, settings: SummarySettings) -> None:
    groups = modulator_groups(model, settings)
    members = [(group, sample) for group, samples in groups.items() for sample in samples]
    labels = Labels.of(model)
    write_table(labels.beside(pd.DataFrame(members, columns=["group", "sample"])), folder / "groups.tsv")
    write_table(regulator_change(model, settings), folder / "regulator_change.tsv")
    lists = {"changing edges": model.edges(q=settings.q)}
    networks = median_networks(model, groups, settings)
    pairs = map(networks.index.get_level_values, EDGE)
    rows = model.reader.find(*map(pd.Index.get_indexer, (model.regulators_, model.targets_), pairs))
    edges = model.reader.table(rows)
    _write(networks, lists, model.regulators_, model.targets_, labels, folder, settings, edges)


def write_consensus(folders: Sequence[Path], folder: Path, settings: SummarySettings) -> None:
    """Combine summaries. Unless the settings choose modulators or groups, only those with two ends count."""
    chosen = {one: read_medians(one / "medians.tsv") for one in folders}
    if not settings.consensus and not settings.groups:
        chosen = {one: networks for one, networks in chosen.items() if list(networks) == ENDS}
    networks = consensus(list(chosen.values()), settings) if len(chosen) > 1 else no_networks(ENDS)
    # Only a gene that was modelled for every modulator could have entered the consensus.
    roles = pd.concat(read_result(one / "gene_lists.tsv") for one in chosen or folders)
    counts = roles.groupby(["role", "gene"]).size()
    everywhere = counts[counts == len(chosen)].reset_index()
    regulators, targets = (pd.Index(everywhere["gene"][everywhere["role"] == role]) for role in EDGE)
    _write(networks, {}, regulators, targets, Labels.in_table(roles), folder, settings)


def _write(
    networks: pd.DataFrame,
    lists: dict[str, pd.DataFrame],
    regulators: pd.Index,
    targets: pd.Index,
    labels: Labels,
    folder: Path,
    settings: SummarySettings,
    edges: pd.DataFrame | None = None,
) -> None:
    strongest = strongest_edges(networks, settings)
    listed = strongest
    if settings.list_edges_per_gene:
        most = math.ceil(settings.list_edges_per_gene * len(regulators.union(targets)))
        listed = strongest.groupby("group").head(most)
    lists = lists | {f"strongest edges in {name}": listed[listed["group"] == name] for name in networks}
    central = hubs(networks, settings)
    genes = gene_lists(lists, regulators, targets)
    if settings.supported_only:
        genes[RANKING] = genes["gene"].map(central.groupby("gene")["total"].sum() / networks.shape[1])
    tables = {
        "medians": networks.add_prefix(PREFIX).reset_index(),
        "strongest": strongest,
        "hubs": central,
        "gene_lists": genes,
    }
    for name, table in tables.items():
        write_table(labels.beside(table), folder / f"{name}.tsv")
    write_graphml(networks, folder / "network.graphml", settings, labels.genes, edges)


def read_medians(path: str | Path) -> pd.DataFrame:
    """A run's medians.tsv, as `median_networks` returns it."""
    table = read_result(path).set_index(EDGE).filter(regex=f"^{PREFIX}").astype("float32")
    return table.rename(columns=lambda name: name.removeprefix(PREFIX))
