"""The aligned, checked input of one fit."""

from dataclasses import dataclass, field, replace
from typing import Literal, Self

import pandas as pd

NOTE_COLUMNS = ["kind", "name", "action", "reason"]


@dataclass(frozen=True)
class Modulator:
    """What the network changes with."""

    name: str
    kind: Literal["none", "value", "values", "classes", "module", "survival"]
    values: pd.DataFrame
    """Samples x columns, as the kernel sees them: floats or pandas categories. No columns when pooled."""
    sources: pd.DataFrame
    """The user's columns behind `values`, such as a module's drugs, or time and event."""


@dataclass(frozen=True)
class Prior:
    """What was known of the network before."""

    edges: pd.DataFrame
    """regulator, target, and a signed weight or NaN. Targets are modelled genes; regulators need not be."""
    only: bool = False
    """Whether no other edge may be fitted or tested."""


@dataclass(frozen=True)
class Dataset:
    """Samples and genes are unique strings in sorted order, so that input order changes no result."""

    expression: pd.DataFrame
    """Samples x genes, float64 and finite; the genes are the regulators and the targets."""
    modulator: Modulator
    covariates: pd.DataFrame
    """Samples x columns, floats or pandas categories, with no gaps. It may have no columns."""
    regulators: pd.Index
    targets: pd.Index
    notes: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=NOTE_COLUMNS))
    """Every sample and gene that was dropped or changed, and what was assumed of each file."""
    units: pd.Series | None = None
    """The donor, patient or line that samples share: categories with no gaps, named after their column.

    A unit for each sample says that they were declared independent.
    """
    columns: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The sample tables' other columns that could be units or confounders, typed and with gaps."""
    gene_labels: dict[str, str] = field(default_factory=dict)
    """Symbols by gene ID, where one is known and differs."""
    sample_labels: dict[str, str] = field(default_factory=dict)
    """Cell line names by sample ID, where one is known and differs."""
    prior: Prior | None = None

    @property
    def samples(self) -> pd.Index:
        return self.expression.index

    def subset(self, samples: pd.Index) -> Self:
        """The same genes in fewer samples, with nothing checked or dropped again."""
        keep = self.samples.isin(samples)
        modulator = replace(
            self.modulator, values=self.modulator.values[keep], sources=self.modulator.sources[keep]
        )
        kept = self.samples[keep]
        return replace(
            self,
            expression=self.expression[keep],
            modulator=modulator,
            covariates=self.covariates[keep],
            units=None if self.units is None else self.units[keep].cat.remove_unused_categories(),
            columns=self.columns.reindex(kept),
            sample_labels={name: self.sample_labels[name] for name in kept if name in self.sample_labels},
        )
