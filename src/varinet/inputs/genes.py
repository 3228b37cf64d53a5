"""Which genes are modelled: usable ones, narrowed by a list and by variability."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from varinet.errors import InputError
from varinet.inputs.gene_names import GeneNames, find_genes
from varinet.inputs.notes import Notes, examples
from varinet.inputs.official.genes import symbol_and_id
from varinet.inputs.values import Values

_FEWEST_EXPRESSING = 3
_ABUNDANCE_TOP = 5  # log2(TPM + 1) passes this; log ratios, z-scores and simulations seldom do
_DETECTED = 0.5  # in log2(TPM + 1): about 0.4 TPM


@dataclass(frozen=True)
class GeneChoice:
    """The regulators or the targets, as asked for. No names means every gene."""

    source: str
    names: Sequence[str] | None = None
    most_variable: float | None = None


def judge_genes(values: Values, genes: pd.Index, min_expressed: float) -> pd.DataFrame:
    """For each of `genes`, its `variance`, and the `problem` that keeps it from being modelled or ""."""
    lowest, highest = values.extremes()
    # A gene's own floor stands for "not detected", so centring or scaling a table changes nothing.
    floor = lowest + 1e-6 * (highest - lowest)
    # Judged among all genes, so that a gene's fate does not depend on the list that it is in.
    if lowest.min() == 0 and np.quantile(highest, 0.9) > _ABUNDANCE_TOP:
        floor = np.maximum(floor, _DETECTED)
    at = values.genes.get_indexer(genes)
    constant = (highest - lowest <= 1e-12 * np.maximum(np.abs(lowest), np.abs(highest)))[at]
    expressing, variance = np.zeros(len(at)), np.zeros(len(at))
    left = np.flatnonzero(~constant)
    for chunk in values.chunks(at[left]):
        these, left = np.split(left, [chunk.shape[1]])
        expressing[these] = (chunk > floor[at[these]]).sum(axis=0)
        variance[these] = (np.nanvar if np.isnan(chunk).any() else np.var)(chunk, axis=0)
    problem = pd.Series("", index=genes)
    if min_expressed:
        needed = max(_FEWEST_EXPRESSING, int(np.ceil(min_expressed * len(values.samples))))
        problem[expressing < needed] = f"barely expressed: in fewer than {needed} samples"
    problem[constant] = "constant"
    return pd.DataFrame({"problem": problem, "variance": variance})


def listed_genes(
    choice: GeneChoice, available: pd.Index, names: GeneNames, source: str, notes: Notes
) -> pd.Index:
    """The table's genes that the list names, in the table's spelling."""
    if choice.names is None:
        return available
    if not choice.names:
        raise InputError(f"{choice.source}: the list of genes is empty.")
    pairs = find_genes(choice.names, available.tolist(), names)
    if not pairs:
        raise InputError(
            f"{choice.source}: none of these genes is in {source}. The list has {examples(choice.names)}; "
            f"the table has {examples(available)}. Use the same kind of gene name in both."
        )
    for name, genes in pairs.items():
        # A gene's own symbol or ID needs no word; another spelling or an old name does.
        if name not in names.others:
            own = {gene for gene in genes if name in (gene, *symbol_and_id(gene))}
            notes.add("gene", genes - own, "matched", f"listed as {name}")
    found = {name.casefold() for name in pairs}
    absent = (name for name in choice.names if name.casefold() not in found)
    notes.add("gene", absent, "dropped", "listed, but not in the expression table")
    return available[available.isin(set().union(*pairs.values()))]


def most_variable(variance: pd.Series, amount: float | None) -> pd.Index:
    """That many of the genes, or that share of them; ties go to the first in name order."""
    if amount is None:
        return variance.index
    count = int(amount) if amount >= 1 else max(1, round(amount * len(variance)))
    return variance.index[np.sort(np.argsort(-variance.to_numpy(), kind="stable")[:count])]
