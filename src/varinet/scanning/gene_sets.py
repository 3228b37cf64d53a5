"""The sets that a scan tests. No modulator has a say in them, so every modulator gets the same."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from varinet.config.enrichment import EnrichmentSettings
from varinet.inputs.cohort import Cohort
from varinet.inputs.dataset import Dataset
from varinet.inputs.gene_sets import load_sets, symbols
from varinet.model.problem import Problem, Trend
from varinet.model.scan.genes import Genes
from varinet.model.scan.sets import Sets, programmes
from varinet.model.space import Space
from varinet.networks.encoding import covariate_rows, standardise
from varinet.networks.regulons import Adjusted, refined_regulons
from varinet.scanning.scanner import LIST

FEWEST_GENES = 5
LARGEST_TERM = 300  # of the Gene Ontology; broader ones say little
CARRIES = 0.1  # of a regulon's largest loading
ALIKE = 0.5  # the Jaccard index above which two sets are one
PROGRAMME, REGULON = "programme", "regulon"


@dataclass(frozen=True)
class ChosenSets:
    table: pd.DataFrame
    """set, name, source, alike, and `family`: those of one family share a part of the error rate."""
    genes: pd.Index
    members: sparse.csr_array
    """Sets x genes."""
    samples: pd.Index
    coherence: np.ndarray
    """Sets x samples: the terms of coherence with no modulator's trend taken out, for a quick score."""

    def rows(self, places: np.ndarray) -> list[np.ndarray]:
        """Each set's members, given each gene's place or −1."""
        return _rows(self.members, places)


def _rows(members: sparse.csr_array, places: np.ndarray) -> list[np.ndarray]:
    listed = places[members.indices]
    kept, ends = listed[listed >= 0], np.r_[0, (listed >= 0).cumsum()][members.indptr]
    return [kept[start:stop] for start, stop in pairwise(ends.tolist())]


def choose_sets(
    cohort: Cohort | Dataset,
    settings: EnrichmentSettings | None = None,
    own: Mapping[str, Iterable[str]] | None = None,
    *,
    coherence: bool = True,
) -> ChosenSets:
    """The user's sets and GO terms without near-copies, the cohort's programmes, and a prior's regulons."""
    settings, genes = settings or EnrichmentSettings(), cohort.expression.columns
    symbol = symbols(genes, cohort.gene_labels)
    known = load_sets(settings, symbol, own)
    column = known.genes.get_indexer([symbol[gene] for gene in genes])
    members = sparse.csr_array(known.members[:, np.maximum(column, 0)].multiply(column >= 0))
    members.eliminate_zeros()
    table = known.terms.rename(columns={"term": "set"}).assign(size=members.sum(axis=1))
    is_go = table["source"].isin(settings.ontologies)
    table["family"] = np.where(is_go, "GO", "given")
    fits = (table["size"] >= FEWEST_GENES) & ~(is_go & (table["size"] > min(LARGEST_TERM, len(genes) / 2)))
    # Of near-copies the user's own stands, or else the one that these genes cover best.
    order = table.assign(go=is_go, missing=1 - table["size"] / table["known"])[fits]
    order = order.sort_values(["go", "missing", "size", "set"], ascending=[True, True, False, True]).index
    table, members = _distinct(table.loc[order], members[order.to_numpy()])

    z, nowhere = (
        covariate_rows(cohort.covariates, cohort.covariates),
        Space(np.zeros((len(cohort.samples), 1))),
    )
    values = standardise(cohort.expression)[0]
    whole = Genes(Problem(values, values[:0], np.empty(0, int), nowhere, z), Trend(0))
    found, found_members = _programmes(whole, [cohort.gene_labels.get(gene, gene) for gene in genes])
    regulons, targets = _regulons(cohort)
    table = pd.concat([table, found, regulons], ignore_index=True)[list(found)].astype("str")
    table["set"] = table["set"].mask(table["set"].duplicated(), table["set"] + " (" + table["source"] + ")")
    members = sparse.csr_array(sparse.vstack([members, found_members, targets]))
    terms = Sets(whole).coherence_terms(_rows(members, np.arange(len(genes))) if coherence else [])
    return ChosenSets(table, genes, members, cohort.samples, terms)


def _distinct(table: pd.DataFrame, members: sparse.csr_array) -> tuple[pd.DataFrame, sparse.csr_array]:
    """Each set in turn stands for the later ones that are nearly the same."""
    sizes, names = table["size"].to_numpy(), table["set"].to_numpy(object)
    is_open, alike, across = np.ones(len(table), bool), {}, members.T.tocsr()
    for start in range(0, len(table), 256):
        rows = start + np.flatnonzero(is_open[start : start + 256])
        shared = (members[rows] @ across).toarray()
        for row, same in zip(rows, shared > ALIKE * (sizes[rows, None] + sizes - shared), strict=True):
            if is_open[row]:
                is_open[row] = False
                alike[row] = LIST.join(names[same & is_open])
                is_open &= ~same
    return table.iloc[list(alike)].assign(alike=list(alike.values())), members[np.array(list(alike), int)]


def _programmes(whole: Genes, genes: list[str]) -> tuple[pd.DataFrame, sparse.csr_array]:
    found = [own for own in programmes(whole.levels[:-1]) if len(own) >= FEWEST_GENES]
    names = ["/".join(genes[row] for row in own[:3]) for own in found]
    return _family(PROGRAMME, names, [f"{name} {PROGRAMME}" for name in names], found, len(genes))


def _regulons(cohort: Cohort | Dataset) -> tuple[pd.DataFrame, sparse.csr_array]:
    """The targets that carry each refined regulon. They have one sign, so that their level has too."""
    sets, names, found = [], [], []
    if cohort.prior:
        regulons = refined_regulons(cohort.prior.edges, Adjusted(cohort))
        for row, regulator in enumerate(regulons.names):
            genes, loadings = regulons.leading(row)
            sign = np.sign(loadings @ np.abs(loadings)) or 1
            genes, sizes = genes[loadings * sign > 0], np.abs(loadings[loadings * sign > 0])
            if len(genes) >= FEWEST_GENES:
                name = cohort.gene_labels.get(regulator, regulator)
                sets.append(f"{name} {REGULON}")
                names.append(f"targets that {name} {'activates' if sign > 0 else 'represses'}")
                found.append(genes[: max((sizes >= CARRIES * sizes[0]).sum(), FEWEST_GENES)])
    return _family(REGULON, sets, names, found, cohort.expression.shape[1])


def _family(
    source: str, sets: list[str], names: list[str], found: list[np.ndarray], genes: int
) -> tuple[pd.DataFrame, sparse.csr_array]:
    members = sparse.lil_array((len(found), genes), dtype=np.int32)
    for row, own in enumerate(found):
        members[row, own] = 1
    table = pd.DataFrame({"set": sets, "name": names}, dtype="str").assign(
        source=source, alike="", family=source
    )
    return table, members.tocsr()
