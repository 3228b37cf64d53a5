"""Match human genes across current and old symbols, Entrez and Ensembl IDs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from varinet.errors import InputError
from varinet.reference import gene_table

# `TSPAN6 (7105)` is DepMap's spelling, `TSPAN6|7105` TCGA's, and `hsa:7105` KEGG's.
_ENSEMBL = r"(?P<id>ENS[A-Z]*G\d+)(?:\.\d+)?"
_COMPOUND = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<symbol>[^\s|]+)(?: \(|\|)(?P<id>\d+)\)?",
        r"(?P<symbol>)hsa:(?P<id>\d+)",
        rf"{_ENSEMBL}(?:[|_](?P<symbol>(?!PAR_Y)\S+))?",
        rf"(?P<symbol>\S+)(?: \(|[|_]){_ENSEMBL}\)?",
    )
]
_HAS_ID = re.compile(r"(?i)ENS|[(|:]")


def symbol_and_id(name: str) -> tuple[str, str]:
    """The symbol that a name such as `TSPAN6 (7105)` spells out, and its ID without a version; or ""."""
    if _HAS_ID.search(name):
        for pattern in _COMPOUND:
            if parts := pattern.fullmatch(name):
                return (parts["symbol"] or "").strip("?"), parts["id"].upper()
    return "", name if name.isdecimal() else ""


@cache
def current_symbols() -> dict[str, str]:
    """Each current symbol by its upper case. Of two that differ only in case, the protein-coding gene's."""
    genes = gene_table()
    symbols = genes["symbol"][(genes["type"] == "protein-coding").sort_values(kind="stable").index]
    return dict(zip(symbols.str.upper().tolist(), symbols.tolist(), strict=True))


@cache
def _owners(column: str) -> dict[str, list[str]]:
    """For every name in a column of the gene table, the current symbols of the genes that have or had it."""
    genes = gene_table()
    genes = genes[genes[column] != ""]
    found: dict[str, list[str]] = {}
    # A name shared with pseudogenes or read-through transcripts means the protein-coding gene.
    for _, part in genes.groupby(genes["type"] == "protein-coding"):
        owners = defaultdict(list)
        for symbol, names in zip(part["symbol"].tolist(), part[column].str.upper().tolist(), strict=True):
            for name in names.split("|"):
                owners[name].append(symbol)
        found |= owners
    return found


def _candidates(name: str) -> set[str]:
    name = name.strip()
    if symbol := current_symbols().get(name.upper()):
        return {symbol}
    if gene_id := symbol_and_id(name)[1]:
        return set(_owners("entrez" if gene_id.isdecimal() else "ensembl").get(gene_id, ()))
    # Other species reuse the letters of old human names: mouse Ear1 is not EAR1, which became NR1D1.
    # Human names are in capitals, but for C6orf132 and for proteins named by their mass, such as p53.
    is_human = name.replace("orf", "").isupper() or re.fullmatch(r"p\d\d+", name)
    return set(_owners("aliases").get(name.upper(), ())) if is_human else set()


def current_symbol(name: str) -> str | None:
    """None for a name that is unknown or that several genes have had. A number is taken for an Entrez ID."""
    candidates = _candidates(name)
    return min(candidates) if len(candidates) == 1 else None


def _without_false_ids(names: Iterable[str]) -> list[str]:
    """The names, less their numbers unless those are Entrez IDs: most small numbers are some gene's ID."""
    names = list(names)
    numbers = {name for name in names if name.isdecimal() and len(name) < 12}
    if not numbers:
        return names
    count_rows = max(map(int, numbers)) <= 3 * len(numbers)
    # A few may be newer than the gene table.
    if not count_rows and len(numbers - _owners("entrez").keys()) <= 1 + 0.1 * len(numbers):
        return names
    return [name for name in names if name not in numbers]


def human_symbols(names: Iterable[str]) -> dict[str, str]:
    """The current symbol of each of a table's genes that is a human gene, or has the symbol of one."""
    return {name: symbol for name in _without_false_ids(names) if (symbol := current_symbol(name))}


def match_genes(wanted: Iterable[str], available: Iterable[str]) -> dict[str, str]:
    """For each wanted gene that is there, its name among `available`. The same spelling always wins."""
    wanted, names = list(wanted), set(available)
    matches = {name: name for name in wanted if name in names}
    sought = {name: symbol for name in wanted if name not in names and (symbol := current_symbol(name))}
    if not sought:
        return matches
    spellings = defaultdict(list)
    for name in _without_false_ids(names):
        spellings[current_symbol(name)].append(name)
    # SEPT2 once named two genes, but beside SEPT6 it can only be SEPTIN2.
    certain = set(spellings)
    for name in spellings[None]:
        if len(left := _candidates(name) - certain) == 1:
            spellings[min(left)].append(name)
    for name, symbol in sought.items():
        found = [symbol] if symbol in names else spellings[symbol]
        if len(found) == 1:
            matches[name] = found[0]
    return matches


def kegg_members(rows: Sequence[Sequence[str]], source: str) -> list[str]:
    """The symbols in an answer of KEGG's `link` service, `path:hsa05221<tab>hsa:207`; none for other rows."""
    if not all(len(cells) > 1 and cells[0].startswith("path:") for cells in rows):
        return []
    if len(pathways := {cells[0] for cells in rows}) > 1:
        raise InputError(
            f"{source}: this holds {len(pathways):,} pathways. Keep the lines of the one you mean."
        )
    return [current_symbol(cells[1]) or cells[1] for cells in rows]
