"""`NetworkProfiler` fits the networks and answers questions about them; `load` opens finished ones."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from varinet.config.model import ModelSettings
from varinet.errors import InputError
from varinet.inputs.align import Genes, align_new, cohort_of
from varinet.inputs.cohort import Cohort
from varinet.inputs.dataset import Dataset
from varinet.inputs.prior import GivenPrior, with_prior
from varinet.model.kernels import kernel_weights
from varinet.model.problem import Plan, Problem, Progress, silent
from varinet.networks import inference
from varinet.networks.encoding import position_of, positions, problem_of
from varinet.networks.names import locate, with_symbols
from varinet.networks.reading import EdgeReader, Units
from varinet.store import curves, result
from varinet.store.dataset import read_dataset, read_outline
from varinet.store.files import Manifest
from varinet.store.scan import Scan, Scanned, read_scan

if TYPE_CHECKING:
    from varinet.scanning.run import GivenSets


class NetworkProfiler:
    """A signed, directed network for every sample, as it changes with a modulator.

    Keyword arguments are those of `ModelSettings`, such as `kernel="adaptive"` or `preset="published"`.
    `cores` limits the threads, by default to the cores available. `progress` is a function of (done, total),
    or False for silence; by default a fit that takes a while shows a bar.
    """

    def __init__(
        self,
        preset: str = "default",
        *,
        cores: int | None = None,
        progress: Progress | bool | None = None,
        **settings: Any,
    ) -> None:
        self.settings = ModelSettings.parse({"preset": preset, **settings})
        if cores is not None and cores < 1:
            raise InputError("cores must be at least 1.")
        self.cores, self.progress = cores, progress

    def __getattr__(self, name: str) -> Any:
        is_fitted_part = name == "reader" or (name.strip("_") != name and not name.startswith("__"))
        if is_fitted_part and "reader" not in vars(self):
            raise AttributeError("This NetworkProfiler has no networks yet: call fit first.")
        raise AttributeError(f"'NetworkProfiler' object has no attribute {name!r}")

    def fit(
        self,
        expression: pd.DataFrame,
        modulator: Any = None,
        regulators: Genes = None,
        targets: Genes = None,
        covariates: pd.Series | pd.DataFrame | None = None,
        cleaning: dict[str, Any] | None = None,
        units: pd.Series | bool | None = None,
        sets: "GivenSets" = None,
        prior: GivenPrior = None,
        prior_only: bool = False,
    ) -> Self:
        """`expression` is samples x genes. The other inputs are matched to it by index.

        The modulator is a Series of numbers or classes, a DataFrame of several, what `drug_module` or
        `survival` returns, or None for one pooled network. What was dropped is listed in `data_.notes`.
        `units` names the donor, patient or line that samples share; False declares them independent.
        `sets` are gene sets for `scan_`, as `scan` takes them. `prior` is a table or file of known edges,
        which are favoured as far as the data bear them out; `prior_only` allows no others.
        """
        cohort = cohort_of(expression, modulator, False, regulators, targets, covariates, units, cleaning)
        cohort = with_prior(cohort, prior, prior_only)
        return self._fit(cohort.dataset(next(iter(cohort.modulators))), None, cohort, sets)

    def fit_dataset(self, data: Dataset, plan: Plan | None = None) -> Self:
        """Fit an aligned data set; with a `plan`, without tuning the data set again."""
        return self._fit(data, plan, data, None)

    def _fit(self, data: Dataset, plan: Plan | None, cohort: Cohort | Dataset, sets: "GivenSets") -> Self:
        from varinet import stages  # loads the compiled kernels, which reading a result does not need

        scan = partial(_scan, data, self.settings, cohort, sets)
        fitted = stages.fit_in_memory(data, self.settings, plan, scan, self.cores, self.progress)
        return self._open(EdgeReader(data, *fitted))

    def _open(self, reader: EdgeReader, read_data: Callable[[], Dataset] | None = None) -> Self:
        """`read_data` fetches the expression values, if the reader's outline lacks them."""
        for cached in ("data_", "scan_", "_problem"):  # of an earlier fit
            vars(self).pop(cached, None)
        self._read_data = read_data
        self.reader = reader
        """For varinet's own analyses: the edges by number, with no table of names."""
        outline, plan = reader.outline, reader.tables.plan
        self.settings, self.plan_, self.verdict_ = plan.settings, plan, plan.verdict
        self.samples_, self.regulators_, self.targets_ = outline.samples, outline.regulators, outline.targets
        self.sample_units_ = outline.units
        self.gene_labels_, self.sample_labels_ = outline.gene_labels, outline.sample_labels
        self.modulator_, self.tuning_ = outline.modulator, reader.tables.tuning.set_index("target")
        return self

    def refit(self, samples: Iterable[Any], targets: Iterable[Any] | None = None) -> "NetworkProfiler":
        """The networks from these samples alone, with this fit's tuning and without its tests."""
        data = self.data_.subset(self.samples_[self._samples(samples)])
        if targets is not None:
            data = replace(data, targets=self.targets_[np.unique(self._targets(targets))])
            data = replace(data, expression=data.expression[data.regulators.union(data.targets)])
        settings = self.settings.model_copy(
            update={"subsamples": 0, "test_variation": False, "validate_fit": False}
        )
        model = NetworkProfiler(cores=self.cores, progress=silent, **settings.model_dump())
        return model.fit_dataset(data, replace(self.plan_, settings=settings, verdict={}))

    def save(self, folder: str | Path) -> None:
        """Write a store that `load` opens. The folder must be new, empty, or a store, which is replaced."""
        folder, data = Path(folder), self.data_
        if folder.exists() and (folder.is_file() or any(folder.iterdir())) and not result.is_store(folder):
            raise InputError(f"{folder} exists and is not a saved model. Choose a new or empty folder.")
        rows, points = (
            np.arange((self.reader.column("curve") >= 0).sum()),
            np.arange(len(self.reader.tables.points)),
        )
        blocks = (
            self.reader.curves.read(rows[k : k + curves.ROWS_PER_GROUP], points)
            for k in rows[:: curves.ROWS_PER_GROUP]
        )
        with result.replacing(folder) as new:
            curves.write_curves(blocks, len(points), new)
            result.write_tables(self.reader.tables, data, new)

    @cached_property
    def data_(self) -> Dataset:
        """The aligned and cleaned input."""
        return self._read_data() if self._read_data else self.reader.outline

    @cached_property
    def scan_(self) -> Scan:
        """What changes with the modulator. A result that was stored without its scan is scanned now."""
        stored = self.reader.tables.scan
        if stored is None:
            return _scan(self.data_, self.settings, self.data_, None).scan
        return read_scan(stored) if isinstance(stored, Path) else stored

    @property
    def units(self) -> Units:
        """What edges are ranked by, and effects measured in."""
        return self.settings.rank_by

    @property
    def position_(self) -> pd.Series:
        """Each sample's place along the modulator, from 0 to 1."""
        return pd.Series(self.reader.space.order, self.samples_, name="position")

    def edges(self, regulator: Any = None, target: Any = None, *, q: float | None = None) -> pd.DataFrame:
        """Every edge that is selected somewhere or found to vary, as in `edges.tsv`, by rising `p_varies`.

        Naming a regulator or a target gives its edges alone, and `q` those with `q_varies` below it. Either
        is much quicker in a large run.
        """
        reader = self.reader
        keep = np.ones(len(reader.target), bool) if q is None else reader.column("q_varies") < q
        if regulator is not None:
            keep &= reader.regulator == self._regulators([regulator])[0]
        if target is not None:
            keep &= reader.target == self._targets([target])[0]
        return reader.table(reader.in_order(np.flatnonzero(keep)))

    def ranking(self, top: int = 100_000) -> pd.DataFrame:
        """The pairs that are likeliest to be edges at all, by falling `score`, selected by the fit or not."""
        if top < 1:
            raise InputError("top must be at least 1.")
        return with_symbols(inference.ranking(self.reader, self._problem, top), self.gene_labels_)

    def network(self, sample: Any = None, *, at: Any = None) -> pd.DataFrame:
        """The non-zero edges of a sample, or at a value, class or tuple of values; strongest first."""
        if (sample is None) == (at is None) and not (at is None and self.reader.space.is_flat):
            raise InputError("Give either a sample, or at= a value of the modulator.")
        if at is None:
            where = self._positions(self.samples_[:1] if sample is None else [sample])
        else:
            where = position_of(at, self.modulator_.values)
        return self.reader.network(where, self.units)

    def curves(
        self, edges: pd.DataFrame, samples: Iterable[Any] | None = None, units: Units = "strength"
    ) -> np.ndarray:
        """Edges x samples, for a table with `regulator` and `target`. An unselected pair is zero."""
        return self.reader.values(*self._pairs(edges), self._positions(samples), units)

    def shards(
        self, units: Units = "strength", size: int | None = None
    ) -> Iterator[tuple[pd.DataFrame, np.ndarray]]:
        """All selected edges with their values in each sample, in whole targets of about `size` edges."""
        reader = self.reader
        return (
            (reader.names(rows), reader.in_samples(rows, units))
            for rows in reader.batches(reader.selected, size)
        )

    def kernel_weights(self, sample: Any, bandwidth: float | None = None) -> pd.Series:
        """The weight of every sample in one sample's fit, by default at the median bandwidth in use."""
        used = [b for b in self.tuning_.bandwidth if np.isfinite(b)] or self.plan_.bandwidths or [np.inf]
        bandwidth = bandwidth or sorted(used)[len(used) // 2]
        weights = kernel_weights(
            self.reader.space, self._positions([sample]), bandwidth, self.settings.kernel
        )
        return pd.Series(weights[0], self.samples_, name="weight")

    def effect_values(self, units: Units | None = None) -> pd.DataFrame:
        """Samples x regulators: what multiplies an edge to give its regulatory effect."""
        expression = self.data_.expression[self.regulators_]
        return expression if (units or self.units) == "weight" else self.reader.standardised(expression)

    def effects(self, target: Any) -> pd.DataFrame:
        """Samples x regulators: each edge into `target`, times its regulator's expression."""
        name = self.targets_[self._targets([target])[0]]
        edges = pd.DataFrame({"regulator": self.regulators_, "target": name})
        return pd.DataFrame(self.edge_effects(edges), self.samples_, self.regulators_)

    def edge_effects(
        self, edges: pd.DataFrame, expression: pd.DataFrame | None = None, modulator: Any = None
    ) -> np.ndarray:
        """Samples x edges, for the fitted samples or for new ones."""
        if expression is None:
            expression, where = self.data_.expression, self._positions(None)
        else:
            expression, values, _ = align_new(self.data_, expression, modulator)
            where = positions(values)
        regulators, targets = self._pairs(edges)
        used, column = np.unique(regulators, return_inverse=True)
        expression = expression[self.regulators_[used]]
        x = (expression if self.units == "weight" else self.reader.standardised(expression)).to_numpy()
        curves = self.reader.values(regulators, targets, where, self.units)
        return curves.T * x[:, column] + 0.0  # no negative zeros

    def effect_changes(self, edges: pd.DataFrame | None = None) -> pd.DataFrame:
        """How much of each regulatory effect's change comes from the regulator's level, and from the edge.

        By default for all of `edges()`. Both parts are in standard deviations of the target.
        """
        changes = inference.effect_changes(
            self.reader, self._problem, *self._pairs(self.edges() if edges is None else edges)
        )
        return with_symbols(changes, self.gene_labels_)

    def predict(
        self,
        expression: pd.DataFrame,
        modulator: Any = None,
        covariates: Any = None,
        targets: Iterable[Any] | None = None,
    ) -> pd.DataFrame:
        """Samples x targets, in the units of the fitted expression. A target's own values are never used."""
        new = align_new(self.data_, expression, modulator, covariates)
        wanted = np.arange(len(self.targets_)) if targets is None else self._targets(targets)
        return inference.predict(self.reader, self._problem, *new, wanted)

    def band(self, regulator: Any, target: Any) -> pd.DataFrame:
        """One edge along the modulator: position, strength, and an unpenalised estimate with its 95% band."""
        return self.bands(pd.DataFrame({"regulator": [regulator], "target": [target]})).iloc[:, 2:]

    def bands(self, edges: pd.DataFrame) -> pd.DataFrame:
        """The same for many edges, in their order."""
        return inference.bands(self.reader, self._problem, *self._pairs(edges))

    def stability(self, edges: pd.DataFrame) -> np.ndarray:
        """The stability of any edges; computed now for those that `edges()` leaves empty."""
        regulators, targets = self._pairs(edges)
        rows, shares = self.reader.find(regulators, targets), np.full(len(edges), np.nan)
        shares[rows >= 0] = self.reader.column("stability")[rows[rows >= 0]]
        empty = np.isnan(shares)
        if empty.any() and self.settings.subsamples:
            shares[empty] = inference.stability_of(
                self.data_, self.plan_, self.tuning_, regulators[empty], targets[empty]
            )
        return shares.round(6)

    @cached_property
    def _problem(self) -> Problem:
        return problem_of(self.data_, self.settings)

    def _samples(self, names: Iterable[Any]) -> np.ndarray:
        return locate(names, self.samples_, "sample", self.sample_labels_)

    def _regulators(self, names: Iterable[Any]) -> np.ndarray:
        return locate(names, self.regulators_, "regulator", self.gene_labels_)

    def _targets(self, names: Iterable[Any]) -> np.ndarray:
        return locate(names, self.targets_, "target", self.gene_labels_)

    def _pairs(self, edges: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        return self._regulators(edges.regulator), self._targets(edges.target)

    def _positions(self, samples: Iterable[Any] | None) -> np.ndarray:
        return self.reader.space.positions[slice(None) if samples is None else self._samples(samples)]


def _scan(data: Dataset, settings: ModelSettings, cohort: Cohort | Dataset, sets: "GivenSets") -> Scanned:
    from varinet.scanning.gene_sets import choose_sets
    from varinet.scanning.run import given_sets, scan_dataset, unscanned

    if not settings.test_variation:
        return Scanned(
            unscanned(data.modulator.name, len(data.samples), "The tests were switched off."), None
        )
    return scan_dataset(data, choose_sets(cohort, *given_sets(sets)))


def load(folder: str | Path, modulator: str | None = None) -> NetworkProfiler:
    """Open a run's folder or a saved model. Name the `modulator` if the run has several."""
    store = result.find_store(Path(folder), modulator).absolute()
    manifest = Manifest(store / result.MANIFEST)
    reader = EdgeReader(read_outline(store), result.read_tables(manifest), curves.StoredCurves(manifest))
    return NetworkProfiler()._open(reader, partial(read_dataset, store))
