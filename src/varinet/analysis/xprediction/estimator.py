"""The Python interface."""

from typing import Any, Self

import pandas as pd
from threadpoolctl import threadpool_limits

from varinet.analysis.xprediction import steps
from varinet.analysis.xprediction.task import make_task
from varinet.config.xprediction import XpredictionSettings


class Xprediction:
    """Predict an outcome from edges' regulatory effects, and test which edges the prediction needs.

    Keyword arguments are those of `XpredictionSettings`, such as `preset` and `percentiles`.
    """

    importance_: pd.DataFrame
    """A row per feature, best first: feature, importance, p, q, group, tested; for edges also their genes."""
    performance_: pd.DataFrame
    """Held-out skill of the edges and of the baselines: inputs, metric, value, lower, upper, p_gain."""
    predictions_: pd.DataFrame
    """Each labelled sample's outcome, fold and held-out scores."""
    permutations_: pd.DataFrame
    """The AUC or concordance with the real labels (permutation 0) and with permuted ones."""
    summary_: pd.Series
    """Counts, `p_permutation`, the `verdict` in words, and a `note` on what was screened."""

    def __init__(self, model: str | None = None, **settings: Any) -> None:
        self.settings = XpredictionSettings.parse(settings if model is None else {"model": model, **settings})

    def fit(
        self, features: Any, outcome: Any, modulator: Any = None, expression: Any = None, units: Any = None
    ) -> Self:
        """`features` is a fitted `NetworkProfiler` or a table of samples x features; rows match by index.

        Samples with no outcome are left out. A table cannot be refitted within the folds, and gets its
        baselines and the check against the modulator only if `modulator` and `expression` are given. `units`
        names the donor, patient or line of each of a table's samples; a fitted model brings its own.
        """
        settings = self.settings
        task = make_task(features, outcome, settings, modulator, expression, units)
        with threadpool_limits(1):  # the models are too small to gain from threads
            done = steps.prepare(task, settings)
            done |= steps.remove(done, settings) | steps.permute(done, settings)
            tables = steps.gather(task, settings, done)
        self.importance_, self.performance_ = tables["importance"], tables["performance"]
        self.predictions_, self.permutations_ = tables["predictions"], tables["permutations"]
        self.summary_ = tables["summary"].iloc[0].rename(None)
        return self
