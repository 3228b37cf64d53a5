"""A run's cleaned inputs, from which each modulator takes its samples."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from varinet.config.inputs import MIN_SAMPLES, ModulatorSettings
from varinet.errors import InputError
from varinet.inputs.covariates import check_covariate, check_units, usable_covariates
from varinet.inputs.dataset import NOTE_COLUMNS, Dataset, Modulator, Prior
from varinet.inputs.gaps import fill_gaps
from varinet.inputs.modulators import build_modulator
from varinet.inputs.names import find, match
from varinet.inputs.notes import Notes, examples
from varinet.inputs.units import GENES, find_units


@dataclass(frozen=True)
class Measured:
    """One modulator, as far as it was measured."""

    settings: ModulatorSettings
    sources: pd.DataFrame
    """The cohort's samples x the modulator's columns: floats or categories, NaN where not measured."""
    files: str = ""
    """Where the columns came from, for messages."""
    notes: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=NOTE_COLUMNS))
    problem: str = ""
    """Why the columns could not be read, if so."""


@dataclass(frozen=True)
class Cohort:
    """Only `modulators` depends on which modulators were asked for. Other fields are as in `Dataset`."""

    expression: pd.DataFrame
    gaps: pd.DataFrame
    """Samples x the genes that had gaps: which values were drawn and not measured."""
    regulators: pd.Index
    targets: pd.Index
    modulators: dict[str, Measured]
    covariates: pd.DataFrame
    automatic: tuple[str, ...]
    """The covariates that nobody asked for, which a modulator that says the same does without."""
    units: pd.Series | None
    columns: pd.DataFrame
    gene_labels: dict[str, str]
    sample_labels: dict[str, str]
    notes: pd.DataFrame
    prior: Prior | None = None

    @property
    def samples(self) -> pd.Index:
        return self.expression.index

    def problem(self, name: str) -> str:
        """Why this modulator cannot be used, or "" if it can."""
        try:
            self.outline(name)
        except InputError as error:
            return str(error)
        return ""

    def dataset(self, name: str) -> Dataset:
        """One modulator's samples, with the cohort's genes less any that is the modulator itself."""
        data = self.outline(name)
        matrix = self.expression.loc[data.samples, data.regulators.union(data.targets)]
        gaps = self.gaps.loc[data.samples, self.gaps.columns.intersection(matrix.columns)]
        # Gaps drawn without the modulator miss a gene's drift along it, which would look like a change.
        gaps = gaps.loc[:, gaps.mean() <= 0.5]
        if gaps.any(axis=None):
            gappy = matrix.mask(gaps.reindex(columns=matrix.columns, fill_value=False))
            matrix = draw_gaps(gappy, data.modulator.values, data.covariates)
        return replace(data, expression=in_one_layout(matrix))

    def outline(self, name: str) -> Dataset:
        """The same without the expression values."""
        measured, notes = self.modulators[name], Notes()
        if measured.problem:
            raise InputError(measured.problem)
        keep = measured.sources.notna().all(axis=1).to_numpy()
        samples = self.samples[keep]
        if len(samples) < MIN_SAMPLES:
            raise InputError(
                f"Too few samples: {len(samples)} of the cohort's {len(keep):,} have "
                f"{examples(measured.sources)} in {measured.files}. A network needs at least {MIN_SAMPLES}."
            )
        asked = self.covariates.columns.difference(self.automatic)
        for column in match(measured.sources, asked):
            raise InputError(f"Column {column!r} is both the modulator and a covariate. Remove one of them.")
        modulator = build_modulator(measured.sources[keep], measured.settings, measured.files, notes)
        regulators, targets = self._genes(modulator, keep, notes)
        covariates = usable_covariates(self.covariates[keep], self.automatic, modulator, notes)
        columns = self.columns.drop(columns=list(match(measured.sources, self.columns).values()))[keep]
        if self.units is None:
            genes = regulators.union(targets)
            genes = genes[np.linspace(0, len(genes) - 1, min(GENES, len(genes))).astype(int)]
            units = find_units(self.expression[genes][keep], modulator, covariates, columns, notes)
        else:
            units = check_units(self.units[keep], modulator)
        for column in covariates.columns.intersection(asked):
            check_covariate(covariates[column], modulator, units)
        return Dataset(
            pd.DataFrame(index=samples),
            modulator,
            covariates,
            regulators,
            targets,
            _joined(self.notes, measured.notes, notes.frame()),
            units,
            columns,
            self.gene_labels,
            {
                sample: self.sample_labels[sample]
                for sample in samples.tolist()
                if sample in self.sample_labels
            },
            self.prior,
        )

    def _genes(self, modulator: Modulator, keep: np.ndarray, notes: Notes) -> tuple[pd.Index, pd.Index]:
        genes, values, rows = self.expression.columns, self.expression.to_numpy(), np.flatnonzero(keep)
        constant = _columns_like(values, rows, values[rows[:1]])
        notes.add("gene", genes[constant], "kept", "constant in this modulator's samples, so it has no edges")
        copies = []
        for name, column in modulator.sources.select_dtypes("number").items():
            given = column.to_numpy()[:, None]
            for form in (given, np.log2(np.maximum(given, 0) + 1)) if given.min() >= 0 else (given,):
                copies += list(genes[_columns_like(values, rows, form)])
            # Its name alone does not decide, since a column TP53 may well hold the mutation status.
            gene = find(name, genes[genes.str.casefold() == str(name).casefold()])
            if gene and gene not in genes[constant]:
                alike = column.corr(self.expression[gene][keep], method="spearman") > 0.9
                copies += [gene] * bool(alike)
        notes.add("gene", copies, "dropped", "is the modulator")
        regulators, targets = (listed.difference(copies) for listed in (self.regulators, self.targets))
        if regulators.empty or targets.empty or len(regulators.union(targets)) < 2:
            raise InputError(
                f"The modulator is the gene {copies[0]!r}, and without it no edge is left to fit."
            )
        return regulators, targets


def _columns_like(values: np.ndarray, rows: np.ndarray, model: np.ndarray) -> np.ndarray:
    """The columns that equal `model` in these rows. The first few rows rule out nearly all."""
    model = np.broadcast_to(model, (len(rows), values.shape[1]))
    columns, start = np.arange(values.shape[1]), 0
    while len(columns) and start < len(rows):
        part = slice(start, start := 4 * start + 4)
        columns = columns[
            np.isclose(values[np.ix_(rows[part], columns)], model[part, columns], 1e-9, 0).all(0)
        ]
    return columns


def _joined(*parts: pd.DataFrame) -> pd.DataFrame:
    notes = Notes()
    for part in parts:
        for row in part[NOTE_COLUMNS].to_numpy().tolist():
            notes.add(*row)
    return notes.frame()


def draw_gaps(matrix: pd.DataFrame, *known: pd.DataFrame) -> pd.DataFrame:
    columns = [pd.get_dummies(part).to_numpy(dtype=float) for part in known if part.shape[1]]
    return fill_gaps(matrix, np.hstack([np.empty((len(matrix), 0)), *columns]))


def in_one_layout(matrix: pd.DataFrame) -> pd.DataFrame:
    """The same order in memory whatever the input's was, since sums round differently along rows."""
    return pd.DataFrame(np.asfortranarray(matrix.to_numpy()), matrix.index, matrix.columns, copy=False)
