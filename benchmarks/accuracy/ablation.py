"""What each part of the default estimator pays: it is taken out, and the same seeded measures are repeated.

python benchmarks/accuracy/ablation.py DATA
"""

import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from scores import dense_truth, held_out, real_sets, simulated

from varinet.model import compare, planning, shared
from varinet.model.validation import ROUNDS

SEED = 7000
CELLS = [
    ("1", 100, 12),
    ("flip", 50, 12),
    ("switch", 50, 12),
    ("peak", 50, 12),
    ("1", 500, 24),
    ("flip", 500, 8),
]
REAL = {"GDSC": "GDSC AML genes, quizartinib", "scode": "scode_mesc", "beeline": "beeline_gsd"}
# The rounds of reweighting on sparse and on real data, and the constants to change.
VARIANTS = {
    "The default": (ROUNDS, 0, []),
    "Never reweighted": (0, 0, []),
    "Always reweighted": (ROUNDS, ROUNDS, []),
    "No 2 standard errors in the weights": (ROUNDS, 0, [(shared, "OPEN_DOOR", 0.0)]),
    "`gic` not averaged over penalties": (ROUNDS, 0, [(compare, "NEIGHBOURS", np.eye(7)[3])]),
    "No own curves": (ROUNDS, 0, [(shared, "PLAUSIBLE", np.inf)]),
    "No common curve": (ROUNDS, 0, [(shared.SharedEstimator, "_common_curve", lambda *_: [])]),
    "No start of it from a slope": (ROUNDS, 0, [(shared, "DIFFUSE", np.inf)]),
    "Its passes as strict as the end": (ROUNDS, 0, [(shared, "PASS_STRICTNESS", 0.0)]),
    "No zeros in curves": (ROUNDS, 0, [(shared, "OFF", 0.0)]),
}


def fixed(rounds):
    """In place of the cross-validation, which would double the time and blur the comparison."""
    return patch.object(planning, "validate", lambda problem, plan, *_: replace(plan, rounds=rounds))


def measure(data, sparse, dense):
    with fixed(sparse):
        scores = {
            f"{name}, {size}": simulated(name, size, range(SEED, SEED + repeats))
            for name, size, repeats in CELLS
        }
    with fixed(dense):
        errors = {short: held_out(*real_sets(data)[name], SEED) for short, name in REAL.items()}
        errors["dense"] = dense_truth(data, "slope", SEED)
    balanced = np.mean([score.balanced for cell, score in scores.items() if "peak" not in cell])
    return {"balanced": balanced} | {cell: score.error for cell, score in scores.items()} | errors


if __name__ == "__main__":
    rows = {}
    for name, (sparse, dense, changes) in VARIANTS.items():
        with ExitStack() as stack:
            for change in changes:
                stack.enter_context(patch.object(*change))
            rows[name] = measure(Path(sys.argv[1]), sparse, dense)
    table = pd.DataFrame(rows).T
    table.iloc[:, 1:] /= table.iloc[0, 1:]
    print(table.to_markdown(floatfmt=["", ".3f", *[".2f"] * len(CELLS), *[".3f"] * len(REAL), ".2f"]))
