"""The over-representation test, its correction, and the folding of near-identical terms."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from varinet.analysis.labels import Labels
from varinet.config.enrichment import EnrichmentSettings
from varinet.errors import InputError
from varinet.inputs.gene_sets import GeneSets, load_sets, symbols
from varinet.inputs.names import as_names, find_named
from varinet.inputs.notes import examples

COUNTS = ["overlap", "list_size", "term_size", "background", "tested"]
COLUMNS = ["source", "term", "name", *COUNTS, "fold", "p", "q", "similar_to", "genes"]
NOMINAL = 0.05  # only terms under this p are drawn, and so only they are folded
LONG_RANKING = 500  # genes; among fewer, the strongest edges already hold the top of the ranking


def enrich(
    genes: Iterable[str],
    background: Iterable[str],
    settings: EnrichmentSettings | None = None,
    labels: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """A row for each tested term that holds any of `genes`, smallest p first. It may have no rows.

    `background` is every gene that could have been in the list, which is to say the modelled genes. `p` is
    the chance of `overlap` or more of the term's `term_size` genes in `list_size` draws from `background`.
    `q` corrects over all `tested` terms, also those with no overlap. `similar_to` names a better term with
    nearly the same hits. `labels`, such as a model's `gene_labels_`, gives the symbols of IDs.
    """
    settings = settings or EnrichmentSettings()
    if isinstance(genes, str) or isinstance(background, str):
        raise InputError("Give the genes and the background as lists of names, not as one piece of text.")
    chosen, modelled = set(as_names(genes)) - {""}, set(as_names(background)) - {""}
    symbol = symbols(modelled, labels)
    spelling = find_named(chosen, modelled, labels or {})
    if strangers := chosen - spelling.keys():
        raise InputError(f"These genes are not in the background: {examples(sorted(strangers))}.")
    table = _test(load_sets(settings, symbol), sorted(spelling.values()), modelled, symbol, settings)
    return Labels(dict(labels or {})).beside(table)


def enrich_lists(lists: pd.DataFrame, settings: EnrichmentSettings | None = None) -> pd.DataFrame:
    """`enrich` for every list of a `gene_lists` table, with the list's name in the first column.

    Where regulators and targets are different genes, each is tested against its own kind. Half of any edge
    list is regulators, so a joint test would find transcription factors whatever the network is.
    A column of numbers is a ranking, tested only if it is long.
    """
    settings = settings or EnrichmentSettings()
    roles = {f": {role}s": rows for role, rows in lists.groupby("role")}
    if settings.background == "genome" or (lists["gene"].value_counts() == 2).all():
        roles = {"": lists}
    labels = Labels.in_table(lists)
    symbol = symbols(lists["gene"], labels.genes)
    sets = load_sets(settings, symbol)
    parts = [pd.DataFrame(columns=COLUMNS).assign(list="")]
    for name, column in lists.drop(columns=["gene", "symbol", "role"], errors="ignore").items():
        for role, rows in roles.items():
            if column.dtype.kind == "b":
                found = _test(sets, rows["gene"][rows[name]], rows["gene"], symbol, settings)
            else:
                found = _test_ranking(sets, rows.groupby("gene")[name].first().dropna(), symbol, settings)
            if len(found):
                parts.append(found.assign(list=f"{name}{role}"))
    table = pd.concat(parts[1:] or parts)[["list", *COLUMNS]]
    return labels.beside(table.sort_values(["q", "p"], kind="stable", ignore_index=True))


def _testable(
    sets: GeneSets, background: set[str], settings: EnrichmentSettings
) -> tuple[np.ndarray, np.ndarray]:
    """Each set's size in the background, and whether it is tested."""
    sizes = sets.members @ sets.genes.isin(background).astype(np.int32)
    return sizes, (sizes >= settings.min_size) & (sizes <= (settings.max_size or np.inf))


def _test(
    sets: GeneSets,
    genes: Iterable[str],
    modelled: Iterable[str],
    symbol: dict[str, str],
    settings: EnrichmentSettings,
) -> pd.DataFrame:
    if settings.background == "genome":
        background = set(sets.genome())
    else:
        background = {symbol[gene] for gene in modelled}
    spelled = {symbol[gene]: gene for gene in genes if symbol[gene] in background}
    sizes, tested = _testable(sets, background, settings)
    chosen = np.flatnonzero(sets.genes.isin(spelled))
    hits = sets.members[:, chosen]
    rows = np.flatnonzero(tested & (hits.sum(axis=1) > 0))
    if not len(rows):
        return pd.DataFrame(columns=COLUMNS)
    table = sets.terms.iloc[rows].assign(
        overlap=hits[rows].sum(axis=1),
        list_size=len(spelled),
        term_size=sizes[rows],
        background=len(background),
        tested=tested.sum(),
    )
    pairs, which = np.unique(table[["overlap", "term_size"]].to_numpy(), axis=0, return_inverse=True)
    table["p"] = tail(pairs[:, 0], pairs[:, 1], len(spelled), len(background), settings.test == "ease")[which]
    return _finish(table, hits[rows], [spelled[gene] for gene in sets.genes[chosen]], settings)


def tail(overlap: np.ndarray, term_size: np.ndarray, drawn: int, background: int, ease: bool) -> np.ndarray:
    """The chance of `overlap` or more. DAVID's EASE score takes one of those genes out of the list."""
    from scipy.stats import hypergeom

    return np.asarray(hypergeom.sf(overlap - 1 - ease, background, term_size, drawn - ease))


def _test_ranking(
    sets: GeneSets, scores: pd.Series, symbol: dict[str, str], settings: EnrichmentSettings
) -> pd.DataFrame:
    """GSEA of a long ranking, which needs no cut. A term's list is the ranking down to its own peak."""
    genes = scores.sort_values(ascending=False, kind="stable").index
    ranked = [symbol[gene] for gene in genes]
    sizes, tested = _testable(sets, set(ranked), settings)
    tested &= sizes < len(genes)
    if len(genes) < LONG_RANKING or not tested.any():
        return pd.DataFrame(columns=COLUMNS)
    import gseapy  # takes seconds, which only a run of this size can spare

    column = sets.genes.get_indexer(ranked)
    members = sets.members[tested][:, np.maximum(column, 0)].toarray().astype(bool) & (column >= 0)
    distinct, which = np.unique(members, axis=0, return_inverse=True)
    # Stand-in names: gseapy rewrites names by their case. Only a dict of sets keeps it off the network.
    names = np.array([f"G{place}" for place in range(len(genes))])
    found = gseapy.prerank(
        pd.Series(np.arange(len(genes), 0, -1, dtype=float), names),
        {str(row): names[member].tolist() for row, member in enumerate(distinct)},
        method="multilevel",
        weight=0,
        min_size=1,
        max_size=len(genes),
        threads=1,
        seed=0,
        no_plot=True,
    ).results
    p, upward = np.array(
        [(found[str(row)]["pval"], found[str(row)]["es"] > 0) for row in range(len(distinct))]
    )[which].T
    members, size = members[upward > 0], sizes[tested][upward > 0]
    if not len(members):
        return pd.DataFrame(columns=COLUMNS)
    places = np.arange(1, len(genes) + 1)
    peak = (members.cumsum(axis=1, dtype=np.float32) / size[:, None] - places / len(genes)).argmax(axis=1) + 1
    hits = members & (places <= peak[:, None])
    table = sets.terms[tested][upward > 0].assign(
        overlap=hits.sum(axis=1),
        list_size=peak,
        term_size=size,
        background=len(genes),
        tested=tested.sum(),
        p=p[upward > 0],
    )
    return _finish(table, sparse.csr_array(hits.astype(np.int32)), list(genes), settings)


def _finish(
    table: pd.DataFrame, hits: sparse.csr_array, genes: list[str], settings: EnrichmentSettings
) -> pd.DataFrame:
    """`hits` is the table's terms x `genes`. Tested terms that have no row count as p = 1."""
    from scipy.stats import false_discovery_control

    table = table.reset_index(drop=True)
    table["fold"] = table["overlap"] / table["list_size"] / (table["term_size"] / table["background"])
    everyone = np.pad(table["p"], (0, table["tested"].iloc[0] - len(table)), constant_values=1)
    table["q"] = false_discovery_control(everyone)[: len(table)]
    table = table.sort_values(["p", "known", "term"])  # of equal terms, the most specific leads
    hits, names = hits[table.index.to_numpy()], np.array(genes, dtype=object)
    table["genes"] = [", ".join(sorted(names[some])) for some in np.split(hits.indices, hits.indptr[1:-1])]
    table["similar_to"] = _similar(table, hits, settings.similarity)
    return table[COLUMNS].reset_index(drop=True)


def _similar(table: pd.DataFrame, hits: sparse.csr_array, least: float) -> np.ndarray:
    """Going down the table, each term claims the later ones of its source that have nearly its hits."""
    leader = np.full(len(table), "", dtype=object)
    count = int((table["p"] < NOMINAL).sum())
    hits, size, source = hits[:count], table["overlap"].to_numpy()[:count], table["source"].to_numpy()[:count]
    free = np.ones(count, dtype=bool)
    for row in range(count):
        if free[row]:
            free[row] = False
            both = hits @ hits[[row]].toarray()[0]
            alike = free & (source == source[row]) & (both / (size + size[row] - both) >= least)
            leader[:count][alike] = table["term"].iloc[row]
            free &= ~alike
    return leader
