"""The groups of samples whose networks are summarised."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd

from varinet.config.summaries import SummarySettings
from varinet.errors import InputError
from varinet.inputs.columns import is_class
from varinet.inputs.dataset import Dataset
from varinet.inputs.names import as_names, find_named
from varinet.inputs.notes import examples

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

Groups: TypeAlias = Mapping[Any, Iterable[Any]] | pd.Series
ENDS = ["low", "high"]


def modulator_groups(model: NetworkProfiler, settings: SummarySettings | None = None) -> dict[str, pd.Index]:
    """The samples of each group: those in the settings, the modulator's classes, or its two ends.

    For a drug response `low` is sensitive and `high` resistant. A pooled model has the one group `all`.
    """
    settings = settings or SummarySettings()
    if settings.groups:
        return named_groups(model.reader.outline, settings)
    values = model.modulator_.values
    if values.columns.empty:
        return {"all": model.samples_}
    if values.shape[1] == 1 and is_class(values.iloc[:, 0]):
        return resolve_groups(model.reader.outline, values.iloc[:, 0])
    return _ends(model.position_, settings.tail)


def named_groups(data: Dataset, settings: SummarySettings) -> dict[str, pd.Index]:
    """The groups that the settings name, if any. They need no fit, so a run can refuse them at its start."""
    if not isinstance(settings.groups, str):
        return resolve_groups(data, settings.groups or {})
    classes = {
        name: column
        for table in (data.columns, data.covariates)
        for name, column in table.items()
        if is_class(column)
    }
    if settings.groups not in classes:
        raise InputError(
            f"summaries.groups: '{settings.groups}' is not a column with classes (those are: "
            f"{examples(classes, 12)}). Choose one of them, or list the samples."
        )
    return resolve_groups(data, classes[settings.groups])


def _ends(position: pd.Series, tail: float) -> dict[str, pd.Index]:
    """Tied samples, such as capped IC50 values, stay together; no sample is in both ends."""
    lower, upper = position.quantile([tail, 1 - tail])
    low, high = position <= lower, position >= upper
    if lower == upper:
        if (position < lower).any():
            low = position < lower
        if (position > upper).any():
            high = position > upper
    return dict(zip(ENDS, (position.index[low], position.index[high]), strict=True))


def resolve_groups(data: Dataset, groups: Groups) -> dict[str, pd.Index]:
    """The fitted samples of each group, given as lists or as a Series of labels.

    A list may name samples that the input checks dropped, but none that they never saw.
    """
    if isinstance(groups, pd.Series):
        names = pd.Index(as_names(groups.index))
        labels = groups[names.isin(find_named(names, data.samples, data.sample_labels))]
        if not labels.notna().any():
            raise InputError("The group labels must be indexed by the fitted samples; none has a label.")
        groups = labels.groupby(labels, observed=True).groups
    resolved = {}
    for name, members in groups.items():
        wanted = set(as_names([members] if isinstance(members, str) else members))
        found = find_named(wanted, data.samples, data.sample_labels)
        if missing := wanted - found.keys():
            dropped = data.notes.query("kind == 'sample'")["name"]
            if unknown := missing - find_named(missing, dropped, data.sample_labels).keys():
                raise InputError(f"Group '{name}' names unknown samples: {examples(sorted(unknown))}.")
        resolved[str(name)] = data.samples[data.samples.isin(found.values())]
        if resolved[str(name)].empty:
            raise InputError(f"Group '{name}' has no fitted sample.")
    return resolved
