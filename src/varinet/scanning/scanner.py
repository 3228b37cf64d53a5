"""One modulator's data, ready for any of the scan's tests."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from varinet.config.model import ModelSettings
from varinet.inputs.columns import is_class
from varinet.inputs.dataset import Dataset
from varinet.model.scan.design import Contrast
from varinet.model.scan.genes import Genes
from varinet.model.scan.pairs import Pairs
from varinet.model.scan.sets import Sets
from varinet.model.scan.wiring import Wiring
from varinet.model.trend import choose_trend
from varinet.networks.encoding import problem_of

LIST = ", "
SAMPLES_PER_SQUARE = 50


class Scanner:
    def __init__(self, data: Dataset) -> None:
        self.data = data
        # The tests weigh the units themselves, and as a covariate they could leave nothing of the modulator.
        twice = [name for name, column in data.covariates.items() if _same_groups(column, data.units)]
        problem = problem_of(
            replace(data, covariates=_bent(data.covariates.drop(columns=twice))), ModelSettings()
        )
        self.genes = Genes(problem, choose_trend(problem))
        self.contrasts, self.sets = self.genes.contrasts, Sets(self.genes)
        self.names = data.regulators.append(data.targets[problem.own < 0])
        """The gene in each row of `genes`."""

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs(self.genes)

    @cached_property
    def wiring(self) -> Wiring:
        return Wiring(self.pairs)

    @cached_property
    def words(self) -> list[tuple[str, str]]:
        """For each contrast, what a negative and what a positive score say."""
        return [self._words(contrast) for contrast in self.contrasts]

    def _words(self, contrast: Contrast) -> tuple[str, str]:
        values = self.data.modulator.values
        columns = sorted(values, key=lambda name: is_class(values[name]))  # as the positions have them
        column = values[columns[-1 if contrast.shape == "class" else contrast.which]]
        if contrast.shape == "class":
            name = column.cat.categories[contrast.which]
            return f"lower in {name}", f"higher in {name}"
        if is_class(column) and column.nunique() == 2:
            first, second = column.cat.remove_unused_categories().cat.categories
            return f"higher in {first}", f"higher in {second}"
        along = f" with {column.name}" if len(columns) > 1 else ""
        down, up = ("dips", "peaks") if contrast.shape == "bend" else ("falls", "rises")
        return down + along, up + along

    def shapes(self, contrast: np.ndarray, sign: np.ndarray, z: np.ndarray) -> ExtensionArray:
        words = pd.array(["", *(word for both in self.words for word in both)], "str")
        return words.take(np.where(np.isnan(z), 0, 1 + 2 * contrast + (sign > 0)))

    def listed(self, rows: np.ndarray | list[int], labelled: bool = False) -> str:
        names = self._labels if labelled else self._plain_names
        return LIST.join([names[row] for row in np.asarray(rows).tolist() if row >= 0])

    @cached_property
    def _plain_names(self) -> list[str]:
        return self.names.to_list()

    @cached_property
    def _labels(self) -> list[str]:
        return [self.data.gene_labels.get(name, name) for name in self._plain_names]


def _bent(covariates: pd.DataFrame) -> pd.DataFrame:
    """With the square of each number: depth flattens slopes along a curve that a bend could follow."""
    numbers = covariates.loc[:, [not is_class(own) and own.nunique() > 2 for _, own in covariates.items()]]
    if len(covariates) < SAMPLES_PER_SQUARE * numbers.shape[1] or numbers.empty:
        return covariates
    return pd.concat([covariates, ((numbers - numbers.mean()) ** 2).add_suffix(" squared")], axis=1)


def _same_groups(column: pd.Series, units: pd.Series | None) -> bool:
    if units is None or not is_class(column):
        return False
    return bool(np.array_equal(pd.factorize(column)[0], pd.factorize(units)[0]))
