"""The papers' procedure: refit without each edge, and compare repeated cross-validations by a t-test.

Every model gets folds of its own, as in the papers. Its p-values are far too small for features that do not
matter, since the repeats reuse the same samples; it is here to redraw published results.
"""

import numpy as np
from scipy.special import stdtr

from varinet.analysis.xprediction import features
from varinet.analysis.xprediction.folds import draw_folds, labels
from varinet.analysis.xprediction.learners import Learner
from varinet.analysis.xprediction.results import EDGES, EXPRESSION, MODULATOR, Findings, adjust
from varinet.analysis.xprediction.scoring import accuracy, concordance, r2
from varinet.analysis.xprediction.task import Arrays, Task
from varinet.config.xprediction import XpredictionSettings as Settings


def prepare(task: Task, settings: Settings, share: slice) -> Arrays:
    """The features, and those of them to remove. The outcome decides only the second."""
    names, values = features.most_variable(features.fitted_effects(task), settings.keep, len(task.y))
    association = np.abs(values @ (task.y - task.y.mean())) / values.std(axis=1)
    tested = np.argsort(-association, kind="stable")[: settings.max_tested]
    return task.shared() | {"inputs": values.T, "tested": tested, "names": names[tested].astype(str)}


def remove(prepared: Arrays, settings: Settings, share: slice) -> Arrays:
    """The accuracy of each repeated cross-validation, without each tested feature."""
    found = {}
    for j, name in zip(prepared["tested"][share], prepared["names"][share], strict=True):
        x = np.delete(prepared["inputs"], j, axis=1)
        found[f"without/{j}"] = _accuracies(prepared, *_repeat(x, prepared, settings, name))
    return found


def permute(prepared: Arrays, settings: Settings, share: slice) -> Arrays:
    """The skill under permuted labels, in the first cross-validation."""
    folds = draw_folds(prepared["y"], settings.folds, settings.seed, units=prepared.get("units"))
    learner, skills = Learner(settings.model, bool(prepared["binary"])), {}
    for label in range(1, settings.permutations + 1)[share]:
        y = labels(prepared["y"], folds, settings.seed, label, prepared.get("units"))
        scores = learner.cross_validate([prepared["inputs"]] * settings.folds, y, folds, settings.seed)
        skills[f"permuted/{label}"] = np.array(concordance(y, scores, folds).value)
    return skills


def conclude(task: Task, settings: Settings, done: Arrays) -> Findings:
    inputs = {EDGES: done["inputs"]}
    if task.modulator.size:
        inputs[MODULATOR] = task.modulator
    if task.expression is not None:
        _, genes = features.most_variable(features.columns(task.expression), settings.keep, len(task.y))
        inputs[EXPRESSION] = np.hstack([task.modulator, genes.T])
    scores = {}
    for name, x in inputs.items():
        scores[name], folds = _repeat(x, done, settings)

    full = _accuracies(done, scores[EDGES], folds)
    reduced = {name: done[f"without/{j}"] for j, name in zip(done["tested"], done["names"], strict=True)}
    table = features.catalogue(task.source).drop(columns="changes")
    losses = {name: full.mean() - less.mean() for name, less in reduced.items()}
    table["importance"] = table["feature"].map(losses).astype(float)
    table["p"] = (
        table["feature"].map({name: t_test(full, less) for name, less in reduced.items()}).astype(float)
    )
    table = table.assign(q=adjust(table["p"]), group="", tested=table["p"].notna())
    note = (
        "The published procedure does not refit the networks within folds, and its t-test treats repeated "
        "cross-validations as independent, so its p-values are too small."
    )
    if (held := done["inputs"].shape[1]) < len(table):
        note += f" The model was screened to the {held:,} most variable of {len(table):,} features."
    if len(reduced) < held:
        note += f" Removals were screened to the {len(reduced):,} features most correlated with the outcome."
    return Findings(table, scores, folds, note)


def t_test(full: np.ndarray, reduced: np.ndarray) -> float:
    """Two-sided, with a pooled variance, for samples of equal size."""
    difference = abs(full.mean() - reduced.mean())
    se = np.sqrt((full.var(ddof=1) + reduced.var(ddof=1)) / len(full))
    if se < 1e-12:
        return float(difference < 1e-12)
    return float(2 * stdtr(2 * len(full) - 2, -difference / se))


def _repeat(
    x: np.ndarray, prepared: Arrays, settings: Settings, name: str = ""
) -> tuple[np.ndarray, np.ndarray]:
    """Held-out scores and their folds, each repeats x samples."""
    y, learner = prepared["y"], Learner(settings.model, bool(prepared["binary"]))
    folds = [
        draw_folds(y, settings.folds, settings.seed, repeat, name, prepared.get("units"))
        for repeat in range(settings.repeats)
    ]
    scores = [
        learner.cross_validate([x] * settings.folds, y, split, settings.seed + repeat * settings.folds)
        for repeat, split in enumerate(folds)
    ]
    return np.array(scores), np.array(folds)


def _accuracies(prepared: Arrays, scores: np.ndarray, folds: np.ndarray) -> np.ndarray:
    metric = accuracy if prepared["binary"] else r2
    return np.array([metric(prepared["y"], *repeat).value for repeat in zip(scores, folds, strict=True)])
