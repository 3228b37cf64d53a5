"""The steps from an oriented table and its sample columns to a `Dataset`, shared by Python and files."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import pandas as pd

from varinet.config.genes import CleaningSettings
from varinet.config.inputs import MIN_SAMPLES, ModulatorSettings
from varinet.errors import InputError
from varinet.inputs.columns import as_classes, interpret
from varinet.inputs.covariates import build_covariates
from varinet.inputs.dataset import Dataset
from varinet.inputs.expression import (
    ANNOTATION,
)
from varinet.inputs.gaps import fill_gaps
from varinet.inputs.genes import GeneChoice
from varinet.inputs.layout import Layout
from varinet.inputs.matrix import clean_matrix
from varinet.inputs.modulators import build_modulator, read_column
from varinet.inputs.notes import Notes, examples
from varinet.inputs.samples import Column, join
from varinet.inputs.tables import Table


@dataclass(frozen=True)
class Request:
    """What is to be fitted, apart from the expression values."""

    modulator: ModulatorSettings
    modulator_columns: Sequence[Column]
    covariates: Sequence[Column]
    regulators: GeneChoice
    targets: GeneChoice
    cleaning: CleaningSettings
    unit: Column | None = None


def assemble(table: Table, layout: Layout, request: Request, notes: Notes) -> Dataset:
    source = table.source
    way = "rows, samples in columns" if layout.id_column is None else "columns, samples in rows"
    notes.about_file(source, "read", f"genes in {way}")
    sheet = _sample_sheet(layout, request, source, notes)
    _check_enough(sheet.index, source, request)

    cleaned = clean_matrix(table, layout, sheet, request.regulators, request.targets, request.cleaning, notes)
    matrix, regulators, targets = cleaned.values, cleaned.regulators, cleaned.targets
    sheet = sheet.loc[matrix.index]
    count = len(request.modulator_columns)
    modulator = build_modulator(
        sheet.iloc[:, :count], request.modulator, _files(request.modulator_columns), notes
    )
    covariates = build_covariates(sheet.iloc[:, count:], modulator, _files(request.covariates), notes)
    gaps = matrix.isna().sum()
    for gene, size in gaps[gaps > 0].items():
        notes.add("gene", str(gene), "filled", f"missing in {size:,} of {len(matrix):,} samples")
    if gaps.any():
        known = [pd.get_dummies(part) for part in (modulator.values, covariates) if part.shape[1]]
        matrix = fill_gaps(matrix, pd.concat([sheet.iloc[:, :0], *known], axis=1).to_numpy(dtype=float))
    # One memory layout whatever the input's was, since sums round differently along rows and columns.
    matrix = pd.DataFrame(matrix.to_numpy().copy(order="F"), matrix.index, matrix.columns, copy=False)
    units = None
    if request.unit:
        units = join(request.unit, matrix.index, source, as_classes, Notes())
    return Dataset(
        matrix, modulator, covariates, regulators, targets, notes.frame(), units, gene_labels=cleaned.labels
    )


def _files(columns: Sequence[Column]) -> str:
    return ", ".join(dict.fromkeys(column.source for column in columns))


def _sample_sheet(layout: Layout, request: Request, source: str, notes: Notes) -> pd.DataFrame:
    """The modulator's columns and then the covariates, for the samples that have them all."""
    names = [column.cells.name for column in (*request.modulator_columns, *request.covariates)]
    for at, name in enumerate(names):
        if name in names[:at]:
            clash = names.index(name) < len(request.modulator_columns) <= at
            problem = "is both the modulator and a covariate" if clash else "is given twice"
            raise InputError(f"Column {name!r} {problem}. Remove one of them.")
    given = set(layout.samples) - {""}
    annotation = set(filter(ANNOTATION.fullmatch, given))
    notes.add("column", annotation, "ignored", "annotation, not a sample")
    samples = pd.Index(sorted(given - annotation), dtype="str", name="sample")
    sheet = pd.DataFrame(index=samples)
    for at, column in enumerate(request.modulator_columns):
        read = partial(read_column, position=at, settings=request.modulator, source=column.source)
        sheet[column.cells.name] = join(column, samples, source, read, notes)
    for column in request.covariates:
        sheet[column.cells.name] = join(
            column, samples, source, partial(interpret, source=column.source), notes
        )
    sheet.attrs = {}
    return sheet.dropna()


def _check_enough(samples: pd.Index, source: str, request: Request) -> None:
    if len(samples) < MIN_SAMPLES:
        columns = [*request.modulator_columns, *request.covariates]
        also = f" and {examples(c.cells.name for c in columns)} in {_files(columns)}" if columns else ""
        raise InputError(
            f"Too few samples: {len(samples)} have enough expression values in {source}{also}. "
            f"A network needs at least {MIN_SAMPLES}."
        )
