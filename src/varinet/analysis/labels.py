"""Symbols and cell-line names: beside the IDs in tables, and in their place in figures and the report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pandas as pd

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

# Each column of IDs, and the column of names that stands beside it.
GENES = {
    "gene": "symbol",
    "regulator": "regulator_symbol",
    "target": "target_symbol",
    "top_target": "top_target_symbol",
}
GENE_LISTS = {
    "genes": "symbols",
    "top_regulators": "top_regulator_symbols",
    "top_targets": "top_target_symbols",
}
SAMPLES = {"sample": "sample_name", "anchor": "anchor_name"}
BESIDE = GENES | GENE_LISTS | SAMPLES


@dataclass(frozen=True)
class Labels:
    """What to call an ID. One with no entry is its own name, and no two IDs are called the same."""

    genes: dict[str, str] = field(default_factory=dict)
    samples: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, model: NetworkProfiler) -> Labels:
        return cls(
            _distinct(model.gene_labels_, model.regulators_.union(model.targets_).tolist()),
            _distinct(model.sample_labels_, model.samples_.tolist()),
        )

    @classmethod
    def in_table(cls, table: pd.DataFrame) -> Labels:
        """The genes' labels that a table holds."""
        genes: dict[str, str] = {}
        for ids, names in GENES.items():
            if names in table:
                pairs = table[[ids, names]].dropna().drop_duplicates().to_numpy()
                genes |= {gene: name for gene, name in pairs if name and name != gene}
        return cls(_distinct(genes, genes))

    def gene(self, gene: str) -> str:
        return self.genes.get(gene, gene)

    def sample(self, sample: str) -> str:
        return self.samples.get(sample, sample)

    def listed(self, genes: str) -> str:
        """For genes joined by commas."""
        return ", ".join(map(self.gene, genes.split(", ")))

    def edge(self, edge: str) -> str:
        """For a name such as `regulator → target`."""
        return " → ".join(map(self.gene, edge.split(" → ")))

    def beside(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table with a column of names after each column of IDs, if any name is known."""
        table = table.drop(columns=list(BESIDE.values()), errors="ignore")
        for columns, known, name in (
            (GENES, self.genes, self.gene),
            (GENE_LISTS, self.genes, self.listed),
            (SAMPLES, self.samples, self.sample),
        ):
            for ids in columns.keys() & set(table.columns) if known else ():
                which, distinct = pd.factorize(table[ids])
                names = pd.array(list(map(name, distinct.tolist())), "str").take(which, allow_fill=True)
                table.insert(table.columns.get_loc(ids) + 1, columns[ids], names)
        return table

    def instead(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table with names in place of its IDs."""
        return shown(self.beside(table))


def shown(table: pd.DataFrame) -> pd.DataFrame:
    """A table that has names beside its IDs, with the names in their place."""
    present = {ids: names for ids, names in BESIDE.items() if names in table and ids in table}
    replaced = {ids: table[names].where(table[names] != "", table[ids]) for ids, names in present.items()}
    return table.assign(**replaced).drop(columns=list(present.values()))


def _distinct(labels: Mapping[str, str], ids: Iterable[str]) -> dict[str, str]:
    """Two probes of one gene each get their ID after the symbol."""
    if not labels:
        return {}
    names = {one: labels.get(one, one) for one in ids}
    uses = Counter(names.values())
    return {one: name if uses[name] == 1 else f"{name} ({one})" for one, name in names.items() if name != one}
