"""The expression matrices of GDSC and DepMap, reduced to sample IDs, gene symbols and numbers."""

import re
from dataclasses import replace

from varinet.errors import InputError
from varinet.inputs.names import as_names
from varinet.inputs.notes import Notes
from varinet.inputs.official.genes import current_symbol
from varinet.inputs.official.headers import respelt
from varinet.inputs.tables import Table

_DEPMAP_GENE = re.compile(r"(\S+) \((\d+)\)")
_GDSC_LINE = re.compile(r"((?:DATA\.)?\d{6,7})(?:\.\d)?", re.IGNORECASE)
_DEFAULT_PROFILE = "IsDefaultEntryForModel"


def tidy_expression(table: Table, notes: Notes) -> Table:
    """An official matrix as a plain one. Any other table comes back as it is."""
    header = list(table.frame.columns)
    if 2 * sum(bool(_DEPMAP_GENE.fullmatch(name)) for name in header) > len(header):
        return _depmap(table, notes)
    lines = [name for name in header if _GDSC_LINE.fullmatch(name)]
    # Bare numbers could be anyone's sample IDs, so they count only beside GDSC's own first heading.
    if 2 * len(lines) > len(header) and (not lines[0][0].isdigit() or header[0].lower() == "ensembl_gene"):
        return _gdsc(table, notes)
    return table


def _depmap(table: Table, notes: Notes) -> Table:
    frame = respelt(table.frame, [_DEFAULT_PROFILE, "ModelID"])
    if _DEFAULT_PROFILE in frame.columns:  # from 2025 on, a line can have several rows
        if "ModelID" not in frame.columns:
            raise InputError(f"{table.source}: DepMap's column 'ModelID' is missing.")
        default = frame[_DEFAULT_PROFILE].astype("str").str.casefold().isin(["yes", "true"])
        notes.about_file(
            table.source, "dropped", f"{(~default).sum():,} rows are not a line's default profile"
        )
        frame = frame.loc[default, ["ModelID", *filter(_DEPMAP_GENE.fullmatch, frame.columns.unique())]]
    symbols = [gene[1] if (gene := _DEPMAP_GENE.fullmatch(name)) else name for name in frame.columns]
    notes.about_file(table.source, "read", "DepMap's layout: genes are named by their symbols")
    ids = {gene[2]: gene[1] for name in frame.columns if (gene := _DEPMAP_GENE.fullmatch(name))}
    return replace(table, frame=frame.set_axis(symbols, axis=1), gene_ids=ids)


def _gdsc(table: Table, notes: Notes) -> Table:
    # A line measured twice gets R's suffix .1. Under one name, the two are averaged like any repeat.
    lines = [line[1] if (line := _GDSC_LINE.fullmatch(name)) else name for name in table.frame.columns]
    frame = table.frame.set_axis(lines, axis=1)
    genes = as_names(frame.iloc[:, 0])
    if all(gene.startswith("ENSG") for gene in genes):
        symbols = [current_symbol(gene) or gene for gene in genes]
        frame.isetitem(0, symbols)
        table = replace(table, gene_ids=dict(zip(genes, symbols, strict=True)))
        notes.about_file(
            table.source, "read", "GDSC's layout: Ensembl IDs became symbols where they have one"
        )
    return replace(table, frame=frame)
