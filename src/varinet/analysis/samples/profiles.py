"""Each sample's own scores, against the cohort's samples with the same covariates."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import svds

from varinet.analysis.labels import Labels
from varinet.analysis.samples import association, features
from varinet.analysis.samples.features import Features
from varinet.config.enrichment import EnrichmentSettings
from varinet.errors import InputError
from varinet.inputs.align import align_new
from varinet.inputs.dataset import Modulator
from varinet.inputs.frames import is_anndata
from varinet.inputs.names import as_names
from varinet.inputs.notes import examples
from varinet.networks.names import locate
from varinet.networks.reading import largest_first
from varinet.networks.regulons import Adjusted
from varinet.scanning.gene_sets import choose_sets
from varinet.scanning.run import GivenSets, given_sets

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

RATE = 0.05
NAMED = 5  # targets of each regulator
MOST_ABSENT = 0.1  # of a feature's squared loadings, beyond which a new sample gets no score


class Profiles:
    """Scores for a fit's samples and for new ones: regulators' activities, sets' levels, broken edges.

    No sample's modulator value enters its scores. `sets` are as `scan` takes them.
    """

    def __init__(self, model: NetworkProfiler, sets: GivenSets | EnrichmentSettings = None) -> None:
        self.model, self._data, self._labels = model, model.data_, Labels.of(model)
        self._sets = (sets, None) if isinstance(sets, EnrichmentSettings) else given_sets(sets)
        self._adjusted = Adjusted(self._data)
        self._regulons, self.source = features.regulons_of(model, self._adjusted)
        """Where the regulons come from: `prior` or `network`."""

    def regulons(self) -> pd.DataFrame:
        """regulator, target and `loading`: what each activity is made of, largest first."""
        cells = self._regulons.loadings.tocoo()
        lengths = np.sqrt(np.bincount(cells.row, cells.data**2))
        order = largest_first(cells.data, within=cells.row)
        genes = {
            "regulator": self._regulons.names[cells.row],
            "target": self._adjusted.genes[cells.col[order]],
        }
        columns = genes | {"loading": cells.data[order] / lengths[cells.row]}
        source = pd.array([self.source], "str").repeat(len(order))
        return self._labels.beside(pd.DataFrame(columns | {"source": source}, copy=False))

    def activity(self, expression: pd.DataFrame | None = None, covariates: Any = None) -> pd.DataFrame:
        """Samples x regulators, in standard deviations; of the fitted samples, or of new ones."""
        return self._scores(
            self._regulons.loadings, self._activities, self._regulons.names, expression, covariates
        )[0]

    def activity_changes(self) -> pd.DataFrame:
        """Whether each regulator's activity follows the modulator: z, p, q, shape and leading `genes`."""
        withheld = bool(self.model.verdict_.get("withheld"))
        table = association.along_modulator(self.activity(), self._data, withheld)
        names, genes = self._regulons.names, self._adjusted.genes.to_numpy(object)
        leading = [
            ", ".join(genes[self._regulons.leading(row)[0][:NAMED]])
            for row in names.get_indexer(table["feature"])
        ]
        table = table.rename(columns={"feature": "regulator"}).assign(genes=leading, source=self.source)
        table.insert(0, "modulator", self._data.modulator.name)
        return self._labels.beside(table)

    def features(self) -> pd.DataFrame:
        """The columns of `scores`: feature, kind, name, and an edge's target as `partner`."""
        return self._features.table.copy()

    def scores(self, expression: pd.DataFrame | None = None, covariates: Any = None) -> pd.DataFrame:
        """Samples x features, in standard deviations. An edge's is positive where its target is too high."""
        return self._all_scores(expression, covariates)[0]

    def sample(self, sample: Any, rate: float = RATE) -> pd.DataFrame:
        """One fitted sample's rows of `unusual`."""
        row = locate([sample], self._data.samples, "sample", self._data.sample_labels)
        scores, leverage = self._all_scores(None, None)
        return self._unusual(scores.iloc[row], leverage[row], rate, "p", new=False)

    def unusual(
        self,
        expression: pd.DataFrame | None = None,
        covariates: Any = None,
        rate: float = RATE,
        by: str = "p",
    ) -> pd.DataFrame:
        """Each sample's features whose `p`, or `p_any` if that is `by`, is at most `rate`; largest first.

        `p` is the share of the cohort that lies as far out in this feature, and `p_any` the share that lies
        as far out in any feature of its kind. Both are ranks, so they hold for any distribution.
        """
        if by not in ("p", "p_any"):
            raise InputError(f"by must be 'p' or 'p_any', not {by!r}.")
        return self._unusual(*self._all_scores(expression, covariates), rate, by, expression is not None)

    def map(self, expression: pd.DataFrame | None = None, covariates: Any = None) -> pd.DataFrame:
        """Samples x (x, y): the two leading principal components of the fitted samples' scores."""
        scores = self.scores(expression, covariates)
        places = scores.fillna(0).to_numpy() @ self._axes
        unscored = scores.isna().all(axis=1).to_numpy() & bool(scores.shape[1])
        places[unscored] = np.nan
        return pd.DataFrame(places, scores.index, ["x", "y"])

    def associate(self, outcome: Any, covariates: pd.Series | pd.DataFrame | None = None) -> pd.DataFrame:
        """Each feature against a Series of numbers or classes, or against `survival(time, event)`.

        The fit's covariates and units count, and any further `covariates`.
        """
        table = association.with_outcome(self.scores(), self._data, outcome, covariates)
        return self.features().merge(table, how="right", on="feature")

    def to_anndata(self, adata: Any) -> Any:
        """Adds `varinet_activity`, `varinet_scores` and `X_varinet` to its `obsm`, NaN where not fitted."""
        if not is_anndata(adata):
            raise InputError(f"to_anndata needs an AnnData, not {type(adata).__name__}.")
        rows = pd.Index(as_names(adata.obs_names))
        if not rows.isin(self._data.samples).any():
            raise InputError(
                f"None of its rows, {examples(rows)}, is among the fitted {examples(self._data.samples)}."
            )
        for key, table in (("varinet_activity", self.activity()), ("varinet_scores", self.scores())):
            # In an h5ad file a slash would start a group.
            names = pd.Index([name.replace("/", "|") for name in table.columns], dtype=object)
            adata.obsm[key] = pd.DataFrame(table.reindex(rows).to_numpy(), adata.obs_names, names)
        adata.obsm["X_varinet"] = self.map().reindex(rows).to_numpy()
        return adata

    @cached_property
    def _features(self) -> Features:
        parts = [
            features.regulator_features(self._regulons, self._labels),
            features.set_features(
                choose_sets(replace(self._data, prior=None), *self._sets, coherence=False), self._adjusted
            ),
            features.edge_features(self.model, self._adjusted, self._labels),
        ]
        table = pd.concat([part.table for part in parts], ignore_index=True)
        return Features(table, sparse.csr_array(sparse.vstack([part.loadings for part in parts])))

    @cached_property
    def _activities(self) -> np.ndarray:
        """Regulators x fitted samples, not yet scaled."""
        return self._regulons.loadings @ self._adjusted.rows

    @cached_property
    def _sums(self) -> np.ndarray:
        """The same for all features, of which the regulators come first."""
        others = self._features.loadings[len(self._activities) :]
        return np.vstack([self._activities, others @ self._adjusted.rows])

    def _all_scores(
        self, expression: pd.DataFrame | None, covariates: Any
    ) -> tuple[pd.DataFrame, np.ndarray]:
        table, loadings = self._features
        return self._scores(loadings, self._sums, pd.Index(table["feature"]), expression, covariates)

    def _scores(
        self,
        loadings: sparse.csr_array,
        sums: np.ndarray,
        names: pd.Index,
        expression: pd.DataFrame | None,
        covariates: Any,
    ) -> tuple[pd.DataFrame, np.ndarray]:
        """With each sample's variance: taking covariates out shrinks a fitted one, and widens a new one."""
        deviation = sums.std(axis=1)
        deviation[deviation < 1e-4] = np.inf
        if expression is None:
            variance = np.maximum(1 - self._adjusted.leverage, 0.05)
            scores = (sums.T / deviation).astype(float)
            return pd.DataFrame(scores, self._data.samples, names, copy=False), variance
        nothing = pd.DataFrame(index=self._data.samples)
        pooled = replace(self._data, modulator=Modulator("pooled", "none", nothing, nothing))
        expression, _, adjusted = align_new(pooled, expression, None, covariates)
        if (no_peers := adjusted.isna().any(axis=1).to_numpy()).all():
            raise InputError(
                f"covariates: a sample is compared with its peers, so it needs a value that the fit has seen "
                f"for {examples(adjusted.columns[adjusted.isna().any()])}."
            )
        rows, leverage = self._adjusted.of_new(expression, adjusted)
        gaps, squares = (
            expression.reindex(columns=self._adjusted.genes).isna().to_numpy().T,
            loadings.power(2),
        )
        absent = MOST_ABSENT * squares.sum(axis=1) < (squares @ gaps).T
        scores = np.where(absent | no_peers[:, None], np.nan, (loadings @ rows).T / deviation).astype(float)
        return pd.DataFrame(scores, expression.index, names), 1 + leverage

    @cached_property
    def _peers(self) -> np.ndarray:
        """Features x samples: how far out the fitted samples lie."""
        return _sizes(*self._all_scores(None, None))

    def _unusual(
        self, scores: pd.DataFrame, variance: np.ndarray, rate: float, by: str, new: bool
    ) -> pd.DataFrame:
        sizes, table = _sizes(scores, variance), self._features.table
        # A size is ranked among its feature's, or among each sample's largest of that kind.
        kind, kinds = pd.factorize(table["kind"])
        largest = [self._peers[kind == one].max(axis=0) for one in range(len(kinds))]
        count = self._peers.shape[1]
        among = {"p": (self._peers, np.arange(len(kind))), "p_any": (np.reshape(largest, (-1, count)), kind)}
        among = {name: (np.sort(peers), row) for name, (peers, row) in among.items()}
        shares = (np.arange(count, -1, -1) + new) / (count + new)  # by how many peers lie further in
        fewest, (peers, row) = int((shares > rate).sum()), among[by]
        bar = peers[row, fewest - 1, None] if 0 < fewest <= count else np.inf if fewest else -np.inf
        feature, sample = np.nonzero(sizes > bar)
        size = sizes[feature, sample]
        chances = {
            name: shares[_count_below(peers, row[feature], size)] for name, (peers, row) in among.items()
        }
        found = table.iloc[feature].assign(z=scores.to_numpy()[sample, feature], **chances)
        found.insert(0, "sample", scores.index[sample])
        found = found.iloc[np.lexsort((-size, sample))].reset_index(drop=True)
        return found if new else self._labels.beside(found)

    @cached_property
    def _axes(self) -> np.ndarray:
        scores = self.scores().to_numpy(np.float32)
        count, axes = scores.shape[1], np.zeros((scores.shape[1], 2))
        if count:
            if min(scores.shape) > 50 and scores.any():  # Lanczos iteration is then quicker
                found = svds(scores, 2, v0=np.random.default_rng(0).standard_normal(min(scores.shape)))[2][
                    ::-1
                ].T
            else:
                found = np.linalg.svd(scores, full_matrices=False)[2][:2].T
            axes[:, :count] = found * np.sign(found[np.abs(found).argmax(axis=0), np.arange(found.shape[1])])
        return axes


def _sizes(scores: pd.DataFrame, variance: np.ndarray) -> np.ndarray:
    return np.abs(scores.to_numpy().T) / np.sqrt(variance)


def _count_below(peers: np.ndarray, rows: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """How many of its row of the sorted `peers` lie below each size."""
    counts = np.zeros(len(sizes), int)
    for row, places in pd.Series(rows).groupby(rows).indices.items():
        counts[places] = np.searchsorted(peers[row], sizes[places])
    return counts
