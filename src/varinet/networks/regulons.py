"""Each regulator's targets with their loadings: from a prior, refined in the cohort, or from fitted edges."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from varinet.inputs.cohort import Cohort
from varinet.inputs.dataset import Dataset
from varinet.model.centring import Centring
from varinet.networks.encoding import covariate_rows
from varinet.networks.reading import EdgeReader

FEWEST_TARGETS, MOST_TARGETS = 5, 2000


class Adjusted:
    """Genes without the covariates, in deviations of what is left. It carries over to new samples."""

    def __init__(self, data: Cohort | Dataset) -> None:
        self._covariates, self.genes = data.covariates, data.expression.columns
        values, z = data.expression.to_numpy().T, covariate_rows(data.covariates, data.covariates)
        self._centring = centring = Centring(np.ones(len(data.samples)), z)
        self._gamma, left = centring.gamma(values), centring.centre(values) / centring.root
        deviation = left.std(axis=1, keepdims=True)
        self._deviation = np.where(
            deviation > 1e-6 * (values.std(axis=1, keepdims=True) + 1e-6), deviation, np.inf
        )
        self.rows = (left / self._deviation).astype(np.float32)
        """Genes x samples."""
        self.spare, self.leverage = len(data.samples) - len(centring.basis), centring.leverage

    def of_new(self, expression: pd.DataFrame, covariates: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """The same rows for new samples, where a gap is 0, and the samples' leverages."""
        design = np.vstack([np.ones(len(expression)), covariate_rows(self._covariates, covariates)])
        left = expression.reindex(columns=self.genes).to_numpy(float).T - self._gamma @ design
        fitted = self._centring.design
        leverage = (design * (np.linalg.pinv(fitted @ fitted.T, 1e-10, True) @ design)).sum(axis=0)
        return np.nan_to_num(left / self._deviation).astype(np.float32), leverage


@dataclass(frozen=True)
class Regulons:
    names: pd.Index
    loadings: sparse.csr_array
    """Regulators x genes, signed."""

    @classmethod
    def of(cls, edges: pd.DataFrame, loadings: np.ndarray, genes: pd.Index) -> "Regulons":
        row, names = pd.factorize(edges["regulator"], sort=True)
        places = (row, genes.get_indexer(edges["target"]))
        matrix = sparse.csr_array((loadings.astype(np.float32), places), (len(names), len(genes)))
        matrix.eliminate_zeros()
        return cls(pd.Index(names, dtype="str", name="regulator"), matrix)

    def leading(self, row: int) -> tuple[np.ndarray, np.ndarray]:
        """A regulator's genes and their loadings, largest first."""
        own = slice(*self.loadings.indptr[row : row + 2])
        order = np.argsort(-np.abs(self.loadings.data[own]).round(5), kind="stable")
        return self.loadings.indices[own][order], self.loadings.data[own][order]


def refined_regulons(edges: pd.DataFrame, adjusted: Adjusted) -> Regulons:
    """Of the regulators in a prior's `edges` that have enough targets among these genes."""
    from varinet.model.regulons import refine  # loads the compiled kernels

    edges = edges[edges["target"].isin(adjusted.genes[adjusted.rows.any(axis=1)])]
    edges = edges.sort_values("weight", key=np.abs, ascending=False, kind="stable")
    edges = _with_enough(edges.groupby("regulator").head(MOST_TARGETS), FEWEST_TARGETS)
    rows, weights = adjusted.genes.get_indexer(edges["target"]), edges["weight"].to_numpy()
    groups, loadings = list(edges.groupby("regulator").indices.values()), np.zeros(len(edges))
    if groups:
        found = refine(adjusted.rows, adjusted.spare, [(rows[own], weights[own]) for own in groups])
        loadings[np.concatenate(groups)] = np.concatenate(found)
    return Regulons.of(edges, loadings, adjusted.genes)


def fitted_regulons(reader: EdgeReader, genes: pd.Index) -> Regulons:
    """From a fit's edges, by their pooled strengths. One target would only be that gene's level."""
    names, pooled = reader.outline.regulators, reader.column("pooled")
    places = (reader.regulator, genes.get_indexer(reader.outline.targets).astype(np.int32)[reader.target])
    matrix = sparse.csr_array((pooled.astype(np.float32, copy=False), places), (len(names), len(genes)))
    matrix.eliminate_zeros()
    order = names.argsort()
    kept = order[np.diff(matrix.indptr)[order] >= 2]
    return Regulons(pd.Index(names[kept], dtype="str", name="regulator"), matrix[kept])


def _with_enough(edges: pd.DataFrame, fewest: int) -> pd.DataFrame:
    return edges[edges.groupby("regulator")["target"].transform("size") >= fewest]
