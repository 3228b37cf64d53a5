"""Join the shards of a fit into its tables, with the scan's test of each edge."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from varinet.config.model import CALLED
from varinet.errors import DamagedError
from varinet.inputs.dataset import Dataset
from varinet.model.kernels import typical_size
from varinet.model.prior import edge_scores
from varinet.model.problem import Curves, Fitted, Plan, Recipe, Tuned
from varinet.model.scan.significance import p_of
from varinet.model.shared import SharedEstimator
from varinet.model.terms import fit_terms
from varinet.networks.encoding import gene_scales, known_edges, problem_of, space_of
from varinet.networks.inference import stability_of
from varinet.store.result import Tables
from varinet.store.scan import Scanned


class Gathering:
    """Run through `curves`, then ask for the `tables`."""

    def __init__(self, data: Dataset, plan: Plan, scanned: Scanned) -> None:
        self.data, self.plan, (self.scan, self.scores) = data, plan, scanned
        self.space = space = space_of(data, plan.settings)
        self.points = space.points(plan.grid)
        averages = np.c_[np.full(space.n, 1 / space.n), space.compared]
        self._point_averages = space.interpolation(self.points, space.positions).T @ averages
        self._rows, self._estimator = 0, cache(lambda: SharedEstimator(problem_of(data, plan.settings), plan))
        self._allowed = known_edges(data) if data.prior and data.prior.only else None
        groups = ["", *(self.scores.group if self.scores else ())]
        codes, self._groups = pd.factorize(pd.Index(groups, dtype="str"), sort=True)
        self._group = codes[1:]
        self._edges: list[dict[str, np.ndarray]] = []
        self._tuning: list[tuple[float, ...]] = []

    def curves(self, parts: Iterable[tuple[Tuned, list[Fitted]]]) -> Iterator[np.ndarray]:
        """Each target's varying edges x points."""
        for tuned, fitted in parts:
            self._check(tuned, fitted)
            for k, recipe in enumerate(tuned.recipes):
                curves = _join([shard.curves[k] for shard in fitted])
                yield self._add(*(self._with_called(recipe) or (recipe, curves, tuned.stability[k])))
        if len(self._tuning) != len(self.data.targets):
            raise DamagedError("The shards do not cover all targets.")

    def _check(self, tuned: Tuned, fitted: list[Fitted]) -> None:
        expected = list(self.data.targets[len(self._tuning) :][: len(tuned.targets)])
        edges = np.cumsum([0, *(shard.curves[0].values.shape[1] for shard in fitted)])
        same_targets = tuned.targets == expected and all(shard.targets == expected for shard in fitted)
        if not same_targets or [*(shard.first_point for shard in fitted), len(self.points)] != list(edges):
            raise DamagedError(f"The shards from target {tuned.targets[0]} on do not belong to this run.")

    def _calls(self, target: int) -> tuple[slice, np.ndarray]:
        """A target's part of the scan's called edges, and their regulators."""
        count, called = len(self.data.regulators), self.scores.called if self.scores else np.empty(0, int)
        own = slice(*np.searchsorted(called, [target * count, (target + 1) * count]))
        return own, called[own] % count

    def _with_called(self, recipe: Recipe) -> tuple[Recipe, Curves, np.ndarray] | None:
        """The next target fitted again, if that gives a called edge the curve that it lacks.

        The scan runs beside the fit, which on its own has to allow for a search among all regulators.
        """
        target = len(self._tuning)
        called, before = self._calls(target)[1], recipe.own_curves
        if (
            not len(called)
            or self.plan.settings.estimator != "shared"
            or not self.plan.bandwidths
            or np.isin(called, before).all()
        ):
            return None
        again = self._estimator().tune(target, called=called.tolist())
        if np.isin(called, again.own_curves).sum() <= np.isin(called, before).sum():
            return None
        return again, fit_terms(self.space, self.plan, [again], self.points)[0], np.empty(0)

    def _add(self, recipe: Recipe, curves: Curves, stable: np.ndarray) -> np.ndarray:
        target, count = len(self._tuning), len(self.data.regulators)
        strengths = np.zeros((count, self._point_averages.shape[1]))
        strengths[recipe.regulators] = recipe.constant[:, None]
        strengths[curves.regulators] = curves.values @ self._point_averages
        varies = np.ptp(curves.values, axis=1) > 0
        strengths[curves.regulators[~varies]] = curves.values[~varies, :1]
        curve = np.full(count, -1, np.int32)
        curve[curves.regulators[varies]] = self._rows + np.arange(varies.sum())
        self._rows += int(varies.sum())
        selected = (curve >= 0) | (strengths[:, 0] != 0)

        listed, group = selected.copy(), np.zeros(count, np.int32)
        scores, (own, called) = self.scores, self._calls(target)
        if scores and len(called):
            if self._allowed is None:
                listed[called] |= scores.leading[own]
            else:
                listed[called] |= self._allowed[[target]].toarray()[0, called] != 0
            group[called] = self._group[own]
            # Should the scan call an edge that the fit holds constant, its ends come from the scan's slope.
            slopes = np.where(curve[called] < 0, scores.slope[own], 0)
            strengths[called, 1:] += slopes[:, None] * (
                scores.phi[scores.contrast[own]] @ self.space.compared
            )
        keep = np.flatnonzero(listed)
        z = scores.z[target, keep] if scores else np.full(len(keep), np.nan)
        low, high = self.space.low_and_high(strengths[keep, 1:])
        columns = {"pooled": strengths[keep, 0], "low": low, "high": high}
        columns["stability"] = stable[keep] if len(stable) else np.full(len(keep), np.nan)
        self._edges.append(
            {name: values.astype(np.float32) for name, values in columns.items()}
            | {"regulator": keep.astype(np.int32), "target": np.full(len(keep), target, np.int32)}
            | {"p_varies": p_of(z), "q_varies": scores.q(target * count + keep) if scores else z}
            | {"selected": selected[keep], "curve": curve[keep], "group": group[keep]}
        )
        violation = max(recipe.violation, curves.violation)
        self._tuning.append(
            (recipe.bandwidth, selected.sum(), varies.sum(), recipe.loo, recipe.pooled_loo, violation)
        )
        return curves.values[varies]

    def tables(self) -> Tables:
        names = ["bandwidth", "edges", "varying_edges", "loo_error", "pooled_error", "violation"]
        tuning = pd.DataFrame(self._tuning, columns=names)
        sizes = {b: typical_size(self.space, b, self.plan.settings.kernel) for b in tuning.bandwidth.unique()}
        tuning.insert(1, "n_eff", tuning.bandwidth.map(sizes))
        tuning.insert(0, "target", self.data.targets)
        edges = self._edge_table(tuning)
        return Tables(
            replace(self.plan, verdict=self._verdict(edges)),
            self.points,
            edges,
            gene_scales(self.data),
            tuning,
            self.scan,
        )

    def _edge_table(self, tuning: pd.DataFrame) -> pd.DataFrame:
        columns = {
            name: np.concatenate([part.pop(name) for part in self._edges]) for name in list(self._edges[0])
        }
        regulator, target = columns["regulator"], columns["target"]

        missing = np.unique(target[(columns["q_varies"] < CALLED) & np.isnan(columns["stability"])])
        if len(missing) and self.plan.settings.subsamples:
            rows = np.isin(target, missing)
            columns["stability"][rows] = stability_of(
                self.data, self.plan, tuning, regulator[rows], target[rows]
            )

        columns["score"] = edge_scores(problem_of(self.data, self.plan.settings), self.plan.trust)[
            target, regulator
        ]
        return pd.DataFrame(columns, copy=False).assign(
            regulator=pd.Categorical.from_codes(regulator, self.data.regulators),
            target=pd.Categorical.from_codes(target, self.data.targets),
            group=pd.Categorical.from_codes(columns["group"], self._groups),
        )

    def _verdict(self, edges: pd.DataFrame) -> dict[str, float | int | None]:
        called = int((edges.q_varies < CALLED).sum()) if self.scores else None
        trust = {"prior_trust": self.plan.trust} if self.data.prior else {}
        return self.plan.verdict | self.scan.verdict() | {"edges_varying": called} | trust


def _join(shards: list[Curves]) -> Curves:
    if len(shards) == 1:
        return shards[0]
    regulators = np.unique(np.concatenate([shard.regulators for shard in shards]))
    blocks = [np.zeros((len(regulators), shard.values.shape[1]), np.float32) for shard in shards]
    for block, shard in zip(blocks, shards, strict=True):
        block[np.searchsorted(regulators, shard.regulators)] = shard.values
    return Curves(regulators, np.hstack(blocks), max(shard.violation for shard in shards))
