"""A made-up cohort in which regulators drive some of the targets that a prior lists for them."""

import numpy as np
import pandas as pd

ACTIVE, LISTED = 8, 16


def regulated(n=300, regulators=4, seed=0):
    """Expression, the prior, the true activities, and a tissue that moves every gene."""
    rng = np.random.default_rng(seed)
    samples = [f"s{i:04}" for i in range(n)]
    tissue = pd.Series(rng.choice(list("abc"), n), samples, name="tissue")
    true = pd.DataFrame(rng.normal(size=(n, regulators)), samples, [f"R{j}" for j in range(regulators)])
    genes, prior = {}, []
    for name, level in true.items():
        genes[name] = level + 0.5 * rng.normal(size=n)
        for k in range(LISTED):
            sign = -1 if k % 4 == 3 else 1
            genes[f"{name}t{k:02}"] = sign * level * (k < ACTIVE) + rng.normal(size=n)
            prior.append((name, f"{name}t{k:02}", sign))
    expression = pd.DataFrame(genes, samples)
    expression += pd.get_dummies(tissue).to_numpy() @ rng.normal(size=(3, expression.shape[1]))
    return expression, pd.DataFrame(prior, columns=["source", "target", "weight"]), true, tissue
