"""The numbers of a fitted model that the report's opening words rest on."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from varinet.analysis.evidence import one_per_pair
from varinet.analysis.findings import Findings
from varinet.config.model import CALLED

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

FEW_SURVIVE = 0.1


@dataclass(frozen=True)
class Facts:
    found: Findings
    sizes: np.ndarray
    """Each edge's `peak`."""

    @property
    def model(self) -> NetworkProfiler:
        return self.found.model

    def __getitem__(self, key: str) -> Any:
        """An entry of `verdict_`; None if the fit has none, as in a store of an earlier format."""
        return self.model.verdict_.get(key)

    @property
    def rivals(self) -> list[str]:
        """The columns that leave next to no finding standing once they are allowed for."""
        others = self["confounders"] or []
        return [one["column"] for one in others if one["surviving"] < FEW_SURVIVE * one["findings"]]

    @property
    def links(self) -> int | None:
        """The pairs of genes whose link changes; None if nothing was tested."""
        if self["withheld"] or not self["pairs_tested"]:
            return None
        if self["pairs_varying"] is not None:
            return int(self["pairs_varying"])
        return len(one_per_pair(self.model.edges(q=CALLED)))

    @property
    def in_sight(self) -> int:
        """The edges so strong that the test would have seen them vanish."""
        return int((self.sizes >= self["smallest_change"]).sum()) if self["smallest_change"] else 0

    @property
    def gain(self) -> tuple[float, float] | None:
        """The percentage of held-out error that varying edges save, and its standard error."""
        if not self["error_intercept"]:
            return None
        scale = 100 / self["error_intercept"]
        return scale * (self["error_intercept"] - self["error_varying"]), scale * self["error_se"]
