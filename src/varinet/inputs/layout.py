"""Which column of a table holds its IDs, and which way round an expression table lies."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from varinet.errors import InputError
from varinet.inputs.gene_names import gene_share
from varinet.inputs.names import GENE_HEADER, ID_HEADER, SAMPLE_HEADER, as_names, loose_keys
from varinet.inputs.notes import examples
from varinet.inputs.numbers import MISSING
from varinet.inputs.tables import Table

_UNNAMED = re.compile(r"|Unnamed: 0|\.\.\.1|X|V1|index|#|(?i:no\.?|row)")
_NUMBER = re.compile(r"[-+]?[.,]?\d[\d., ]*([eE][-+]?\d+)?")
_ACCESSION = re.compile(r"(TCGA|TARGET|GTEX|ACH)[-.]|(GSM|SIDM|[SED]RR)\d")
_WHOLE = re.compile(r"\d+([.,]0)?")


@dataclass(frozen=True)
class Layout:
    id_column: int | None
    """The position of the sample IDs; None when they are the header, with the genes in rows."""
    samples: list[str]
    """The sample in each row or, with genes in rows, in each column; "" where there is none."""


def label_columns(table: Table, skip: Collection[str] = ()) -> dict[int, list[str]]:
    """The columns that could hold IDs: text, and whole numbers that lead or are headed as IDs."""
    frame, found = table.frame, {}
    top = frame.iloc[:50]
    leading = max(frame.attrs.get("labels", 1), 1 + bool(_UNNAMED.fullmatch(frame.columns[0])))
    for at, (name, dtype) in enumerate(zip(frame.columns, frame.dtypes, strict=True)):
        headed = at < leading or bool(ID_HEADER.search(name))
        if name in skip or not (headed or dtype.kind == "O"):
            continue
        cells = [cell for cell in as_names(top.iloc[:, at]) if cell.casefold() not in MISSING]
        numbers = [cell for cell in cells if _NUMBER.fullmatch(cell)]
        surely = at == 0 and (not name or ID_HEADER.search(name))
        if surely or 2 * len(numbers) < len(cells) or (headed and all(map(_WHOLE.fullmatch, numbers))):
            found[at] = as_names(frame.iloc[:, at])
    return found


def without_row_numbers(table: Table, labels: dict[int, list[str]]) -> dict[int, list[str]]:
    """Row numbers match between any two tables, so they count as IDs only where nothing else could."""
    first = labels.get(0, [])
    unnamed = _UNNAMED.fullmatch(table.frame.columns[0])
    if not first or not unnamed or not all(map(_WHOLE.fullmatch, first)):
        return labels
    counts = first in ([str(row + start) for row in range(len(first))] for start in (0, 1))
    others = {at: ids for at, ids in labels.items() if at}
    named = [at for at in others if SAMPLE_HEADER.search(table.frame.columns[at])]
    distinct = [at for at, ids in others.items() if 10 * len(set(ids)) >= 9 * len(ids)]
    worded = [at for at in distinct if not all(map(_WHOLE.fullmatch, others[at]))]
    return others if worded or (distinct and counts and named) else labels


def id_columns(table: Table, skip: Collection[str] = ()) -> dict[int, list[str]]:
    return without_row_numbers(table, label_columns(table, skip))


def find_layout(
    table: Table,
    known_ids: Sequence[tuple[str, Collection[str]]],
    known_genes: Collection[str] = (),
    genes_in: str = "auto",
) -> Layout:
    """Orient the table by the IDs of the sample tables or, failing those, by the gene lists or its header."""
    header = list(table.frame.columns)
    labels = label_columns(table)
    if not labels:
        raise InputError(f"{table.source}: no column holds names. Put the genes or sample IDs in the first.")
    candidates = without_row_numbers(table, labels)
    known = [loose_keys(ids) for _, ids in known_ids]

    def found(names: list[str]) -> int:
        keys = loose_keys(names)
        return max((len(keys & ids) for ids in known), default=0)

    at = max(candidates, key=lambda at: found(candidates[at]))
    # A sample's column is never a label, whatever it is called and whatever text has slipped into it.
    in_header = ["" if k in labels and not found([name]) else name for k, name in enumerate(header)]
    layouts = {"rows": Layout(None, in_header), "columns": Layout(at, candidates[at])}
    if genes_in == "auto":
        genes_in = table.frame.attrs.get("genes_in", "auto")
    if table.grid and genes_in == "rows":
        raise InputError(f"{table.source}: an AnnData has its genes in columns. Leave `genes_in` out.")
    if genes_in != "auto":
        return layouts[genes_in]

    counts = {way: found(layout.samples) for way, layout in layouts.items()}
    shares = {way: counts[way] / len(layout.samples) for way, layout in layouts.items()}
    worse, better = sorted(layouts, key=counts.__getitem__)
    if counts[better] and (counts[better] > 2 * counts[worse] or shares[better] > 2 * shares[worse]):
        return layouts[better]
    if known and not counts[better]:
        raise InputError(
            f"{known_ids[0][0]} and {table.source} have no samples in common. The first has the IDs "
            f"{examples(known_ids[0][1])}; the second has the rows {examples(candidates[at])}, and the "
            f"columns {examples(filter(None, in_header))}. Use the same IDs in both."
        )
    genes = loose_keys(known_genes)
    down = max(len(genes & loose_keys(names)) for names in labels.values())
    across = len(genes & loose_keys(header))
    says_genes, says_samples = (bool(word.search(header[at])) for word in (GENE_HEADER, SAMPLE_HEADER))
    if min(down, across) == 0 < max(down, across):
        return layouts["rows" if down else "columns"]
    # The names outrank the heading: Xena writes `sample` above its genes.
    known_down, known_across = max(map(gene_share, labels.values())), gene_share(header[1:])
    if abs(known_down - known_across) > 0.3:
        return layouts["rows" if known_down > known_across else "columns"]
    accessions = {way: sum(bool(_ACCESSION.match(name)) for name in layouts[way].samples) for way in layouts}
    if min(accessions.values()) == 0 < max(accessions.values()):
        return layouts[max(accessions, key=accessions.__getitem__)]
    if says_genes != says_samples:
        return layouts["rows" if says_genes else "columns"]
    raise InputError(
        f"{table.source}: the sample IDs do not show whether the genes are in rows or in columns. "
        "Set `genes_in: rows` or `genes_in: columns`, or head the first column 'gene' or 'sample'."
    )
