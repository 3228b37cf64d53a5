"""Every kind of modulator, built from the user's columns and checked."""

from dataclasses import replace

import numpy as np
import pandas as pd

from varinet.config.inputs import MIN_CLASS_SIZE, ModulatorSettings
from varinet.errors import InputError
from varinet.inputs.columns import as_events, as_numbers, is_class, used_classes
from varinet.inputs.dataset import Modulator
from varinet.inputs.names import as_name, as_names
from varinet.inputs.notes import Notes, examples


def drug_module(responses: pd.DataFrame, name: str | None = None) -> Modulator:
    """The first principal component of several standardised responses, signed so that high is resistant.

    Each response must be higher in resistant samples, as IC50, AUC and log fold change are.
    Unlogged concentrations are logged first. A sample needs every response. A fit computes the component
    again, on the samples that it keeps.
    """
    if not isinstance(responses, pd.DataFrame) or responses.shape[1] < 2:
        raise InputError("drug_module: give a DataFrame with two or more columns of responses.")
    responses = responses.set_axis(as_names(responses.columns), axis=1)
    sources = pd.concat([as_numbers(cells, "drug_module") for _, cells in responses.items()], axis=1)
    name = name or "+".join(sources.columns)
    return Modulator(name, "module", _module_scores(sources, "drug_module").to_frame(name), sources)


def survival(time: pd.Series, event: pd.Series, name: str = "survival") -> Modulator:
    """The martingale residual of the null model: the event flag less the Nelson-Aalen hazard at that time.

    It is high for an early event and low for long survival; a sample censored early stays near 0.
    A fit computes it again, on the samples that it keeps.
    """
    time, event = pd.Series(time), pd.Series(event)
    if not time.index.equals(event.index):
        if time.index.has_duplicates or event.index.has_duplicates or not time.index.isin(event.index).any():
            raise InputError("survival: the time and the event flag must be indexed by the same samples.")
        time, event = time.align(event)
    time = as_numbers(time.rename(as_name(time.name) or "time"), "survival")
    event = as_events(event.rename(as_name(event.name) or "event"), "survival")
    sources = pd.concat([time, event], axis=1)
    return Modulator(name, "survival", _martingale_residuals(sources, "survival").to_frame(name), sources)


def build_modulator(
    sources: pd.DataFrame, settings: ModulatorSettings, source: str, notes: Notes
) -> Modulator:
    """The modulator of the samples that are fitted, from their complete and typed columns."""
    sources = pd.DataFrame({name: used_classes(column) for name, column in sources.items()}, sources.index)
    modulator = Modulator(settings.name, "none", sources, sources)
    if settings.kind == "none":
        return modulator
    if settings.kind == "survival":
        scores = _martingale_residuals(sources, source)
        _check_varies(scores.rename(settings.name), source)
        return replace(modulator, kind="survival", values=scores.to_frame(settings.name))
    if settings.kind == "module":
        scores = _module_scores(sources, source)
        against = sources.columns[_on_log_scale(sources).corrwith(scores) < 0]
        unlogged = [str(name) for name, column in sources.items() if _is_unlogged(column)]
        notes.add(
            "column", unlogged, "logged", f"looks unlogged, and would steer the module {settings.name!r}"
        )
        notes.add("column", against, "kept", f"falls as the module {settings.name!r} rises")
        return replace(modulator, kind="module", values=scores.to_frame(settings.name))

    classes = [name for name, column in sources.items() if is_class(column)]
    if len(classes) > 1:
        raise InputError(f"{source}: {examples(classes)} all hold classes. Join them into one column.")
    for name, column in sources.items():
        _check_varies(column, source)
        if name in classes:
            _check_class_sizes(column, source)
    numbers = sources.drop(columns=classes)
    if numbers.shape[1] > 1 and min(_least_variance(numbers), _least_variance(numbers.rank())) < 1e-8:
        raise InputError(f"{source}: one of {examples(numbers)} follows from the others. Leave it out.")
    return replace(modulator, kind="values" if sources.shape[1] > 1 else "classes" if classes else "value")


def score_new(modulator: Modulator, sources: pd.DataFrame) -> pd.Series:
    """A fitted module's or survival score for other samples, by the rule that gave the fitted ones."""
    fitted, scores = modulator.sources.to_numpy(dtype=float), modulator.values.iloc[:, 0].to_numpy()
    new = sources.to_numpy(dtype=float)
    if modulator.kind == "module":
        # The scores are linear in the responses or their logs, so a regression on both recovers the rule.
        logged = [at for at in range(fitted.shape[1]) if fitted[:, at].min() >= 0]
        fitted, new = (
            np.column_stack([part, *(_log(part[:, at], fitted[:, at]) for at in logged)])
            for part in (fitted, new)
        )
        centre, scale = fitted.mean(axis=0), np.where(np.ptp(fitted, axis=0) > 0, fitted.std(axis=0), 1)
        loadings = np.linalg.lstsq((fitted - centre) / scale, scores - scores.mean())[0]
        return pd.Series(scores.mean() + (new - centre) / scale @ loadings, sources.index)
    order = np.argsort(fitted[:, 0])
    hazard = np.r_[0, (fitted[:, 1] - scores)[order]]
    residuals = new[:, 1] - hazard[np.searchsorted(fitted[order, 0], new[:, 0], side="right")]
    return pd.Series(np.where(np.isnan(new[:, 0]), np.nan, residuals), sources.index)


def _is_unlogged(response: pd.Series) -> bool:
    """Concentrations are positive with a long right tail. Areas, log values and z-scores are not."""
    return bool(response.min() >= 0 and response.max() > 10 * response.median() > 0 and response.skew() > 1)


def _log(values: np.ndarray, fitted: np.ndarray) -> np.ndarray:
    """A concentration that was rounded to 0 counts as half the smallest other."""
    return np.log(np.where(values <= 0, np.min(fitted[fitted > 0], initial=np.finfo(float).max) / 2, values))


def _on_log_scale(responses: pd.DataFrame) -> pd.DataFrame:
    return responses.apply(lambda own: _log(own.to_numpy(), own.to_numpy()) if _is_unlogged(own) else own)


def _module_scores(responses: pd.DataFrame, source: str) -> pd.Series:
    responses = _on_log_scale(responses)
    complete = responses.dropna()
    if len(complete) < 3:
        raise InputError(f"{source}: only {len(complete)} samples have all of {examples(responses)}.")
    for _, column in complete.items():
        _check_varies(column, source)
    scaled = ((responses - complete.mean()) / complete.std()).to_numpy()
    loadings = np.linalg.eigh(np.corrcoef(complete.to_numpy(), rowvar=False))[1][:, -1]
    # Two opposed drugs have loadings that cancel; the first name in the alphabet then sets the sign.
    lean = loadings.sum() if abs(loadings.sum()) > 1e-9 else loadings[responses.columns.argmin()]
    return pd.Series((scaled * np.copysign(1, lean) * loadings).sum(axis=1), responses.index)


def _martingale_residuals(sources: pd.DataFrame, source: str) -> pd.Series:
    known = sources.notna().all(axis=1).to_numpy()
    time, event = sources.to_numpy(dtype=float)[known].T
    if (time < 0).any():
        sample = sources.index[known][time.argmin()]
        raise InputError(f"{source}: the time {sources.columns[0]!r} is negative for sample {sample!r}.")
    if not event.any():
        raise InputError(f"{source}: column {sources.columns[1]!r} has no events; every time is censored.")
    _, step, leaving = np.unique(time, return_inverse=True, return_counts=True)
    at_risk = leaving[::-1].cumsum()[::-1]
    residuals = np.full(len(sources), np.nan)
    residuals[known] = event - np.cumsum(np.bincount(step, event) / at_risk)[step]
    return pd.Series(residuals, sources.index)


def _check_varies(column: pd.Series, source: str) -> None:
    if column.nunique() < 2:
        raise InputError(
            f"{source}: the modulator {column.name!r} is constant: '{column.iloc[0]}' in all "
            f"{len(column):,} samples. Choose another column, or fit a pooled network."
        )


def _check_class_sizes(column: pd.Series, source: str) -> None:
    sizes = column.value_counts(sort=False)
    small = sizes[sizes < MIN_CLASS_SIZE]
    if 2 * len(sizes) > len(column):
        raise InputError(
            f"{source}: the modulator {column.name!r} has {len(sizes):,} different classes in "
            f"{len(column):,} samples, such as {examples(column)}. Give plain numbers, or a few classes."
        )
    if len(small):
        listed = ", ".join(f"class {name!r} has only {size}" for name, size in small.iloc[:6].items())
        raise InputError(
            f"{source}: each class of the modulator {column.name!r} needs {MIN_CLASS_SIZE} samples, but "
            f"{listed}. Merge small classes or leave their cells empty; a config can list the ones to keep "
            "under the modulator's `classes`."
        )


def _least_variance(numbers: pd.DataFrame) -> float:
    return float(np.linalg.eigvalsh(numbers.corr().to_numpy())[0])
