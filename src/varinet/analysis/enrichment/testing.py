"""The over-representation test, its correction, and the folding of near-identical terms."""

from collections.abc import Iterable, Mapping
from itertools import compress, pairwise

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import gammaln

from varinet.analysis.enrichment import ranking
from varinet.analysis.labels import Labels
from varinet.config.enrichment import EnrichmentSettings
from varinet.errors import InputError
from varinet.inputs.gene_sets import GeneSets, load_sets, symbols
from varinet.inputs.names import as_names, find_named
from varinet.inputs.notes import examples
from varinet.model.scan.significance import q_values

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
    sizes = sets.members @ sets.marks(background)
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
    chosen = np.flatnonzero(sets.marks(spelled))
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
    table["p"] = tail(
        table["overlap"].to_numpy(), sizes[rows], len(spelled), len(background), settings.test == "ease"
    )
    return _finish(table, hits[rows], [spelled[gene] for gene in sets.genes[chosen]], settings)


def tail(overlap: np.ndarray, term_size: np.ndarray, drawn: int, background: int, ease: bool) -> np.ndarray:
    """The chance of `overlap` or more. DAVID's EASE score takes one of those genes out of the list."""
    drawn -= ease
    log_factorial = gammaln(np.arange(background + 1) + 1)

    def ways(among: np.ndarray | int, chosen: np.ndarray | int) -> np.ndarray:
        return np.asarray(log_factorial[among] - log_factorial[chosen] - log_factorial[among - chosen])

    p = np.ones(len(overlap))
    for size in np.unique(term_size):  # SciPy's own takes longer to import than all the tests take
        fewest, rows = max(size + drawn - background, 0), term_size == size
        hits = np.arange(min(size, drawn), fewest - 1, -1)
        chances = np.exp(ways(size, hits) + ways(background - size, drawn - hits) - ways(background, drawn))
        tails = chances.cumsum()
        p[rows] = tails[hits[0] - np.maximum(overlap[rows] - ease, fewest)] / tails[-1]
    return p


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
    column = sets.genes.get_indexer(ranked)
    members = sets.members[tested][:, np.maximum(column, 0)].multiply(column >= 0).tocsr().sorted_indices()
    members.eliminate_zeros()
    places = _rows(members)
    which = pd.factorize(np.array([own.tobytes() for own in places], object))[0]
    distinct = [places[row] for row in np.unique(which, return_index=True)[1]]
    p = ranking.p_values(distinct, ranking.enrichment_scores(distinct, len(genes)), len(genes))[which]
    upward = ~np.isnan(p)
    if not upward.any():
        return pd.DataFrame(columns=COLUMNS)
    leading = [ranking.leading_edge(own, len(genes)) for own in compress(places, upward)]
    table = sets.terms[tested][upward].assign(
        overlap=list(map(len, leading)),
        list_size=[int(own[-1]) + 1 for own in leading],
        term_size=sizes[tested][upward],
        background=len(genes),
        tested=tested.sum(),
        p=p[upward],
    )
    starts = np.r_[0, table["overlap"].cumsum()]
    hits = sparse.csr_array(
        (np.ones(starts[-1], np.int32), np.concatenate(leading), starts), (len(table), len(genes))
    )
    return _finish(table, hits, list(genes), settings)


def _rows(matrix: sparse.csr_array) -> list[np.ndarray]:
    """The columns that each row holds."""
    return [matrix.indices[start:stop] for start, stop in pairwise(matrix.indptr.tolist())]


def _finish(
    table: pd.DataFrame, hits: sparse.csr_array, genes: list[str], settings: EnrichmentSettings
) -> pd.DataFrame:
    """`hits` is the table's terms x `genes`. Tested terms that have no row count as p = 1."""
    table = table.reset_index(drop=True)
    table["fold"] = table["overlap"] / table["list_size"] / (table["term_size"] / table["background"])
    everyone = np.pad(table["p"], (0, table["tested"].iloc[0] - len(table)), constant_values=1)
    table["q"] = q_values(everyone)[: len(table)]
    table = table.sort_values(["p", "known", "term"])  # of equal terms, the most specific leads
    hits, names = hits[table.index.to_numpy()], np.array(genes, dtype=object)
    table["genes"] = [", ".join(sorted(names[some])) for some in _rows(hits)]
    table["similar_to"] = _similar(table, hits, settings.similarity)
    return table[COLUMNS].reset_index(drop=True)


def _similar(table: pd.DataFrame, hits: sparse.csr_array, least: float) -> np.ndarray:
    """Going down the table, each term claims the later ones of its source that have nearly its hits."""
    leader = np.full(len(table), "", dtype=object)
    count = int((table["p"] < NOMINAL).sum())
    hits, size = hits[:count], table["overlap"].to_numpy()[:count]
    source = pd.factorize(table["source"])[0][:count]
    free, term, genes = np.ones(count, dtype=bool), table["term"].tolist(), _rows(hits)
    for row in range(count):
        if free[row]:
            free[row] = False
            both = hits @ np.bincount(genes[row], minlength=hits.shape[1])
            alike = free & (source == source[row]) & (both / (size + size[row] - both) >= least)
            leader[:count][alike] = term[row]
            free &= ~alike
    return leader
