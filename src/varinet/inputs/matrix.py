"""From an oriented table to the modelled genes' values on a log scale."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from varinet.config.genes import CleaningSettings
from varinet.config.inputs import MIN_SAMPLES
from varinet.errors import InputError
from varinet.inputs.dataset import Dataset
from varinet.inputs.expression import average_repeated_samples, choose_among_repeated_genes, to_matrix
from varinet.inputs.frames import as_table, is_anndata
from varinet.inputs.gaps import too_incomplete
from varinet.inputs.gene_names import GeneNames, find_genes, gene_labels
from varinet.inputs.genes import GeneChoice, judge_genes, listed_genes, most_variable
from varinet.inputs.layout import Layout
from varinet.inputs.limits import check_chosen
from varinet.inputs.names import as_names
from varinet.inputs.notes import Notes, examples
from varinet.inputs.scale import GENES_FOR_DEPTH, apply_scaling, choose_scaling, fitted_scaling
from varinet.inputs.table import Table
from varinet.inputs.values import Values


@dataclass(frozen=True)
class Matrix:
    values: pd.DataFrame
    """Samples x modelled genes, both sorted. Gaps are still NaN."""
    regulators: pd.Index
    targets: pd.Index
    labels: dict[str, str] = field(default_factory=dict)
    """Symbols by gene ID, where one is known and differs."""
    totals: pd.Series | None = None
    """Each sample's total before normalising, if the values were counts."""
    detected: pd.Series | None = None
    """How many of the table's genes are above 0 in each sample, if they are many and none is negative."""
    measured: int = 0
    """The number of genes in the table."""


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
    values, names = to_matrix(table, layout, sheet.index, listed, notes)
    if cleaning.layer:
        notes.add("layer", cleaning.layer, "read", "the settings ask for it")
    values = _without_copies(values, sheet, notes)
    if values.genes.empty:
        raise InputError(f"{source}: it holds no numbers but the modulator. Is this the expression table?")
    scaling = choose_scaling(values, cleaning, source, notes)
    totals, detected = _depth(values, scaling.are_counts)
    if totals is not None and scaling.transform == "cpm":
        empty = totals.to_numpy() == 0
        notes.add("sample", values.samples[empty], "dropped", "has no counts")
        values = values.keep_samples(~empty)
        totals, detected = totals[~empty], detected if detected is None else detected[~empty]
        _check_enough(values, source)
    measured = len(values.genes)
    apply_scaling(values, scaling, source)
    values = choose_among_repeated_genes(average_repeated_samples(values, source, notes), notes)
    matrix, *chosen = _select(values, names, (regulators, targets), cleaning, source, notes)
    totals, detected = (
        None if each is None else each.groupby(level=0).mean()[matrix.index] for each in (totals, detected)
    )
    labels = gene_labels(matrix.columns.tolist(), values.genes.tolist(), names)
    return Matrix(matrix, chosen[0], chosen[1], labels, totals, detected, measured)


def new_matrix(data: Dataset, expression: Any) -> Matrix:
    """New samples on the fitted scale, in the caller's order; their IDs may repeat.

    The values are those of the fitted regulators, whose gaps take the fitted mean, and of any fitted targets.
    """
    table = as_table(expression, _fitted_layer(data, expression))
    samples = as_names(table.frame.iloc[:, 0])
    values, names = to_matrix(table, Layout(0, samples), samples, (), Notes())
    scaling = fitted_scaling(values, data.notes, data.expression.to_numpy().max())
    depth, measured = _depth(values, scaling.are_counts), len(values.genes)
    apply_scaling(values, scaling, table.source)
    values = choose_among_repeated_genes(values, Notes())
    fitted, available = data.expression.columns, values.genes.tolist()
    found = find_genes(fitted, available, names)
    labels = {label: gene for gene, label in data.gene_labels.items() if gene not in found}
    found |= {labels[label]: theirs for label, theirs in find_genes(labels, available, names).items()}
    pairs = {gene: min(theirs) for gene, theirs in found.items() if len(theirs) == 1}
    if absent := [gene for gene in data.regulators if gene not in pairs]:
        raise InputError(
            f"expression: the fitted regulators {examples(absent)} are not among its columns, "
            f"{examples(available)}. Give samples in rows and genes in columns."
        )
    genes = fitted[fitted.isin(pairs)]
    matrix = values.frame(pd.Index([pairs[gene] for gene in genes])).set_axis(genes, axis=1)
    if len(gappy := data.regulators.intersection(genes[matrix.isna().any()])):
        matrix = matrix.fillna(data.expression[gappy].mean())
    unsort = np.argsort(np.argsort(np.array(samples, dtype=object), kind="stable"))
    totals, detected = (None if each is None else each.iloc[unsort] for each in depth)
    targets = data.targets[data.targets.isin(genes)]
    return Matrix(matrix.iloc[unsort], data.regulators, targets, {}, totals, detected, measured)


def _fitted_layer(data: Dataset, expression: Any) -> str | None:
    """A new AnnData is read from the layer that the fit was."""
    layers = data.notes["name"][data.notes["kind"] == "layer"]
    return next(iter(layers), None) if is_anndata(expression) else None


def _depth(values: Values, are_counts: bool) -> tuple[pd.Series | None, pd.Series | None]:
    detects = len(values.genes) >= GENES_FOR_DEPTH and not (values.entries < 0).any()
    return (
        pd.Series(values.totals(), values.samples) if are_counts else None,
        pd.Series(values.detected(), values.samples) if detects else None,
    )


def _without_copies(values: Values, sheet: pd.DataFrame, notes: Notes) -> Values:
    """Drop a gene whose values are the modulator or a covariate: it would explain itself.

    Names do not decide this, since a column TP53 may well hold the mutation status.
    """
    copies = np.zeros(len(values.genes), dtype=bool)
    for _, column in sheet.loc[values.samples].select_dtypes("number").items():
        rows = np.flatnonzero(column.notna())
        given = column.to_numpy(dtype=float)[rows]
        if len(rows) >= MIN_SAMPLES:
            # One sample rules out nearly every gene.
            telling = np.abs(given).argmax()
            row = values.stored[rows[[telling]]]
            alike = np.flatnonzero((row.toarray() if values.is_sparse else row) == given[telling])
            for at in alike if given.any() else ():
                copies[at] |= (values.dense(np.array([at]))[rows, 0] == given).all()
    notes.add("gene", values.genes[copies], "dropped", "is the modulator or a covariate")
    return values.keep_genes(~copies)


def _check_enough(values: Values, source: str) -> None:
    if len(values.samples) < MIN_SAMPLES:
        raise InputError(
            f"Too few samples: {len(values.samples)} have enough expression values in {source}. "
            f"A network needs at least {MIN_SAMPLES}."
        )


def _select(
    values: Values,
    names: GeneNames,
    choices: Sequence[GeneChoice],
    cleaning: CleaningSettings,
    source: str,
    notes: Notes,
) -> tuple[pd.DataFrame, pd.Index, pd.Index]:
    """The matrix without unusable samples and unmodelled genes, the regulators and the targets."""
    lists = [listed_genes(choice, values.genes, names, source, notes) for choice in choices]
    wanted = lists[0].union(lists[1])
    if unlisted := len(values.genes) - len(wanted):
        notes.about_file(source, "read", f"{unlisted:,} of its {len(values.genes):,} genes are on no list")
    if np.isnan(values.entries).any():
        check_chosen(source, len(values.samples), len(wanted))
        samples, gappy = too_incomplete(values.frame(wanted), cleaning.max_missing)
        reason = f"more than {cleaning.max_missing:.0%} of its expression values are missing"
        notes.add("sample", samples, "dropped", reason)
        notes.add("gene", gappy, "dropped", reason)
        values, wanted = values.keep_samples(~values.samples.isin(samples)), wanted.drop(gappy)
    _check_enough(values, source)

    judged = judge_genes(values, wanted, cleaning.min_expressed)
    for problem in set(judged["problem"]) - {""}:
        notes.add("gene", judged.index[judged["problem"] == problem], "dropped", problem)
    variance = judged["variance"][judged["problem"] == ""]
    regulators, targets = (
        most_variable(variance[genes.get_indexer(variance.index) >= 0], choice.most_variable)
        for genes, choice in zip(lists, choices, strict=True)
    )
    for role, genes, given in (("regulator", regulators, lists[0]), ("target", targets, lists[1])):
        if genes.empty:
            raise InputError(
                f"{source}: no {role} is left: {examples(given)} are constant, barely expressed or too "
                "often missing."
            )
    modelled = regulators.union(targets)
    notes.add("gene", variance.index.difference(modelled), "dropped", "not among the most variable")
    if len(modelled) < 2:
        raise InputError(f"{source}: only the gene {modelled[0]!r} is left, and an edge needs two.")
    check_chosen(source, len(values.samples), len(modelled))
    return values.frame(modelled), regulators, targets
