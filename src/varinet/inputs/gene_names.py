"""A table's several names for each gene: which one results use, which is shown, and what a list means."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from varinet.inputs.names import GENE_HEADER, loose_keys, match
from varinet.inputs.numbers import MISSING
from varinet.inputs.official.genes import current_symbols, human_symbols, match_genes, symbol_and_id

NameColumn = tuple[str, list[str]]  # the heading, and a name for each gene

_SYMBOL_HEADER = re.compile(r"(?i)symbol|(gene|feature).?(short.)?name|hugo")
_MAY_HOLD_SYMBOLS = re.compile(r"(?i)names?|description|identifier|genes?|features?")
_ID = re.compile(r"(?i)ENS[A-Z]*[GT]\d+.*|FBgn\d+|WBGene\d+|ILMN_\d+|A_\d+_P\d+|.+_[as]t")


@dataclass(frozen=True)
class GeneNames:
    """What the input calls its genes, beside the names that results use."""

    others: Mapping[str, set[str]] = field(default_factory=dict)
    """The genes that have each other name."""
    symbols: Mapping[str, str] = field(default_factory=dict)


def _largest(names: Iterable[str]) -> int | None:
    """The largest of names that are all whole numbers; None for any others."""
    present = [name for name in names if name.casefold() not in MISSING]
    return max((int(name[:12]) for name in present), default=0) if all(map(str.isdecimal, present)) else None


def _as_whole(names: list[str]) -> list[str]:
    """pandas writes 7157.0 where a column of IDs has a gap."""
    whole = [name.removesuffix(".0") for name in names]
    return names if _largest(whole) is None else whole


def counts_rows(names: Sequence[str]) -> bool:
    """Whether these are row numbers, perhaps sorted or with a few rows taken out."""
    return (largest := _largest(names)) is not None and largest <= 1.2 * len(names)


def name_columns(columns: Sequence[NameColumn]) -> list[NameColumn]:
    """Those that can name genes: no classes, no row numbers, and other numbers only if they are IDs."""
    distinct = [
        (heading, _as_whole(names))
        for at, (heading, names) in enumerate(columns)
        if 3 * len(set(names)) > len(names) or not at or _SYMBOL_HEADER.search(heading)
    ]
    worded = any(_largest(names) is None for _, names in distinct)
    found = []
    for at, (heading, names) in enumerate(distinct):
        largest = _largest(names)
        # What is left of row numbers after a filter is smaller than the IDs of probes.
        if largest is None or (
            not counts_rows(names)
            and (not worded or GENE_HEADER.search(heading) or (not at and largest > 1e5))
        ):
            found.append((heading, names))
    return found or distinct[:1]


def best_names(columns: Sequence[NameColumn], listed: Collection[str]) -> NameColumn:
    """The column that fits the gene lists best; among equals, one headed as symbols, or else the first."""
    keys = loose_keys(listed if len(columns) > 1 else ())

    def merit(column: NameColumn) -> tuple[int, bool]:
        return len(keys and keys & loose_keys(column[1])), bool(_SYMBOL_HEADER.search(column[0]))

    return max(columns, key=merit)


def describe_genes(genes: Sequence[str], columns: Sequence[NameColumn], ids: Mapping[str, str]) -> GeneNames:
    """`columns` are the name columns beside `genes`, and `ids` lead to some of the genes."""
    others = defaultdict(set, {name: {gene} for name, gene in ids.items()})
    symbols: dict[str, str] = {}
    for heading, names in sorted(columns, key=lambda column: not _SYMBOL_HEADER.search(column[0])):
        pairs = [pair for pair in zip(genes, names, strict=True) if pair[1].casefold() not in MISSING]
        for gene, name in pairs:
            # Array annotation lists each gene that a probe may measure.
            for part in name.split(" /// "):
                others[part].add(gene)
        if (_SYMBOL_HEADER.search(heading) or _MAY_HOLD_SYMBOLS.fullmatch(heading)) and _are_symbols(names):
            symbols = dict(pairs) | symbols
    return GeneNames(dict(others), symbols)


def _are_symbols(names: list[str]) -> bool:
    others = sum(" " in name or name.isdecimal() or bool(_ID.fullmatch(name)) for name in names)
    return 2 * others <= len(names)


def gene_share(names: Sequence[str]) -> float:
    """The share of names that are surely genes: symbols that humans have too, or IDs of genes and probes."""
    some = [name for name in names[:: len(names) // 1000 + 1] if name]
    known = [n for n in some if _ID.fullmatch(n) or (symbol_and_id(n)[0] or n).upper() in current_symbols()]
    return len(known) / max(len(some), 1)


def gene_labels(genes: Sequence[str], among: Sequence[str], names: GeneNames) -> dict[str, str]:
    """A symbol for each of `genes` that has an ID for its name. `among` are all the table's genes."""
    found = {gene: names.symbols.get(gene) or symbol_and_id(gene)[0] for gene in genes}
    if bare := [gene for gene in genes if not found[gene] and symbol_and_id(gene)[1]]:
        # Whether numbers are Entrez IDs shows in the whole table.
        known = human_symbols(filter(str.isdecimal, among)) | human_symbols(
            g for g in bare if not g.isdecimal()
        )
        found |= {gene: known.get(gene, "") for gene in bare}
    shown = Counter(symbol or gene for gene, symbol in found.items())
    # Two genes must never look like one in a figure.
    return {
        gene: symbol if shown[symbol] == 1 else f"{symbol} ({gene})"
        for gene, symbol in found.items()
        if symbol not in ("", gene) and (shown[symbol] == 1 or not symbol_and_id(gene)[0])
    }


def find_genes(wanted: Iterable[str], available: Iterable[str], names: GeneNames) -> dict[str, set[str]]:
    """The genes among `available` that each name means: by any of the table's names, or as a human gene."""
    left, genes = set(wanted), set(available)
    if left <= genes:
        return {name: {name} for name in left}
    owners: dict[str, set[str]] = defaultdict(set)
    ids = set()
    for name, those in [*names.others.items(), *((gene, {gene}) for gene in genes)]:
        symbol, gene_id = symbol_and_id(name)
        for spelling in {name, symbol, gene_id} - {""} if (present := those & genes) else ():
            owners[spelling] |= present
            ids.add(gene_id)
    owners = owners | {gene: {gene} for gene in genes}

    keys = loose_keys(left)
    pairs = match(left, [name for name in owners if loose_keys([name]) <= keys])
    # In flies, dl and Dl are two genes. Mice and humans only write one symbol in two ways.
    case_matters = len({gene.lower() for gene in genes}) < 0.998 * len(genes)
    for name, ours in list(pairs.items()):
        doubtful = name != ours and name.lower() == ours.lower()
        doubtful = doubtful and (case_matters or not (name.isupper() or ours.isupper()))
        if doubtful and name.upper() not in current_symbols():
            del pairs[name]
    # An ID outranks the symbol beside it, which may have passed to another gene.
    for part in (1, 0):
        parts = {name: symbol_and_id(name)[part] for name in left - pairs.keys()}
        pairs |= {name: found for name, found in parts.items() if found in owners}
    found = {name: owners[ours] for name, ours in pairs.items()}
    # One kind of name at a time, so that a gene does not compete with its own other names.
    numbers = set(filter(str.isdecimal, ids))
    for among in (numbers, ids - numbers - {""}, {name for name in owners if not symbol_and_id(name)[1]}):
        found |= {name: owners[ours] for name, ours in match_genes(left - found.keys(), among).items()}
    return found
