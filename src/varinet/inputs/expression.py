"""From an oriented table to sorted samples x genes, with one name each."""

import re
from collections.abc import Collection
from itertools import groupby

import numpy as np
import pandas as pd

from varinet.errors import InputError
from varinet.inputs.gene_names import (
    GeneNames,
    NameColumn,
    best_names,
    counts_rows,
    describe_genes,
    name_columns,
)
from varinet.inputs.layout import Layout, label_columns, without_row_numbers
from varinet.inputs.limits import check_shape
from varinet.inputs.notes import Notes
from varinet.inputs.numbers import mostly_text, to_numbers
from varinet.inputs.symbols import undo_dates
from varinet.inputs.table import Grid, Table
from varinet.inputs.values import Values

_LONG_FORM_REPEATS = 5
_DATE = re.compile(r"\d{4}-\d\d-\d\d( [\d:.]+)?|\d\d:\d\d:[\d.]+")
# Numbers that describe a gene or a sample, and the summary lines of HTSeq, STAR and spreadsheets.
ANNOTATION = re.compile(
    r"(?i)((entrez|ncbi|cosmic|sample|patient|gene).?)+id|entrez|chr(om(osome)?)?|(gene.?)?(start|end|length)"
    r"|strand|width|(grand )?totals?:?|sum|mean|average|__\w+|N_(unmapped|multimapping|noFeature|ambiguous)"
)


def to_matrix(
    table: Table, layout: Layout, samples: Collection[str], known_genes: Collection[str], notes: Notes
) -> tuple[Values, GeneNames]:
    """The values of `samples`, sorted by name. Gaps and repeated names remain."""
    source = table.source
    chosen = np.flatnonzero(pd.Index(layout.samples).isin(samples))
    chosen = chosen[np.argsort(np.array(layout.samples, dtype=object)[chosen], kind="stable")]
    ids = pd.Index([layout.samples[at] for at in chosen], name="sample")
    if table.grid:
        columns = _name_columns(Table(source, table.grid.genes))
        genes, annotation = columns[0][1], np.zeros(len(table.grid.genes), dtype=bool)
    else:
        columns, genes, block = _block(table, layout, chosen, known_genes, notes)
        check_shape(source, len(ids), len(genes))
        values, annotation = _numbers(block, layout, ids, genes, source, notes)
        del block
    if unnamed := sum(not gene for gene, ignored in zip(genes, annotation, strict=True) if not ignored):
        notes.about_file(source, "dropped", f"{unnamed:,} genes have no name")
    restored = np.array(undo_dates(genes, notes), dtype=object)
    keep = np.flatnonzero(~annotation & (restored != ""))
    if not len(keep):
        raise InputError(f"{source}: no gene with numbers was found. Is this the expression table?")
    keep = keep[np.argsort(restored[keep], kind="stable")]
    values = _grid_values(table.grid, chosen, keep, source) if table.grid else values[:, keep]
    found = Values(values, ids, pd.Index(list(restored[keep])))
    if (infinite := np.isinf(found.entries)).any():
        raise InputError(
            f"{source}: {found.locate(infinite)}{_in_all(infinite)}: an infinite value. If it comes from "
            "log(0), use log2(x + 1); if it is missing, leave it empty."
        )
    others = [column for column in columns if column[1] is not genes]
    return found, describe_genes(restored.tolist(), others, table.gene_ids)


def _name_columns(table: Table, skip: Collection[str] = ()) -> list[NameColumn]:
    labels = label_columns(table, skip)
    if not labels:
        raise InputError(f"{table.source}: no column holds gene names. Put them in the first column.")
    return name_columns([(table.frame.columns[at], names) for at, names in labels.items()])


def _grid_values(grid: Grid, rows: np.ndarray, columns: np.ndarray, source: str) -> np.ndarray:
    if grid.values.dtype.kind not in "iufb":
        raise InputError(f"{source}: its matrix holds {grid.values.dtype}, not numbers.")
    if isinstance(grid.values, np.ndarray):
        return np.asarray(grid.values[np.ix_(rows, columns)], dtype=float)
    values = grid.values[rows].tocsc()[:, columns]
    values.data = values.data.astype(float, copy=False)
    values.sum_duplicates()
    return values


def _block(
    table: Table, layout: Layout, chosen: np.ndarray, known_genes: Collection[str], notes: Notes
) -> tuple[list[NameColumn], list[str], pd.DataFrame]:
    """The columns of gene names, the names to use, and the cells of the chosen samples."""
    frame = table.frame
    if layout.id_column is not None:
        labels = label_columns(table)
        row_numbers = labels.keys() - without_row_numbers(table, labels).keys()
        at = np.delete(np.arange(frame.shape[1]), [layout.id_column, *row_numbers])
        return [], frame.columns[at].tolist(), frame.iloc[chosen, at]
    columns = _name_columns(table, skip=set(layout.samples) - {""})
    heading, genes = best_names(columns, known_genes)
    unused = set(frame.columns) - {heading, *layout.samples, ""}
    notes.add("column", unused, "ignored", "annotation, not a sample")
    if counts_rows(genes):
        notes.about_file(table.source, "read", "no column names the genes, so they go by their row numbers")
    return columns, genes, frame.iloc[:, chosen]


def _numbers(
    block: pd.DataFrame, layout: Layout, ids: pd.Index, genes: list[str], source: str, notes: Notes
) -> tuple[np.ndarray, np.ndarray]:
    """Samples x genes, and which of the genes are only annotation."""
    values, is_text = to_numbers(block, source)
    if layout.id_column is None:
        values, is_text = values.T, is_text.T

    def cell(row: int, column: int) -> str:
        return str(block.iat[column, row] if layout.id_column is None else block.iat[row, column])

    names = pd.Index(genes, dtype="str")
    annotation = mostly_text(values, is_text) | names.str.fullmatch(ANNOTATION)
    for at in np.flatnonzero(annotation & (names != "")).tolist():
        dated = len(ids) and _DATE.fullmatch(cell(int(is_text[:, at].argmax()), at))
        notes.add("column", genes[at], "ignored", "formatted as dates" if dated else "annotation, not a gene")
    if (bad := is_text & (~annotation & (names != ""))).any():
        row, column = map(int, np.unravel_index(bad.argmax(), bad.shape))
        problem = "text among the numbers. Correct it, or leave it empty if it is missing."
        if _DATE.fullmatch(cell(row, column)):
            # The stored number may be right, or 45413 where a spreadsheet took 1.5 for the first of May.
            problem = (
                "the cell is formatted as a date or a time. Format the cells as numbers, check that they "
                "show the right values, and save the table again."
            )
        raise InputError(
            f"{source}: gene {genes[column]!r} in sample {ids[row]!r} is '{cell(row, column)}'"
            f"{_in_all(bad)}: {problem}"
        )
    return values, annotation


def _in_all(bad: np.ndarray) -> str:
    return f" ({bad.sum():,} such cells in all)" if bad.sum() > 1 else ""


def average_repeated_samples(values: Values, source: str, notes: Notes) -> Values:
    ids = values.samples
    repeated, samples = ids[ids.duplicated()].unique(), ids.unique()
    if repeated.empty:
        return values
    if len(ids) >= _LONG_FORM_REPEATS * len(samples):
        raise InputError(
            f"{source}: each sample appears about {len(ids) // len(samples):,} times, as in a table with one "
            "value per row. Pivot it to samples x genes, or give each replicate its own ID."
        )
    notes.add("sample", repeated, "averaged", "appears more than once in the expression table")
    stored = values.stored.tocsr() if values.is_sparse else values.stored

    def mean(sample: str) -> np.ndarray:
        copies = stored[ids.get_loc(sample)]
        # Sorted, so that the rounding ignores their order, and identical copies give back the same number.
        copies = np.sort(copies.toarray() if values.is_sparse else copies, axis=0)
        return copies[:1] + pd.DataFrame(copies - copies[0]).mean().to_numpy()

    single = ~ids.duplicated(keep=False)
    order = ids[single].append(repeated).get_indexer(samples)
    if not values.is_sparse:
        return Values(np.vstack([stored[single], *map(mean, repeated)])[order], samples, values.genes)
    from scipy import sparse

    merged = sparse.vstack([stored[single], *(sparse.csr_array(mean(sample)) for sample in repeated)], "csr")
    return Values(merged[order].tocsc(), samples, values.genes)


def choose_among_repeated_genes(values: Values, notes: Notes) -> Values:
    """Keep each gene's most variable copy: a mean would mix a working probe with dead ones."""
    keep = ~values.genes.duplicated(keep=False)
    notes.add("gene", values.genes[~keep], "merged", "appears more than once; kept the most variable")

    def merit(at: int) -> tuple[float, bytes]:
        column = values.dense(np.array([at]))
        present = column[~np.isnan(column)]
        return (len(present) * present.var() if len(present) else -1, np.nan_to_num(column).tobytes())

    for _, copies in groupby(np.flatnonzero(~keep).tolist(), key=values.genes.tolist().__getitem__):
        keep[max(copies, key=merit)] = True
    return values.keep_genes(keep)
