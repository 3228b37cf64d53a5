"""The default estimator on real expression.

python benchmarks/accuracy/networks.py DATA [prediction] [dense] [ranking] [bands]
"""

import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from scores import SHAPES, dense_truth, held_out, held_out_by_lasso, real_sets
from sklearn.ensemble import RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import average_precision_score

from varinet import NetworkProfiler

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))  # the tests run smaller twins of these checks
from planted import QUICK, band_coverage
from real_data import cohort, standardise

FIRST_SEED = 5000


def prediction(data):
    """Held-out squared error, as a multiple of that of scikit-learn's pooled LassoCV."""
    for name, (genes, modulator) in real_sets(data).items():
        peer = held_out_by_lasso(genes, FIRST_SEED)
        ours, constant = (held_out(genes, modulator, FIRST_SEED, kernel=k) for k in ("fixed", "pooled"))
        yield {"data": name, "default": ours / peer, "varying intercept": constant / peer}


def dense(data):
    """Error of the fitted regulatory input, in noise variances, with dense truths on GDSC: 60 targets."""
    for shape in SHAPES:
        errors = {
            name: np.mean([dense_truth(data, shape, FIRST_SEED + k, kernel=kernel) for k in range(3)])
            for name, kernel in (("default", "fixed"), ("constant edges", "pooled"))
        }
        yield {"change": shape} | errors


def ranking(data):
    """Average precision against the true directed network."""
    for name in ("dream4_net1", "dream4_net2", "beeline_gsd"):
        genes, modulator = cohort(data, name), None
        if name == "beeline_gsd":
            modulator = cohort(data, name, "samples.tsv").PseudoTime1.dropna()
            genes = genes.loc[modulator.index]
        genes = standardise(genes)
        pairs = pd.MultiIndex.from_tuples(
            [(r, t) for t in genes for r in genes if r != t], names=["regulator", "target"]
        )
        truth = pairs.isin(cohort(data, name, "network.tsv").set_index("target", append=True).index)
        forest = RandomForestRegressor(100, max_features="sqrt", random_state=0)
        model = NetworkProfiler(**QUICK).fit(genes, modulator)
        scores = {
            "varinet": np.abs(model.curves(pairs.to_frame())).mean(axis=1),
            "correlation": genes.corr().abs().stack()[pairs],
            "random forest": np.concatenate(
                [forest.fit(genes.drop(columns=gene), genes[gene]).feature_importances_ for gene in genes]
            ),
        }
        precisions = {method: average_precision_score(truth, score) for method, score in scores.items()}
        yield {"data": name, **precisions, "chance": truth.mean()}


def bands(_):
    """The share of true coefficients inside the 95% band: 50 regulators, 300 samples, 20 data sets."""
    for scenario in ("constant", "1", "flip", "switch", "peak", "classes"):
        yield {
            "scenario": scenario,
            "coverage": np.mean([band_coverage(scenario, FIRST_SEED + k) for k in range(20)]),
        }


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    for check in (prediction, dense, ranking, bands):
        if check.__name__ in sys.argv[2:] or not sys.argv[2:]:
            table = pd.DataFrame(check(Path(sys.argv[1]))).to_markdown(index=False, floatfmt=".3f")
            print(f"{check.__doc__}\n\n{table}\n", flush=True)
