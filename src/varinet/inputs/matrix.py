"""From an oriented table to the modelled genes' values on a log scale."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from varinet.config.genes import CleaningSettings
from varinet.config.inputs import MIN_SAMPLES
from varinet.errors import InputError
from varinet.inputs.expression import average_repeated_samples, choose_among_repeated_genes, to_matrix
from varinet.inputs.gaps import too_incomplete
from varinet.inputs.genes import GeneChoice, listed_genes, most_variable, unusable_genes
from varinet.inputs.layout import Layout
from varinet.inputs.notes import Notes, examples
from varinet.inputs.scale import apply_transform, choose_transform
from varinet.inputs.tables import Table


@dataclass(frozen=True)
class Matrix:
    values: pd.DataFrame
    """Samples x modelled genes, both sorted. Gaps are still NaN."""
    regulators: pd.Index
    targets: pd.Index
    labels: dict[str, str] = field(default_factory=dict)
    """Symbols by gene ID, where one is known and differs."""


def clean_matrix(
    table: Table,
    layout: Layout,
    sheet: pd.DataFrame,
    regulators: GeneChoice,
    targets: GeneChoice,
    cleaning: CleaningSettings,
    notes: Notes,
) -> Matrix:
    """The values of the samples that index `sheet`, less those with too many gaps.

    A gene that copies one of the sheet's columns is left out.
    """
    source = table.source
    listed = [*(regulators.names or ()), *(targets.names or ())]
    matrix = to_matrix(table, layout, sheet.index, listed, notes)
    matrix = _without_copies(matrix, sheet, notes)
    if matrix.empty:
        raise InputError(f"{source}: it holds no numbers but the modulator. Is this the expression table?")
    matrix = apply_transform(matrix, choose_transform(matrix, cleaning.transform, source, notes), source)
    matrix = choose_among_repeated_genes(average_repeated_samples(matrix, source, notes), notes)
    return Matrix(*_select(matrix, (regulators, targets), cleaning, source, notes))


def _without_copies(matrix: pd.DataFrame, sheet: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """Drop a gene whose values are the modulator or a covariate: it would explain itself.

    Names do not decide this, since a column TP53 may well hold the mutation status.
    """
    values, copies = matrix.to_numpy(), np.zeros(matrix.shape[1], dtype=bool)
    for _, column in sheet.loc[matrix.index].select_dtypes("number").items():
        copies |= (values == column.to_numpy()[:, None]).all(axis=0)
    notes.add("gene", matrix.columns[copies], "dropped", "is the modulator or a covariate")
    return matrix.loc[:, ~copies] if copies.any() else matrix


def _select(
    matrix: pd.DataFrame, choices: Sequence[GeneChoice], cleaning: CleaningSettings, source: str, notes: Notes
) -> tuple[pd.DataFrame, pd.Index, pd.Index]:
    """The matrix without unusable samples and unmodelled genes, the regulators and the targets."""
    lists = [listed_genes(choice, matrix.columns, source, notes) for choice in choices]
    wanted = lists[0].union(lists[1])
    samples, sparse = too_incomplete(matrix[wanted], cleaning.max_missing)
    reason = f"more than {cleaning.max_missing:.0%} of its expression values are missing"
    notes.add("sample", samples, "dropped", reason)
    notes.add("gene", sparse, "dropped", reason)
    matrix = matrix.drop(index=samples)
    if len(matrix) < MIN_SAMPLES:
        raise InputError(
            f"Too few samples: {len(matrix)} have enough expression values in {source}. "
            f"A network needs at least {MIN_SAMPLES}."
        )

    # Judged among all genes, so that a gene's fate does not depend on the list that it is in.
    reasons = unusable_genes(matrix, cleaning.min_expressed)[wanted].drop(sparse)
    for gene, why in reasons[reasons != ""].items():
        notes.add("gene", str(gene), "dropped", why)
    usable = reasons.index[reasons == ""]
    regulators, targets = (
        most_variable(matrix, genes[genes.isin(usable)], choice.most_variable)
        for genes, choice in zip(lists, choices, strict=True)
    )
    for role, genes, given in (("regulator", regulators, lists[0]), ("target", targets, lists[1])):
        if genes.empty:
            raise InputError(
                f"{source}: no {role} is left: {examples(given)} are constant, barely expressed or too "
                "often missing."
            )
    modelled = regulators.union(targets)
    if len(modelled) < 2:
        raise InputError(f"{source}: only the gene {modelled[0]!r} is left, and an edge needs two.")
    return matrix[modelled], regulators, targets
