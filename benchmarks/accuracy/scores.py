"""Small seeded measures of the default estimator, for `networks.py` and `ablation.py`."""

import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LassoCV, RidgeCV

from varinet import NetworkProfiler
from varinet.studies.simulation.generate import simulate
from varinet.studies.simulation.run import score

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))
from real_data import cohort, gdsc_expression, gdsc_lines, standardise

BARE = {"subsamples": 0, "validate_fit": False, "test_variation": False, "progress": False, "cores": 1}
FOLDS = 5
SHAPES = {
    "none": lambda u: 0 * u,
    "slope": lambda u: u / 2,
    "switch": lambda u: (u > 0.2) - 0.4,
    "peak": lambda u: np.exp(-((u / 0.35) ** 2)) - 0.3,
}


def simulated(scenario, regulators, seeds):
    """Balanced accuracy and the summed error of the coefficients, averaged over the seeds."""
    scores = []
    for seed in seeds:
        simulation = simulate(scenario, regulators, seed, 1 + seed % 2)
        genes = simulation.expression
        model = NetworkProfiler(**BARE).fit(genes, simulation.modulator, genes.columns[:-1], ["y"])
        pairs = pd.DataFrame({"regulator": genes.columns[:-1], "target": "y"})
        scores.append(score(model.curves(pairs, genes.index[simulation.evaluated], "weight").T, simulation))
    return pd.DataFrame(scores)[["balanced", "error"]].mean()


@cache
def real_sets(data):
    """Standardised genes and a modulator, by name."""
    lines, aml, whole = gdsc_lines(data), gdsc_expression(data), gdsc_expression(data, "expression_rma")
    gastric = whole.columns.intersection((data / "genes/kegg_hsa05226.txt").read_text().split())
    sets = {
        f"GDSC AML genes, {drug}": (aml, lines[drug]) for drug in ("quizartinib", "cytarabine", "midostaurin")
    }
    sets["GDSC gastric genes, doxorubicin"] = whole[gastric], lines.doxorubicin
    sets["GDSC 300 most variable, quizartinib"] = whole[whole.var().nlargest(300).index], lines.quizartinib
    for name, column in (("scode_mesc", "pseudotime"), ("beeline_gsd", "PseudoTime1")):
        sets[name] = cohort(data, name), cohort(data, name, "samples.tsv")[column]
    return {
        name: (standardise(genes.loc[genes.index.intersection(modulator.dropna().index)]), modulator)
        for name, (genes, modulator) in sets.items()
    }


def splits(genes, seed, targets=30):
    rng = np.random.default_rng(seed)
    chosen = rng.permutation(genes.columns)[:targets]
    for out in rng.permutation(len(genes)) % FOLDS == np.arange(FOLDS)[:, None]:
        yield genes[~out], genes[out], chosen


def held_out(genes, modulator, seed, **settings):
    """Summed squared error in five folds, for up to 30 targets."""
    error = 0
    for train, test, targets in splits(genes, seed):
        model = NetworkProfiler(**BARE | settings).fit(train, modulator, targets=targets)
        error += ((model.predict(test, modulator) - test[targets]) ** 2).sum(axis=None)
    return error


def held_out_by_lasso(genes, seed):
    """The same for scikit-learn's pooled LassoCV."""
    error, peer = 0, LassoCV(alphas=40, eps=3e-3)
    for train, test, targets in splits(genes, seed):
        for gene in targets:
            predicted = peer.fit(train.drop(columns=gene), train[gene]).predict(test.drop(columns=gene))
            error += ((predicted - test[gene]) ** 2).sum()
    return error


def dense_truth(data, shape, seed, **settings):
    """The mean squared error of the fitted regulatory input, in noise variances, for 20 made targets.

    Each has the ridge coefficients of a real GDSC gene on 100 others, none of them zero, and that gene's
    residuals, shuffled, as its noise. Two of its edges also move by one noise deviation, along `shape`.
    """
    genes, response = real_sets(data)["GDSC 300 most variable, quizartinib"]
    rng = np.random.default_rng(seed)
    x, real = (genes[names] for names in np.split(rng.permutation(genes.columns)[:120], [100]))
    modulator = pd.Series(rng.permutation(response[x.index]), x.index, name="response")
    change = SHAPES[shape](2 * (modulator.rank().to_numpy() - 0.5) / len(x) - 1)
    ridge = RidgeCV(np.geomspace(1, 1e4, 9), alpha_per_target=True).fit(x, real)
    noise = real - ridge.predict(x)
    truth = np.repeat(ridge.coef_[:, :, None], len(x), axis=2)
    for beta, deviation in zip(truth, noise.std(), strict=True):
        beta[rng.choice(100, 2, replace=False)] += rng.choice([-1, 1], (2, 1)) * deviation * change
    made = noise.apply(lambda column: rng.permutation(column)) + np.einsum("tji,ij->it", truth, x)
    model = NetworkProfiler(**BARE | settings).fit(x.join(made), modulator, x.columns, made.columns)
    pairs = pd.MultiIndex.from_product([made.columns, x.columns], names=["target", "regulator"]).to_frame()
    missed = model.curves(pairs, x.index, "weight").reshape(truth.shape) - truth
    return (np.einsum("tji,ij->it", missed, x) ** 2 / noise.var().to_numpy()).mean()
