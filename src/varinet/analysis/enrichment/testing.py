"""The over-representation test, its correction, and the folding of near-identical terms."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import sparse

from varinet.config.enrichment import EnrichmentSettings
from varinet.errors import InputError
from varinet.inputs.gene_sets import GeneSets, load_sets, symbols
from varinet.inputs.names import as_names, match
from varinet.inputs.notes import examples

COUNTS = ["overlap", "list_size", "term_size", "background", "tested"]
COLUMNS = ["source", "term", "name", *COUNTS, "fold", "p", "q", "similar_to", "genes"]
NOMINAL = 0.05  # only terms under this p are drawn, and so only they are folded


def enrich(
    genes: Iterable[str], background: Iterable[str], settings: EnrichmentSettings | None = None
) -> pd.DataFrame:
    """A row for each tested term that holds any of `genes`, smallest p first. It may have no rows.

    `background` is every gene that could have been in the list, which is to say the modelled genes. `p` is
    the chance of `overlap` or more of the term's `term_size` genes in `list_size` draws from `background`.
    `q` corrects over all `tested` terms, also those with no overlap. `similar_to` names a better term with
    nearly the same hits.
    """
    settings = settings or EnrichmentSettings()
    if isinstance(genes, str) or isinstance(background, str):
        raise InputError("Give the genes and the background as lists of names, not as one piece of text.")
    chosen, modelled = set(as_names(genes)) - {""}, set(as_names(background)) - {""}
    symbol = symbols(modelled)
    spelling = match(chosen, modelled)
    if strangers := chosen - spelling.keys():
        raise InputError(f"These genes are not in the background: {examples(sorted(strangers))}.")
    return _test(load_sets(settings, symbol), sorted(spelling.values()), modelled, symbol, settings)


def enrich_lists(lists: pd.DataFrame, settings: EnrichmentSettings | None = None) -> pd.DataFrame:
    """`enrich` for every list of a `gene_lists` table, with the list's name in the first column.

    Where regulators and targets are different genes, each is tested against its own kind. Half of any edge
    list is regulators, so a joint test would find transcription factors whatever the network is.
    """
    settings = settings or EnrichmentSettings()
    roles = {f": {role}s": rows for role, rows in lists.groupby("role")}
    if settings.background == "genome" or (lists["gene"].value_counts() == 2).all():
        roles = {"": lists}
    symbol = symbols(lists["gene"])
    sets = load_sets(settings, symbol)
    parts = [pd.DataFrame(columns=COLUMNS).assign(list="")]
    for name in lists.columns.drop(["gene", "role"]):
        for role, rows in roles.items():
            found = _test(sets, rows["gene"][rows[name].astype(bool)], rows["gene"], symbol, settings)
            if len(found):
                parts.append(found.assign(list=name + role))
    table = pd.concat(parts[1:] or parts)[["list", *COLUMNS]]
    return table.sort_values(["q", "p"], kind="stable", ignore_index=True)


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
    sizes = sets.members @ sets.genes.isin(background).astype(np.int32)
    tested = (sizes >= settings.min_size) & (sizes <= (settings.max_size or np.inf))
    chosen = np.flatnonzero(sets.genes.isin(spelled))
    hits = sets.members[:, chosen]
    rows = np.flatnonzero(tested & (hits.sum(axis=1) > 0))
    if not len(rows):
        return pd.DataFrame(columns=COLUMNS)

    from scipy.stats import false_discovery_control

    table = sets.terms.iloc[rows].assign(
        overlap=hits[rows].sum(axis=1),
        list_size=len(spelled),
        term_size=sizes[rows],
        background=len(background),
        tested=tested.sum(),
    )
    table["fold"] = table["overlap"] / len(spelled) / (table["term_size"] / len(background))
    table["p"] = _tails(table, len(spelled), len(background), settings.test)
    # gseapy's own correction leaves out the terms with no overlap, which makes it too lenient.
    everyone = np.pad(table["p"], (0, tested.sum() - len(table)), constant_values=1)
    table["q"] = false_discovery_control(everyone)[: len(table)]
    table = table.sort_values(["p", "known", "term"])  # of equal terms, the most specific leads
    hits = hits[table.index.to_numpy()]
    names = np.array([spelled[gene] for gene in sets.genes[chosen]], dtype=object)
    table["genes"] = [", ".join(sorted(names[some])) for some in np.split(hits.indices, hits.indptr[1:-1])]
    table["similar_to"] = _similar(table, hits, settings.similarity)
    return table[COLUMNS].reset_index(drop=True)


def _tails(table: pd.DataFrame, drawn: int, background: int, test: str) -> np.ndarray:
    """The p-values. They depend only on a term's two counts, so each distinct pair is computed once."""
    pairs, which = np.unique(table[["overlap", "term_size"]].to_numpy(), axis=0, return_inverse=True)
    if test == "ease":  # gseapy has no such score
        from scipy.stats import hypergeom

        return np.asarray(hypergeom.sf(pairs[:, 0] - 2, background, pairs[:, 1], drawn))[which]

    import gseapy

    # Stand-in names: gseapy rewrites names by their case and reads numbers as Entrez IDs. Only a dict of
    # sets keeps it from calling the Enrichr server.
    genes = [f"G{number}" for number in range(background)]
    sets = {str(row): genes[drawn - hits : drawn - hits + size] for row, (hits, size) in enumerate(pairs)}
    found = gseapy.enrich(genes[:drawn], sets, background=genes, outdir=None, no_plot=True).results
    return np.asarray(found.set_index("Term")["P-value"][list(sets)].clip(0, 1))[which]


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
