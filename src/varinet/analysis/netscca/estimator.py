"""The `NetSCCA` class."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self, get_args

import numpy as np
import pandas as pd

from varinet.analysis.netscca.effects import Effects
from varinet.analysis.netscca.grams import Grams, jaccard
from varinet.analysis.netscca.scores import project
from varinet.analysis.netscca.solver import Problem, added_variance
from varinet.analysis.netscca.tuning import BLOCKS, choose_penalties, parallel_analysis
from varinet.config.netscca import NetSCCASettings, Part
from varinet.errors import InputError

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler


class NetSCCA:
    """Sparse sets of regulators whose effects move together, over all targets and samples.

    `part="all"` takes the effects as they are, and so mostly finds the strong edges that every sample has.
    `part="changing"` first takes each edge's mean off its curve, which leaves what the modulator changes;
    it counts only the edges that pass the test of variation.
    Other keywords are those of `NetSCCASettings`.

    Attributes after `fit`:
        loadings_: regulators x components; unit length, with the largest loading positive.
        scores_: samples x components.
        target_shares_: targets x components; the share of a component's variance on each target.
        explained_variance_ratio_: the share of all the effects' variance that each component adds.
        n_above_noise_: the count from parallel analysis; None if `n_components` was given.
        lambda1_, lambda2_, tuning_: the penalties used, and the held-out variance kept by those tried.
        converged_: whether the loadings stopped moving.
    """

    def __init__(self, n_components: int | None = None, *, part: Part = "all", **settings: Any) -> None:
        if part not in get_args(Part):
            raise InputError(f"part must be 'all' or 'changing', not {part!r}.")
        self.part = part
        self.settings = NetSCCASettings.parse({"n_components": n_components, **settings})

    def fit(self, model: NetworkProfiler) -> Self:
        """Read the networks a shard at a time: once for G, and some of them again for the scores."""
        settings = self.settings
        if not hasattr(model, "shards"):
            raise InputError(f"NetSCCA.fit takes a fitted NetworkProfiler, not a {type(model).__name__}.")
        effects = Effects.of(model, settings.units, self.part, settings.supported_only)
        if (settings.n_components or 0) > len(effects.regulators):
            raise InputError(f"n_components is more than the {len(effects.regulators)} regulators.")
        total = None
        if len(effects.regulators) > settings.max_regulators:
            sizes = effects.sizes()
            total = sizes.sum()
            effects = effects.only(np.sort(np.argsort(-sizes, kind="stable")[: settings.max_regulators]))

        loadings, variance, trace = self._components(effects)
        scores, shares = project(effects, loadings)
        names = pd.Index([f"C{k + 1}" for k in range(loadings.shape[1])], dtype=str, name="component")
        self.loadings_ = pd.DataFrame(loadings, effects.regulators, names)
        self.loadings_ = self.loadings_.reindex(model.regulators_.rename("regulator"), fill_value=0.0)
        self.scores_ = pd.DataFrame(scores, model.samples_.rename("sample"), names)
        self.target_shares_ = pd.DataFrame(shares, model.targets_.rename("target"), names)
        self.explained_variance_ratio_ = pd.Series(variance / (total or trace or 1), names, name="explained")
        return self

    def _components(self, effects: Effects) -> tuple[np.ndarray, np.ndarray, float]:
        """The loadings, the variance that each adds, and the trace of G."""
        settings = self.settings
        rng = np.random.default_rng(settings.seed)
        blocks = np.array_split(rng.permutation(effects.values.shape[1]), BLOCKS)
        regulators = len(effects.regulators)
        active = np.flatnonzero(
            np.bincount(effects.regulator, minlength=regulators) * effects.values.any(axis=1)
        )
        count = settings.n_components
        self.n_above_noise_ = None if count else 0
        self.lambda1_, self.lambda2_ = settings.lambda1 or 0.0, settings.lambda2 or 0.0
        self.tuning_ = pd.DataFrame(columns=["lambda1", "lambda2", "kept"], dtype=float)
        self.converged_ = True
        if not len(active):
            return np.zeros((regulators, count or 0)), np.zeros(count or 0), 0.0

        effects = effects.only(active)
        grams, similarity = Grams(effects, blocks), jaccard(effects)
        if count is None:
            self.n_above_noise_ = parallel_analysis(grams, settings.max_components, rng)
            count = max(self.n_above_noise_, 1)
        if settings.lambda1 is None or settings.lambda2 is None:
            self.lambda1_, self.lambda2_, self.tuning_ = choose_penalties(grams, similarity, count, settings)
        gram = grams.sum(np.ones(BLOCKS, bool)).astype(float)
        del grams
        problem = Problem(gram, similarity, count, settings.signed, settings.one_lambda1)
        found, self.converged_ = problem.solve(self.lambda1_, self.lambda2_, 1e-5, 1000)

        found = found[:, np.argsort(-((gram @ found) * found).sum(axis=0), kind="stable")]
        columns = np.arange(found.shape[1])
        loadings = np.zeros((regulators, count))  # components beyond G's rank stay zero
        loadings[np.ix_(active, columns)] = found * np.sign(found[np.abs(found).argmax(axis=0), columns])
        return loadings + 0.0, added_variance(gram, loadings[active]), float(gram.trace())  # no -0.0
