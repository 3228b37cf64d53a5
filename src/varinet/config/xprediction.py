"""Settings of Xprediction: the `xprediction:` section, and the arguments of `Xprediction`."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from varinet.config.base import Count, Settings
from varinet.config.inputs import Name, Names

MAX_LABELLED = 10_000

Percentile = Annotated[float, Field(gt=0, lt=100)]


class XpredictionSettings(Settings):
    PUBLISHED: ClassVar[dict[str, Any]] = {"folds": 10, "repeats": 10, "permutations": 0, "keep": 10_000}

    preset: Literal["default", "published"] = "default"
    """`published` refits without each edge and compares repeated cross-validations by a pooled t-test."""
    outcome: Name | None = None
    """The column of the sample tables to predict: two classes or a number. Without it the stage is off."""
    modulators: Names = ()
    """The modulators whose networks are used, by name; by default each of them."""
    percentiles: tuple[Percentile, Percentile] | None = None
    """Cut a numeric outcome into `low`, below the first percentile, and `high`, above the second."""
    model: Literal["svm", "forest", "network"] = "svm"
    """A Gaussian-kernel SVM, a random forest, or a neural network with two hidden layers."""
    beyond: Literal["expression", "modulator"] = "expression"
    """What an edge must add to: its regulator's expression and the modulator, or the modulator alone."""
    folds: Annotated[int, Field(ge=3, le=20)] = 5
    """Cross-validation folds. The default procedure refits the networks once for each."""
    keep: Count = 20
    """The most edges in a model: groups screened in each fold or, if published, the most variable edges."""
    correlation: Annotated[float, Field(gt=0, lt=1)] = 0.7
    """Features at least this correlated form a group, which is removed as one (default procedure)."""
    permutations: Annotated[int, Field(ge=0, le=999)] = 99
    """Label permutations behind the test of whether the model predicts at all; 0 skips it."""
    repeats: Count = 1
    """Cross-validations for each model that the published t-test compares."""
    max_tested: Count = 200
    """The published procedure removes at most this many edges, those most correlated with the outcome."""
    jobs: Count = 4
    """Workflow jobs that share the folds, the removals and the permutations. No result depends on it."""
    seed: Annotated[int, Field(ge=0)] = 0
    """Seeds the folds, the permutations and the models."""

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.percentiles and self.percentiles[0] > self.percentiles[1]:
            raise ValueError("percentiles must be given as [lower, upper], such as [5, 95]")
        if self.preset == "published" and self.repeats < 2:
            raise ValueError("the published t-test needs at least 2 repeats")
        if self.preset == "default" and self.repeats != 1:
            raise ValueError(
                "repeats applies to the published preset only; the default tests sample by sample"
            )
        return self

    def for_features(self) -> Self:
        """Without the keys that the folds' features ignore, so that another model reuses their networks."""
        return self.model_copy(
            update={key: type(self).model_fields[key].default for key in ("model", "modulators", "jobs")}
        )
