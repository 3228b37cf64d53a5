"""The data behind one modulator's network view.

Every modelled gene is named. The rest is added in order of need, for as long as the page has room.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from varinet.analysis.evidence import EDGE
from varinet.analysis.findings import Findings
from varinet.config.model import CALLED
from varinet.config.report import ReportSettings
from varinet.figures.axis import Axis, is_pooled, modulator_axis
from varinet.figures.layout import network_layout
from varinet.figures.leading import peak, with_stability
from varinet.report.findings import IN_THE_TABLE, ON_A_CARD
from varinet.report.genes import GENE_KINDS, called_sets, gene_facts, left_out, step_places
from varinet.report.packing import BYTES_PER_VALUE, Room, as_script, pack, rows

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

PER_GENE = 16
"""So many of each gene's best edges are held, beside the run's leading ones."""
MOST_SAMPLES, MOST_BANDS = 5000, 600
EDGE_BYTES, BLOCK, EDGES_AT_ONCE = 70, 500, 100_000
LONGEST_LABEL = 18
PIXELS = {"wide": 660, "narrow": 330}


def explorer_data(
    found: Findings, ranked: np.ndarray, settings: ReportSettings, size: float
) -> dict[str, Any]:
    """`ranked` are the model's `leading_rows`; `size` is the bytes that the result may take."""
    model, name = found.model, found.labels.gene
    axis = modulator_axis(model)
    samples = _samples(axis, size, settings)
    drawn = with_stability(model, model.reader.table(ranked[: settings.network_edges]))
    ids = _genes_by_need(found, drawn)
    roles = (model.reader.regulator, model.regulators_), (model.reader.target, model.targets_)
    degree = pd.concat(pd.Series(np.bincount(own, minlength=len(names)), names) for own, names in roles)
    degree = degree.groupby(level=0).sum().reindex(ids, fill_value=0)
    genes: dict[str, dict[str, Any]] = {
        gene: {"name": name(gene), "edges": count} | ({"id": gene} if name(gene) != gene else {})
        for gene, count in zip(ids, degree.tolist(), strict=True)
    }
    view = _frame_of_reference(found, axis, samples) | {
        "genes": list(genes.values()),
        "total": len(ranked),
        "drawn": len(drawn),
        "largest": float(peak(drawn).max()) if len(drawn) else 0,
        **{width: _places(found.labels.instead(drawn), pixels) for width, pixels in PIXELS.items()},
    }
    room = Room(size - len(as_script(view)))
    view["leftOut"] = list(room.take(left_out(model.data_), 0.1))
    sets = dict(room.take(called_sets(found).items(), 0.05))
    view["sets"] = [[key, one | {"genes": list(map(name, one["genes"]))}] for key, one in sets.items()]

    held = _held(
        found, ranked, drawn, [one["genes"] for one in sets.values()], settings.edges, 0.45 * room.left
    )
    view["edges"] = room.spend(_edge_rows(held, ids))
    if not is_pooled(model):
        for gene, facts in room.take(gene_facts(found, axis, ids), 0.35):
            genes[gene] |= facts
    for gene, values in room.take(_expression(model, ids, samples), 0.55, least=2 * len(drawn)):
        genes[gene]["expression"] = values
    at_once = len(drawn) + max(int(0.7 * room.left / (BYTES_PER_VALUE * len(samples))), 1)
    view["curves"] = list(room.take(_curves(model, held, samples, at_once), 0.7, least=len(drawn)))
    if len(held) and not is_pooled(model):
        most = room.left / (3 * (40 + BYTES_PER_VALUE * max(30, len(axis.classes or []))))
        view |= _bands(model, axis, held.head(max(len(drawn), min(int(most), MOST_BANDS))))
    return view


def _samples(axis: Axis, size: float, settings: ReportSettings) -> pd.Index:
    """All samples in order, or an even spread of as many as leave room for the first network."""
    ordered = axis.x.sort_values(kind="stable").index
    each = (
        2 * len(as_script(list(ordered))) / len(ordered) + 40 + 2 * settings.network_edges * BYTES_PER_VALUE
    )
    most = int(np.clip(0.5 * size / each, 20, MOST_SAMPLES))
    keep = np.isin(np.arange(len(ordered)), np.linspace(0, len(ordered) - 1, most).round())
    return ordered[keep | ordered.isin(axis.spread(len(axis.classes)) if axis.classes else [])]


def _frame_of_reference(found: Findings, axis: Axis, samples: pd.Index) -> dict[str, Any]:
    """The samples, their places and their groups."""
    model, labels, ends = found.model, found.labels, found.ends
    modulator, ticks = model.modulator_, axis.even_ticks()
    group = np.full(len(samples), -1)
    for number, members in enumerate(axis.groups):
        group[samples.isin(members.samples)] = number
    return {
        "name": modulator.name,
        "pooled": is_pooled(model),
        "tested": found.tested,
        "axis": axis.label,
        "classes": axis.classes,
        "ends": [ends.low, ends.high],
        "unordered": not ends.fixed,
        "samples": [labels.sample(sample) for sample in samples],
        "sampleIds": list(samples) if labels.samples else [],
        "fitted": len(model.samples_),
        "x": [row[0] for row in rows(axis.even.loc[samples].to_frame())],
        "steps": step_places(axis),
        "xaxis": {"title": axis.even_label, "tickvals": list(ticks), "ticktext": list(ticks.values())},
        "values": [] if axis.classes else _values_in_words(modulator.values.loc[samples]),
        "group": group.tolist(),
        "groups": [{"name": members.name, "colour": members.colour} for members in axis.groups],
    }


def _values_in_words(values: pd.DataFrame) -> list[str]:
    def word(column: str, value: Any) -> str:
        text = f"{value:.4g}".replace("-", "−") if isinstance(value, float) else str(value)
        return text if values.shape[1] == 1 else f"{column} {text}"

    return [", ".join(map(word, values.columns, row)) for row in values.astype(object).to_numpy()]


def _genes_by_need(found: Findings, drawn: pd.DataFrame) -> pd.Index:
    """Those of the first network, then those of the findings, then all others."""
    genes = list(drawn[EDGE].to_numpy().ravel())
    for most in (ON_A_CARD, IN_THE_TABLE):
        for kind in (*GENE_KINDS, "direct", "coexpression"):
            genes += list(found.called(kind).head(most).filter(["gene", *EDGE]).to_numpy().ravel())
    everyone = found.model.regulators_.union(found.model.targets_)
    return pd.Index([*genes, *found.tables["genes"]["gene"], *everyone]).unique()


def _held(
    found: Findings,
    ranked: np.ndarray,
    drawn: pd.DataFrame,
    sets: list[list[str]],
    leading: int,
    size: float,
) -> pd.DataFrame:
    """The edges that fit in `size` bytes: the drawn ones, and then the others by their rank in the run."""
    model, reader = found.model, found.model.reader
    named = [tuple(pair) for pair in found.called("coexpression").head(IN_THE_TABLE)[EDGE].to_numpy()]
    named += [pair[::-1] for pair in named] + [
        (a, b) for one in sets[: 2 * ON_A_CARD] for a in one for b in one
    ]
    regulators = model.regulators_.get_indexer([pair[0] for pair in named])
    targets = model.targets_.get_indexer([pair[1] for pair in named])
    known = (regulators >= 0) & (targets >= 0)
    rows, own = reader.find(regulators[known], targets[known]), _own_ranks(model, ranked)
    places = np.arange(min(leading, len(ranked)))
    wanted = [
        np.arange(len(drawn)),
        places[reader.column("q_varies")[ranked[places]] < CALLED],
        np.flatnonzero(own == 0),
        np.flatnonzero(np.isin(ranked, rows)),
        places,
        np.flatnonzero(own < PER_GENE),
    ]
    chosen = pd.unique(np.concatenate(wanted))[len(drawn) : int(size / EDGE_BYTES)]
    return pd.concat([drawn, reader.table(ranked[np.sort(chosen)])], ignore_index=True)


def _own_ranks(model: NetworkProfiler, ranked: np.ndarray) -> np.ndarray:
    """Each edge's better rank among the edges of its two genes, in either role; at most `PER_GENE`."""
    everyone = model.regulators_.union(model.targets_)
    regulators, targets = everyone.get_indexer(model.regulators_), everyone.get_indexer(model.targets_)
    ranks, seen = np.full(len(ranked), PER_GENE, np.int8), np.zeros(len(everyone), int)
    for start in range(0, len(ranked), EDGES_AT_ONCE):
        rows = ranked[start : start + EDGES_AT_ONCE]
        ends = regulators[model.reader.regulator[rows]], targets[model.reader.target[rows]]
        short = np.flatnonzero(np.minimum(seen[ends[0]], seen[ends[1]]) < PER_GENE)  # soon there are few
        genes = np.column_stack([end[short] for end in ends]).ravel()
        own = seen[genes] + pd.Series(genes).groupby(genes, sort=False).cumcount().to_numpy()
        ranks[start + short] = own.reshape(-1, 2).min(axis=1, initial=PER_GENE)
        seen += np.bincount(genes, minlength=len(seen))
    return ranks


def _edge_rows(edges: pd.DataFrame, ids: pd.Index) -> list[list[Any]]:
    """As `prepare` in data.js reads them."""
    table = edges[[*EDGE, "pooled", "low", "high", "q_varies", "stability", "group"]]
    table = table.join(edges.filter(["in_prior", "sign_agrees"]))
    table = table.round(dict.fromkeys(["pooled", "low", "high", "stability"], 5))
    return rows(table.assign(**{role: ids.get_indexer(edges[role]) for role in EDGE}))


def _expression(model: NetworkProfiler, genes: pd.Index, samples: pd.Index) -> Iterator[tuple[str, Any]]:
    """The middle of each gene's range, and each sample's distance from it, as finely as a chart can show."""
    for start in range(0, len(genes), BLOCK):
        block = model.data_.expression[genes[start : start + BLOCK]].loc[samples]
        for gene, values in zip(block, block.to_numpy().T, strict=True):
            middle = float(values.max() + values.min()) / 2
            yield gene, [middle, pack(values - middle, 1)]


def _curves(
    model: NetworkProfiler, edges: pd.DataFrame, samples: pd.Index, at_once: int
) -> Iterator[tuple[int, Any]]:
    """The row and the strengths of each edge that is not the same everywhere.

    Each reading may pass through all stored curves, so `at_once` is about as many as the page has room for.
    """
    moving = np.flatnonzero((edges["low"] != edges["high"]) | (edges["low"] != edges["pooled"]))
    for start in range(0, len(moving), at_once):
        block = moving[start : start + at_once]
        yield from zip(block.tolist(), map(pack, model.curves(edges.iloc[block], samples)), strict=True)


def _bands(model: NetworkProfiler, axis: Axis, edges: pd.DataFrame) -> dict[str, Any]:
    """Each edge's band, and the places on the axis that all bands share."""
    bands = axis.real(model.bands(edges))
    values = bands[["estimate", "lower", "upper"]].to_numpy().reshape(len(edges), -1, 3)
    return {
        "bands": [[pack(column) for column in own.T] for own in values],
        "bandX": axis.even_at(bands["position"].head(values.shape[1])).tolist(),
    }


def _places(edges: pd.DataFrame, pixels: int) -> list[Any]:
    """A layout with as many columns as there is room for labels."""
    longest = min(max((len(gene) for gene in edges[EDGE].to_numpy().ravel()), default=1), LONGEST_LABEL)
    columns = int(np.clip(pixels / (7 * max(longest, 6) + 42) - 0.5, 2, 2 + np.sqrt(1.5 * len(edges))))
    return [[gene, [x, y]] for gene, x, y in network_layout(edges, columns=columns).itertuples()]
