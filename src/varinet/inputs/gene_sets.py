"""Gene sets, cut down to one background."""

import gzip
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from varinet.config.enrichment import EnrichmentSettings
from varinet.errors import InputError
from varinet.inputs.files import reading
from varinet.inputs.names import as_name, as_names
from varinet.inputs.official.genes import current_symbol, human_symbols
from varinet.reference import gene_table, go_table


def read_gmt(path: str | Path) -> pd.DataFrame:
    """The term, name and genes of each line of a GMT file: a name, a description and genes, between tabs."""
    path = Path(path)
    sets: dict[str, list[str]] = {}
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with reading(path), opener(path, "rt", encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            term, *rest = (as_name(cell.strip().strip('"')) for cell in line.split("\t"))
            if not term or not rest:
                raise InputError(
                    f"{path}: line {number} is not a GMT line, which has a set's name, a description and "
                    "its genes, with tabs between them."
                )
            if term in sets:
                raise InputError(f"{path}: line {number} names the set '{term}' a second time.")
            sets[term] = [gene for gene in rest[1:] if gene]
    if not any(sets.values()):
        raise InputError(f"{path}: holds no genes. They start in the third column, after the description.")
    return pd.DataFrame({"term": list(sets), "name": list(sets), "genes": list(sets.values())})


def symbols(genes: Iterable[str], labels: Mapping[str, str] | None = None) -> dict[str, str]:
    """What each gene is compared by: its current human symbol or, failing that, its name; in capitals.

    A gene's name is its entry in `labels`, if it has one. Two genes never become one: of those that would,
    the one that is spelt so keeps the symbol, and the others their own IDs.
    """
    names = {gene: (labels or {}).get(gene, gene).removesuffix(f" ({gene})") for gene in sorted(set(genes))}
    human = human_symbols(names.values())
    wanted = {gene: human.get(name, name).upper() for gene, name in names.items()}
    symbol, taken = {}, set()
    for gene in sorted(names, key=lambda gene: (gene != wanted[gene], names[gene].upper() != wanted[gene])):
        symbol[gene] = gene.upper() if wanted[gene] in taken else wanted[gene]
        taken.add(symbol[gene])
    return symbol


@dataclass(frozen=True)
class GeneSets:
    terms: pd.DataFrame
    """Source, term, name, and `known`: the set's size before any background."""
    genes: pd.Index
    """As `symbols` gives them."""
    members: sparse.csr_array
    """Terms x genes."""

    def marks(self, genes: Iterable[str]) -> np.ndarray:
        """For each of the sets' genes, 1 if it is among these and otherwise 0."""
        columns = self.genes.get_indexer(list(genes))
        return np.bincount(columns[columns >= 0], minlength=len(self.genes)).astype(np.int32)

    def genome(self) -> pd.Index:
        """Every protein-coding human gene, and any other that a set holds."""
        table = gene_table()
        return self.genes.union(table["symbol"][table["type"] == "protein-coding"].str.upper().unique())


def load_sets(
    settings: EnrichmentSettings, modelled: dict[str, str], own: Mapping[str, Iterable[str]] | None = None
) -> GeneSets:
    """The GO sets and GMT files of the settings, and `own` sets by name, whose source is `sets`.

    `modelled` is `symbols` of the modelled genes, which a user's genes follow if spelt alike.
    """
    if not settings.gmt and not own:
        return _only_go(settings.ontologies, settings.annotations)
    given: dict[str, pd.DataFrame] = {}
    if own:
        terms, members = as_names(own), [as_names(list(genes)) for genes in own.values()]
        given["sets"] = pd.DataFrame({"term": terms, "name": terms, "genes": members})
    for path in dict.fromkeys(settings.gmt):
        given[str(path) if path.name in {*given, *settings.ontologies} else path.name] = read_gmt(path)
    parts: dict[str, pa.Table] = {
        source: go_table(source, settings.annotations) for source in settings.ontologies
    }
    for source, sets in given.items():
        names = set(sets["genes"].explode().dropna())
        symbol = {name: current_symbol(name) or name for name in names - modelled.keys()} | modelled
        members = [[symbol[gene] for gene in genes] for genes in sets["genes"]]
        parts[source] = pa.table({"term": list(sets["term"]), "name": list(sets["name"]), "genes": members})
    return _join(parts)


@lru_cache(maxsize=2)
def _only_go(ontologies: tuple[str, ...], annotations: str) -> GeneSets:
    return _join({source: go_table(source, annotations) for source in ontologies})


def _join(parts: dict[str, pa.Table]) -> GeneSets:
    terms = pd.concat(
        [part.select(["term", "name"]).to_pandas().assign(source=source) for source, part in parts.items()],
        ignore_index=True,
    )
    lists = [part["genes"].combine_chunks() for part in parts.values()]
    spelt = pa.chunked_array([one.flatten().dictionary_encode() for one in lists]).combine_chunks()
    codes = spelt.indices.to_numpy()
    used = np.flatnonzero(np.bincount(codes))
    column = np.zeros(len(spelt.dictionary), np.int32)
    column[used], genes = pd.factorize(pd.Index(spelt.dictionary.take(used), dtype=str).str.upper())
    starts = np.concatenate([[0], *(one.value_lengths() for one in lists)]).cumsum(dtype=np.int32)
    members = sparse.csr_array(
        (np.ones(len(codes), np.int32), column[codes], starts), (len(terms), len(genes))
    )
    members.sum_duplicates()
    members.data[:] = 1  # a gene listed twice counts once
    return GeneSets(terms[["source", "term", "name"]].assign(known=members.sum(axis=1)), genes, members)
