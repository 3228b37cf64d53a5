"""The default procedure: refit the networks, screen and group within each fold, and test each removal there.

Its steps have the same signatures as those of `published`. `share` is one job's part of a step.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from varinet.analysis.xprediction import features
from varinet.analysis.xprediction.folds import draw_folds, labels, observations
from varinet.analysis.xprediction.learners import Learner
from varinet.analysis.xprediction.results import EDGES, EXPRESSION, MODULATOR, Findings, adjust
from varinet.analysis.xprediction.scoring import concordance, removal_p
from varinet.analysis.xprediction.screen import Screen, trend
from varinet.analysis.xprediction.task import Arrays, Task
from varinet.config.xprediction import XpredictionSettings as Settings


def prepare(task: Task, settings: Settings, share: slice) -> Arrays:
    """Per fold, the model's inputs for the real outcome and each permutation, and who stands for whom."""
    folds = draw_folds(task.y, settings.folds, settings.seed, units=task.units)
    outcomes = np.array(
        [labels(task.y, folds, settings.seed, k, task.units) for k in range(settings.permutations + 1)]
    )
    prepared = task.shared() | {"folds": folds}
    for fold in range(settings.folds)[share]:
        train, regulators = folds != fold, set[str]()
        blocks = features.refitted_effects(task, train, _splits(task, settings), regulators)
        screens = {"edges": _screen(blocks, outcomes, task, train, settings)}
        if _splits(task, settings) and task.expression is not None:
            blocks = features.columns(task.expression[sorted(regulators)])
            screens["regulators"] = _screen(blocks, outcomes, task, train, settings)
        for label in range(len(outcomes)):
            chosen = [screen.chosen(label)[1] for screen in screens.values()]
            prepared[f"inputs/{fold}/{label}"] = np.hstack([task.modulator, *chosen])
        column = 0
        for kind, screen in screens.items():
            leads = screen.chosen()[0]
            groups = [[lead, *sorted(set(screen.members[lead]) - {lead})] for lead in leads]
            prepared[f"{kind}/{fold}/names"] = np.array([name for group in groups for name in group], str)
            sizes = [len(group) for group in groups]
            prepared[f"{kind}/{fold}/columns"] = np.repeat(column + np.arange(len(leads)), sizes)
            column += len(leads)
    return prepared


def remove(prepared: Arrays, settings: Settings, share: slice) -> Arrays:
    """Held-out scores of each fold's full model, and each group's refit without it and contribution."""
    y, folds, fixed = prepared["y"], prepared["folds"], prepared["modulator"].shape[1]
    learner, scores = Learner(settings.model, bool(prepared["binary"])), {}
    for fold in range(settings.folds):
        x = prepared[f"inputs/{fold}/0"]
        without = range(fixed, x.shape[1])[share]
        full, *reduced = learner.predict(x, y, folds != fold, settings.seed + fold, without)
        scores[f"full/{fold}"] = full
        for j, row in zip(without, reduced, strict=True):
            contribution = learner.contribution(x, y, folds != fold, settings.seed + fold, j)
            scores[f"without/{fold}/{j - fixed}"] = np.array([row, contribution])
    return scores


def permute(prepared: Arrays, settings: Settings, share: slice) -> Arrays:
    """The skill under permuted labels, each with the inputs that screening chose for it."""
    folds, learner, skills = prepared["folds"], Learner(settings.model, bool(prepared["binary"])), {}
    for label in range(1, settings.permutations + 1)[share]:
        y = labels(prepared["y"], folds, settings.seed, label, prepared.get("units"))
        inputs = [prepared[f"inputs/{fold}/{label}"] for fold in range(settings.folds)]
        scores = learner.cross_validate(inputs, y, folds, settings.seed)
        skills[f"permuted/{label}"] = np.array(concordance(y, scores, folds).value)
    return skills


def conclude(task: Task, settings: Settings, done: Arrays) -> Findings:
    y, folds, learner = task.y, done["folds"], Learner(settings.model, bool(done["binary"]))
    scores, basis = {EDGES: np.empty(len(y))}, trend(task.modulator)
    for fold in range(settings.folds):
        scores[EDGES][folds == fold] = done[f"full/{fold}"]
    if task.modulator.size:
        scores[MODULATOR] = learner.cross_validate([task.modulator] * settings.folds, y, folds, settings.seed)
        basis = np.column_stack([basis, scores[MODULATOR] / y.std()])
    if task.expression is not None:
        screens = (
            _screen(features.columns(task.expression), y[None], task, folds != fold, settings)
            for fold in range(settings.folds)
        )
        inputs = [np.hstack([task.modulator, screen.chosen()[1]]) for screen in screens]
        scores[EXPRESSION] = learner.cross_validate(inputs, y, folds, settings.seed)

    table = features.catalogue(task.source)
    tested = table.pop("changes") | (not _splits(task, settings))
    edges = _test("edges", table["feature"][tested], done, scores[EDGES], basis)
    table = table.join(edges.set_axis(table.index[tested]))
    table = table.fillna({"importance": 0.0, "p": 1.0, "q": 1.0, "group": ""}).assign(tested=tested)
    note = f"Each fold's model held at most {settings.keep} groups of correlated features, chosen without it."
    if _splits(task, settings):
        regulators = _test("regulators", table["regulator"].drop_duplicates(), done, scores[EDGES], basis)
        table = table.join(
            regulators.add_prefix("regulator_").reindex(table["regulator"]).set_axis(table.index)
        )
        note += (
            " An edge is credited only with what it adds to its regulator's expression, so a constant edge "
            "is not tested: see regulator_q."
        )
    return Findings(table, {name: row[None] for name, row in scores.items()}, folds[None], note)


def _splits(task: Task, settings: Settings) -> bool:
    return settings.beyond == "expression" and not isinstance(task.source, pd.DataFrame)


def _screen(
    blocks: Iterable[features.Block], outcomes: np.ndarray, task: Task, train: np.ndarray, settings: Settings
) -> Screen:
    independent = int(train[observations(task.y, task.units)[0]].sum())
    screen = Screen(outcomes, trend(task.modulator), train, settings.keep, settings.correlation, independent)
    for names, values in blocks:
        screen.add(names, values)
    return screen


def _test(kind: str, names: pd.Series, done: Arrays, full: np.ndarray, basis: np.ndarray) -> pd.DataFrame:
    """A feature's removal is, in each fold, that of its group there. Where it has none, nothing changes."""
    y, folds, index = done["y"], done["folds"], pd.Index(names)
    columns = np.full((len(index), folds.max() + 1), -1, np.int32)
    leads: list[dict[int, str]] = []
    for fold in range(folds.max() + 1):
        members, their_columns = done[f"{kind}/{fold}/names"], done[f"{kind}/{fold}/columns"]
        rows = index.get_indexer(members)
        columns[rows[rows >= 0], fold] = their_columns[rows >= 0]
        leads.append(
            {their_columns[k]: str(members[k]) for k in np.unique(their_columns, return_index=True)[1]}
        )
    used = (columns >= 0).any(axis=1)
    patterns, pattern_of = np.unique(columns[used], axis=0, return_inverse=True)
    skill, found = concordance(y, full, folds).value, []
    for pattern in patterns:
        reduced, contribution, stood_for = full.copy(), np.zeros(len(y)), []
        for fold in np.flatnonzero(pattern >= 0).tolist():
            reduced[folds == fold], contribution[folds == fold] = done[f"without/{fold}/{pattern[fold]}"]
            stood_for.append(leads[fold][pattern[fold]])
        loss = skill - concordance(y, reduced, folds).value
        p = removal_p(y, contribution, reduced, basis, folds, done.get("units"))
        found.append((loss, p, max(stood_for, key=stood_for.count)))
    table = pd.DataFrame(found, columns=["importance", "p", "group"]).iloc[pattern_of].set_axis(index[used])
    table["group"] = table["group"].where(table.duplicated("group", keep=False), "")
    table = table.astype({"importance": float, "p": float, "group": "str"}).reindex(index)
    table = table.fillna({"importance": 0.0, "p": 1.0, "group": ""})
    table.insert(2, "q", adjust(table["p"]))
    return table
