"""Cell lines across their DepMap, Sanger and COSMIC IDs. Never by name: TT and T-T are different lines."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd

from varinet.inputs.names import as_names
from varinet.inputs.notes import Notes, short
from varinet.inputs.official.headers import respelt
from varinet.inputs.tables import Table


class IdKind(NamedTuple):
    pattern: str
    """Captures the ID's number."""
    prefix: str
    headers: tuple[str, ...]


KINDS = {
    "DepMap": IdKind(r"ACH[-.](\d{6})", "ACH-", ("ModelID", "DepMap_ID", "BROAD_ID")),
    "Sanger": IdKind(r"SIDM(\d{5})", "SIDM", ("SANGER_MODEL_ID", "SangerModelID", "model_id")),
    "COSMIC": IdKind(r"(?:DATA\.|X)?(\d{6,7})(?:[.,]0)?", "", ("COSMIC_ID", "COSMICID", "COSMIC identifier")),
}
_LINEAGES = ("OncotreeLineage", "lineage", "GDSC Tissue descriptor 1", "tissue", "TCGA_DESC", "CANCER_TYPE")
_ENOUGH_TO_TELL = 5


def id_kind(names: Iterable[str]) -> str | None:
    """Which kind of cell line ID is among `names`. COSMIC comes last, as other IDs are numbers too."""
    names = list(names)
    for kind, (pattern, _, _) in KINDS.items():
        if sum(map(bool, map(re.compile(pattern, re.IGNORECASE).fullmatch, names))) >= _ENOUGH_TO_TELL:
            return kind
    return None


def id_columns(frame: pd.DataFrame) -> dict[str, pd.Series]:
    """For each kind of ID in the table, its IDs in their usual spelling, indexed by row.

    A row is absent if it has none, and repeated if it has several, which the model list joins by `;`.
    """
    found = {}
    for kind, (pattern, prefix, headers) in KINDS.items():
        named = [at for at, name in enumerate(respelt(frame[:0], headers).columns) if name in headers]
        for at in named or [0] * bool(prefix):
            cells = pd.Series(as_names(frame.iloc[:, at]), dtype="str").str.split(";").explode()
            numbers = (
                cells.astype("str").str.extract(rf"^\s*{pattern}\s*$", re.IGNORECASE, expand=False).dropna()
            )
            if len(numbers) and kind not in found:
                found[kind] = prefix + numbers
    return found


def translate(tables: Sequence[Table], kind: str, notes: Notes) -> list[pd.Series | None]:
    """Each table's IDs of `kind` by row number, with those that the tables holding several kinds supply."""
    ids = [id_columns(table.frame) for table in tables]
    translated: list[pd.Series | None] = []
    for table, own in zip(tables, ids, strict=True):
        known = own.get(kind, pd.Series(dtype="str"))
        for other, others in zip(tables, ids, strict=True):
            for via in [via for via in own if via in others and via != kind and kind in others]:
                links = pd.merge(
                    others[via].rename("via"), others[kind].rename("id"), left_index=True, right_index=True
                )
                open_rows = own[via].drop(known.index, errors="ignore").rename("via").to_frame()
                gained = open_rows.join(links.drop_duplicates().set_index("via"), on="via")["id"].dropna()
                if len(gained):
                    known = pd.concat([known, gained])
                    how = f"{len(gained):,} {via} IDs became {kind} IDs through {short(other.source)}"
                    notes.about_file(table.source, "matched", how)
        is_new = len(known) and not (known.index.is_unique and known.equals(own.get(kind)))
        translated.append(known.rename(f"{kind} ID") if is_new else None)
    return translated


def lineage_column(tables: Sequence[Table]) -> tuple[Table, pd.Series] | None:
    """Each table of cell lines has its own name for the tissue of origin."""
    headers = [list(respelt(table.frame[:0], _LINEAGES).columns) for table in tables]
    for name in _LINEAGES:
        for table, header in zip(tables, headers, strict=True):
            if name in header and id_columns(table.frame):
                cells = table.frame.iloc[:, header.index(name)].rename(name)
                return table, cells.mask(cells == "UNCLASSIFIED")
    return None
