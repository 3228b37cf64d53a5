"""The papers' kernel lasso at a few chosen lines, under one criterion or many. It takes no covariates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from varinet.config.model import ModelSettings
from varinet.inputs.dataset import Dataset
from varinet.model.kernels import kernel_weights
from varinet.model.local import local_fits
from varinet.model.planning import candidate_bandwidths
from varinet.networks.encoding import gene_scales, problem_of, space_of
from varinet.studies.cases.draws import Draw


@dataclass(frozen=True)
class LocalFits:
    """The networks of a draw's scored lines."""

    draw: Draw
    strengths: np.ndarray
    """Lines x regulators x targets."""
    weights: np.ndarray
    """The same in the input's units."""
    intercepts: np.ndarray
    """Lines x targets, in the input's units."""

    def predict(self, line: int, expression: pd.DataFrame) -> np.ndarray:
        """The targets in any samples, by the network of the scored line at that place."""
        return expression[self.draw.data.regulators].to_numpy() @ self.weights[line] + self.intercepts[line]

    def medians(self, groups: Sequence[str], units: str = "weight") -> pd.DataFrame:
        """As `analysis.summaries.median_networks` gives them."""
        data, values = self.draw.data, self._in(units)
        medians = {
            name: np.median(values[self.draw.lines.isin(self.draw.scored[name])], axis=0).ravel()
            for name in groups
        }
        edges = pd.MultiIndex.from_product([data.regulators, data.targets], names=["regulator", "target"])
        table = pd.DataFrame(medians, edges)
        return table[table.any(axis=1)]

    def ranges(self, units: str = "weight") -> pd.DataFrame:
        """Regulators x targets: how far each edge moves over the scored lines."""
        data = self.draw.data
        return pd.DataFrame(
            np.ptp(self._in(units), axis=0), data.regulators.rename("regulator"), data.targets
        )

    def _in(self, units: str) -> np.ndarray:
        return self.weights if units == "weight" else self.strengths


def narrowest_lasso(data: Dataset, settings: ModelSettings) -> ModelSettings:
    """Leaves only the penalty to choose, which takes a fifteenth of the full search's time or less."""
    bandwidths = candidate_bandwidths(space_of(data, settings), settings)[-1:]
    return settings.model_copy(update={"alphas": (1.0,), "bandwidths": bandwidths or None})


def fit_criteria(
    draw: Draw, settings: ModelSettings, criteria: Sequence[str], full_search: bool
) -> dict[str, LocalFits]:
    """Each criterion's choice on shared paths. Without `full_search`, of the lasso's penalty alone."""
    data, problem = draw.data, problem_of(draw.data, settings)
    problem = replace(problem, z=problem.z[:0])
    settings = settings if full_search else narrowest_lasso(data, settings)
    bandwidths = candidate_bandwidths(problem.space, settings) or (np.inf,)
    anchors = problem.space.positions[data.samples.get_indexer(draw.lines)]
    weights = np.stack(
        [kernel_weights(problem.space, anchors, width, settings.kernel) for width in bandwidths], 1
    )
    x, y = (data.expression[genes].to_numpy() for genes in (data.regulators, data.targets))
    deviation = gene_scales(data).set_index("gene")["deviation"]
    to_weight = deviation[data.targets].to_numpy() / deviation[data.regulators].to_numpy()[:, None]

    strengths = np.zeros((len(criteria), len(anchors), *to_weight.shape))
    intercepts = np.zeros((len(criteria), len(anchors), len(data.targets)))
    for line, candidates in enumerate(weights):
        mean_x, mean_y = candidates @ x, candidates @ y
        for target, choices in enumerate(local_fits(problem, candidates, settings, criteria)):
            for number, choice in enumerate(choices[name] for name in criteria):
                strengths[number, line, :, target] = choice.coef
                explained = mean_x[choice.window] @ (choice.coef * to_weight[:, target])
                intercepts[number, line, target] = mean_y[choice.window, target] - explained
    return {
        name: LocalFits(draw, strengths[number], strengths[number] * to_weight, intercepts[number])
        for number, name in enumerate(criteria)
    }


def fit_lines(draw: Draw, settings: ModelSettings, full_search: bool = True) -> LocalFits:
    return fit_criteria(draw, settings, [settings.criterion], full_search)[settings.criterion]
