"""What the network view knows of genes and sets, and of the genes and samples that were left out."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd

from varinet.analysis.findings import Findings, q_words
from varinet.analysis.levels import adjusted, steps
from varinet.figures.axis import Axis
from varinet.inputs.dataset import Dataset
from varinet.report.findings import ON_A_CARD
from varinet.report.packing import pack

GENE_KINDS, SET_KINDS = ("level", "wiring", "spread"), ("set_level", "coherence")
MOST_SETS, SET_GENES = 150, 14
BLOCK = 1000


def step_places(axis: Axis) -> list[float]:
    """Where on the axis each gene's `levels` are taken."""
    return list(axis.even.groupby(steps(axis.even, bool(axis.classes))).mean())


def gene_facts(found: Findings, axis: Axis, genes: pd.Index) -> Iterator[tuple[str, dict[str, Any]]]:
    """For each gene in turn: its level at each step, and the sentences of its findings."""
    said = defaultdict(list)
    for kind in GENE_KINDS:
        for one in found.leading(kind, len(genes)):
            said[one.name].append(
                f"{one.sentence} ({'; '.join(filter(None, [one.detail, q_words(one.q)]))})."
            )
    step = steps(axis.even, bool(axis.classes))
    for start in range(0, len(genes), BLOCK):
        block = genes[start : start + BLOCK]
        for gene, levels in zip(
            block, adjusted(found.model, block).groupby(step).mean().to_numpy().T, strict=True
        ):
            yield gene, {"levels": pack(levels, 1), "said": " ".join(said.get(found.labels.gene(gene), []))}


def called_sets(found: Findings) -> dict[str, dict[str, Any]]:
    """The sets that the page names, those on the cards first. `genes` are IDs: the carriers, then others."""
    named = [one for kind in SET_KINDS for one in found.leading(kind, ON_A_CARD)]
    named += [one for kind in SET_KINDS for one in found.leading(kind, MOST_SETS, distinct=False)]
    members = found.tables["members"]
    members = members[members["set"].isin({one.set for one in named})].groupby("set")["gene"].agg(list)
    rows, labels = found.tables["sets"].set_index("set"), found.model.gene_labels_
    carriers = (rows["level_genes"] + ", " + rows["coherence_genes"]).to_dict()
    sets: dict[str, dict[str, Any]] = {}
    for one in dict.fromkeys(named):
        if one.set not in sets:
            rank = {gene: place for place, gene in reversed(list(enumerate(carriers[one.set].split(", "))))}
            genes = sorted(
                members[one.set], key=lambda gene: rank.get(labels.get(gene, gene), len(rank) + 99)
            )
            sets[one.set] = {"name": one.name, "size": len(genes), "genes": genes[:SET_GENES], "said": ""}
        sets[one.set]["said"] += f"{one.sentence} ({q_words(one.q)}). "
    return sets


def left_out(data: Dataset) -> list[tuple[str, str, list[str]]]:
    """Kind, reason, and the IDs and names that it holds for; the shortest lists first."""
    notes, labels = data.notes, {"sample": data.sample_labels, "gene": data.gene_labels}
    dropped = notes[(notes["action"] == "dropped") & notes["kind"].isin(labels)]
    groups = [
        (kind, reason, [*names, *filter(None, map(labels[kind].get, names))])
        for (kind, reason), names in dropped.groupby(["kind", "reason"])["name"]
    ]
    return sorted(groups, key=lambda group: len(group[2]))
