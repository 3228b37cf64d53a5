"""Join the shards of a fit into its tables, with q-values over all tested pairs."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from varinet.config.model import CALLED
from varinet.errors import DamagedError
from varinet.inputs.dataset import Dataset
from varinet.model.fdr import Tally
from varinet.model.kernels import typical_size
from varinet.model.problem import Curves, Evidence, Fitted, Plan, Recipe, Tuned
from varinet.model.variation import contrasts
from varinet.networks.encoding import gene_scales, problem_of, space_of
from varinet.networks.inference import stability_of
from varinet.store.result import Tables


class Gathering:
    """Run through `curves`, then ask for the `tables`."""

    def __init__(self, data: Dataset, plan: Plan) -> None:
        self.data, self.plan = data, plan
        self.space = space_of(data, plan.settings)
        self.points = self.space.points(plan.grid)
        no_genes = problem_of(
            replace(data, regulators=data.regulators[:0], targets=data.targets[:0]), plan.settings
        )

        # Averages over all samples, then over each end, or over each class if those have no order.
        space = self.space
        codes = np.unique(space.classes)
        self._unordered = space.dimensions == 0 and len(codes) > 2 and not space.ordered
        groups = (
            (space.classes[:, None] == codes) / np.bincount(space.classes)[codes]
            if self._unordered
            else space.ends
        )
        averages = np.c_[np.full(space.n, 1 / space.n), groups]
        self._point_averages = space.interpolation(self.points, space.positions).T @ averages
        self._contrast_averages = contrasts(no_genes)[0] @ averages

        self._tally, self._rows = Tally(), 0
        self._edges: list[dict[str, np.ndarray]] = []
        self._groups: dict[tuple[int, int], str] = {}
        self._tuning: list[tuple[float, ...]] = []

    def curves(self, parts: Iterable[tuple[Tuned, list[Fitted]]]) -> Iterator[np.ndarray]:
        """Each target's varying edges x points."""
        for tuned, fitted in parts:
            self._check(tuned, fitted)
            for k, (recipe, evidence) in enumerate(zip(tuned.recipes, tuned.evidence, strict=True)):
                yield self._add(
                    recipe, _join([shard.curves[k] for shard in fitted]), evidence, tuned.stability[k]
                )
        if len(self._tuning) != len(self.data.targets):
            raise DamagedError("The shards do not cover all targets.")

    def _check(self, tuned: Tuned, fitted: list[Fitted]) -> None:
        expected = list(self.data.targets[len(self._tuning) :][: len(tuned.targets)])
        edges = np.cumsum([0, *(shard.curves[0].values.shape[1] for shard in fitted)])
        same_targets = tuned.targets == expected and all(shard.targets == expected for shard in fitted)
        if not same_targets or [*(shard.first_point for shard in fitted), len(self.points)] != list(edges):
            raise DamagedError(f"The shards from target {tuned.targets[0]} on do not belong to this run.")

    def _add(self, recipe: Recipe, curves: Curves, evidence: Evidence, stable: np.ndarray) -> np.ndarray:
        target, count = len(self._tuning), len(self.data.regulators)
        p = np.exp(evidence.log_p.astype(float)) if len(evidence.log_p) else np.full(count, np.nan)
        self._tally.add(p)

        strengths = np.zeros((count, self._point_averages.shape[1]))
        strengths[recipe.regulators] = recipe.constant[:, None]
        strengths[curves.regulators] = curves.values @ self._point_averages
        varies = np.ptp(curves.values, axis=1) > 0
        strengths[curves.regulators[~varies]] = curves.values[~varies, :1]
        curve = np.full(count, -1, np.int32)
        curve[curves.regulators[varies]] = self._rows + np.arange(varies.sum())
        self._rows += int(varies.sum())
        selected = (curve >= 0) | (strengths[:, 0] != 0)
        # Should the test call an edge that the fit holds constant, its ends come from the test's own fit.
        by_test = strengths.copy()
        if len(evidence.exact):
            by_test[evidence.exact] += (curve[evidence.exact, None] < 0) * (
                evidence.effects @ self._contrast_averages
            )

        keep = np.union1d(np.flatnonzero(selected), evidence.exact[p[evidence.exact] < CALLED])
        low, high = self._ends(strengths[keep])
        test_low, test_high = self._ends(by_test[keep])
        columns = {
            "pooled": strengths[keep, 0],
            "low": low,
            "high": high,
            "test_low": test_low,
            "test_high": test_high,
        }
        columns["stability"] = stable[keep] if len(stable) else np.full(len(keep), np.nan)
        self._edges.append(
            {name: values.astype(np.float32) for name, values in columns.items()}
            | {"regulator": keep.astype(np.int32), "target": np.full(len(keep), target, np.int32)}
            | {"p_varies": p[keep], "selected": selected[keep], "curve": curve[keep]}
        )
        for regulator, alike in zip(evidence.entered, evidence.groups, strict=False):
            self._groups[target, regulator] = ", ".join(self.data.regulators[alike])
        violation = max(recipe.violation, curves.violation)
        self._tuning.append(
            (recipe.bandwidth, selected.sum(), varies.sum(), recipe.loo, recipe.pooled_loo, violation)
        )
        return curves.values[varies]

    def _ends(self, strengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if self._unordered:
            return strengths[:, 1:].min(axis=1), strengths[:, 1:].max(axis=1)
        return strengths[:, 1], strengths[:, 2]

    def tables(self) -> Tables:
        edges = self._edge_table()
        names = ["bandwidth", "edges", "varying_edges", "loo_error", "pooled_error", "violation"]
        tuning = pd.DataFrame(self._tuning, columns=names)
        sizes = {b: typical_size(self.space, b, self.plan.settings.kernel) for b in tuning.bandwidth.unique()}
        tuning.insert(1, "n_eff", tuning.bandwidth.map(sizes))
        tuning.insert(0, "target", self.data.targets)
        return Tables(
            replace(self.plan, verdict=self._verdict(edges)),
            self.points,
            edges,
            gene_scales(self.data),
            tuning,
        )

    def _edge_table(self) -> pd.DataFrame:
        columns = {
            name: np.concatenate([part.pop(name) for part in self._edges]) for name in list(self._edges[0])
        }
        columns["q_varies"] = self._tally.q_values(columns["p_varies"])
        called = columns["q_varies"] < CALLED
        for end in ("low", "high"):
            columns[end][called] = columns.pop(f"test_{end}")[called]
        regulator, target = columns["regulator"], columns["target"]

        missing = np.unique(target[called & np.isnan(columns["stability"])])
        if len(missing) and self.plan.settings.subsamples:
            rows = np.isin(target, missing)
            columns["stability"][rows] = stability_of(self.data, self.plan, regulator[rows], target[rows])

        group = np.full(len(target), "", object)
        for row in np.flatnonzero(columns["p_varies"] < CALLED):
            group[row] = self._groups.get((target[row], regulator[row]), "")
        edges = pd.DataFrame(columns, copy=False).assign(
            regulator=pd.Categorical.from_codes(regulator, self.data.regulators),
            target=pd.Categorical.from_codes(target, self.data.targets),
            group=pd.Categorical(group),
        )
        return edges[called | columns["selected"]].reset_index(drop=True)

    def _verdict(self, edges: pd.DataFrame) -> dict[str, float | int | None]:
        tested = self._tally.tested
        return self.plan.verdict | {
            "pairs_tested": tested or None,
            "edges_varying": int((edges.q_varies < CALLED).sum()) if tested else None,
        }


def _join(shards: list[Curves]) -> Curves:
    regulators = np.unique(np.concatenate([shard.regulators for shard in shards]))
    blocks = [np.zeros((len(regulators), shard.values.shape[1]), np.float32) for shard in shards]
    for block, shard in zip(blocks, shards, strict=True):
        block[np.searchsorted(regulators, shard.regulators)] = shard.values
    return Curves(regulators, np.hstack(blocks), max(shard.violation for shard in shards))
