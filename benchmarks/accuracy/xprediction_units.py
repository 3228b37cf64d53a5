"""How often Xprediction finds skill in samples that share donors, with and without being told so."""

import numpy as np
import pandas as pd

from varinet import Xprediction

RUNS = 100


def study(seed, design, effect=0.0, donors=20, each=10):
    """Each donor has its own levels, and `within` also its own response to the class. f0 carries `effect`."""
    rng = np.random.default_rng(seed)
    donor = np.repeat(np.arange(donors), each)
    y = donor % 2 if design == "between" else np.arange(len(donor)) % 2
    x = rng.normal(size=(donors, 2, 8))[donor, y] + 0.3 * rng.normal(size=(len(y), 8))
    if design == "within":
        x += rng.normal(size=(donors, 8))[donor]
    x[:, 0] += effect * y
    return pd.DataFrame(x).add_prefix("f"), pd.Series(y, name="class"), pd.Series(donor, name="donor")


def finds(x, y, units):
    """Whether it beats permuted labels, has an interval above chance, and calls any feature."""
    fit = Xprediction(permutations=19).fit(x, y, units=units)
    auc = fit.performance_.set_index("metric").loc["auc"]
    return fit.summary_["p_permutation"] <= 0.05, auc["lower"] > 0.5, fit.importance_["q"].min() < 0.05


def main():
    for design in ("between", "within"):
        runs = [study(1000 + seed, design) for seed in range(RUNS)]
        print(design, "with units:", np.sum([finds(*run) for run in runs], axis=0), flush=True)
        print(design, "without:", np.sum([finds(x, y, None) for x, y, _ in runs], axis=0), flush=True)


if __name__ == "__main__":
    main()
