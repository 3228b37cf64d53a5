"""The tables that either procedure ends in, and their reading in a few sentences."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from varinet.analysis.labels import Labels
from varinet.analysis.xprediction.scoring import METRICS, Skill, concordance, gain_p, interval
from varinet.analysis.xprediction.task import Arrays, Task
from varinet.config.model import CALLED
from varinet.config.xprediction import XpredictionSettings
from varinet.model.scan.significance import q_values

EDGES, MODULATOR, EXPRESSION = "edges", "modulator", "expression + modulator"


@dataclass(frozen=True)
class Findings:
    importance: pd.DataFrame
    scores: dict[str, np.ndarray]
    """Held-out scores, repeats x samples, for the edges and each baseline."""
    folds: np.ndarray
    note: str


def adjust(p: pd.Series) -> pd.Series:
    """Benjamini and Hochberg's q over the p-values that are not missing."""
    return pd.Series(q_values(p.to_numpy(float)), p.index)


def permutation_p(permutations: pd.DataFrame) -> float:
    """The real labels count as one of the permutations, which makes the test exact."""
    scores = permutations["score"].to_numpy()
    return float(np.mean(scores >= scores[0] - 1e-12)) if len(scores) > 1 else np.nan


def tables(
    task: Task, settings: XpredictionSettings, done: Arrays, found: Findings
) -> dict[str, pd.DataFrame]:
    order = found.importance.assign(follows=lambda rows: rows["group"] != rows["feature"])
    keys = [key for key in ("p", "regulator_p", "importance", "follows", "feature") if key in order]
    order = order.sort_values(keys, ascending=[key != "importance" for key in keys], ignore_index=True)
    importance = order.drop(columns="follows")
    performance = _performance(task, found)
    skills = [concordance(task.y, found.scores[EDGES][0], found.folds[0]).value]
    skills += [float(done[f"permuted/{label}"]) for label in range(1, settings.permutations + 1)]
    permutations = pd.DataFrame({"permutation": range(len(skills)), "score": skills})
    p = permutation_p(permutations)
    classes = task.outcome.classes
    predictions = {
        "sample": task.outcome.values.index,
        "outcome": np.array(classes)[task.y.astype(int)] if classes else task.y,
        "value": task.y,
        "fold": found.folds[0],
    }
    summary = {
        "outcome": task.outcome.name,
        "model": settings.model,
        "preset": settings.preset,
        "samples": len(task.y),
        "positive": classes[1] if classes else "",
        "features": len(importance),
        "tested": int(importance["tested"].sum()),
        "significant": int((importance["q"] < CALLED).sum()),
        "p_permutation": p,
        "verdict": " ".join([*_skill_verdict(task, performance, p), *_edge_verdict(importance, settings)]),
        "note": found.note + _about_units(task),
    }
    scores = {name: rows[0] for name, rows in found.scores.items()}
    labels = Labels() if isinstance(task.source, pd.DataFrame) else Labels.of(task.source)
    return {
        "importance": labels.beside(importance),
        "performance": performance,
        "predictions": labels.beside(pd.DataFrame(predictions | scores)),
        "permutations": permutations,
        "summary": pd.DataFrame([summary]),
    }


def _about_units(task: Task) -> str:
    if task.units is None:
        return ""
    return f" Folds, permutations and tests keep the samples' {task.units.max() + 1:,} units whole."


def _performance(task: Task, found: Findings) -> pd.DataFrame:
    rows, folds = [], found.folds[0]
    for metric, measure in METRICS[bool(task.outcome.classes)].items():
        skills = {}
        for name, scores in found.scores.items():
            repeats = [measure(task.y, *repeat) for repeat in zip(scores, found.folds, strict=True)]
            value = float(np.mean([repeat.value for repeat in repeats]))
            skills[name] = skill = Skill(value, np.mean([repeat.influence for repeat in repeats], axis=0))
            gain = np.nan if name == EDGES else gain_p(skills[EDGES], skill, folds, task.units)
            rows.append((name, metric, value, *interval(skill, folds, metric != "r2", task.units), gain))
    return pd.DataFrame(rows, columns=["inputs", "metric", "value", "lower", "upper", "p_gain"])


def _skill_verdict(task: Task, performance: pd.DataFrame, p: float) -> list[str]:
    metric, word = ("auc", "an AUC") if task.outcome.classes else ("concordance", "a concordance")
    rows = performance[performance["metric"] == metric].set_index("inputs")
    value, lower, upper = rows.loc[EDGES, ["value", "lower", "upper"]]
    subject = "features" if isinstance(task.source, pd.DataFrame) else "edges"
    sentences = [
        f"In held-out samples, the model on the {subject} predicts {task.outcome.name} with {word} of "
        f"{value:.2f} (95% interval {lower:.2f} to {upper:.2f})."
    ]
    if not np.isnan(p):
        sentences.append(
            f"That is {'' if p <= CALLED else 'no '}better than with permuted labels (p = {p:.2g})."
        )
    for name, phrase in ((MODULATOR, "the modulator alone"), (EXPRESSION, "expression with the modulator")):
        if name in rows.index:
            baseline, gain = rows.loc[name, ["value", "p_gain"]]
            phrase = phrase if task.modulator.size else "expression"
            verb = "beats" if gain < CALLED else "does not clearly beat"
            sentences.append(f"It {verb} {phrase} ({baseline:.2f}; p = {gain:.2g}).")
    return sentences


def _edge_verdict(importance: pd.DataFrame, settings: XpredictionSettings) -> list[str]:
    noun = "Edges" if "regulator" in importance else "Features"
    tested, significant = importance["tested"].sum(), (importance["q"] < CALLED).sum()
    if settings.preset == "published":
        crucial = (importance["p"] < CALLED).sum()
        return [f"{noun} with p < {CALLED} in the published test: {crucial:,} of {tested:,} tested."]
    sentences = [f"{noun} that the prediction needs (q < {CALLED}): {significant:,} of {tested:,} tested."]
    if "regulator_q" in importance:
        needed = importance.loc[importance["regulator_q"] < CALLED, "regulator"].nunique()
        sentences.append(
            f"Regulators whose expression it needs: {needed:,} of {importance['regulator'].nunique():,}."
        )
    return sentences
