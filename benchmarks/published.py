"""CPU seconds of `preset: published` for one target and position on GDSC, beside another version of varinet.

Name that version as for `release`. Each side's time holds the kernels' Gram matrices, which its targets
share. A fit is the same if no strength differs by 1e-5."""

import sys

import numpy as np

from benchmarks.bench import Bench, python_of, show
from benchmarks.data import gdsc

FULL = {"other": None, "regulators": 2000, "targets": 16, "positions": 7}
QUICK = {"regulators": 50, "targets": 2, "positions": 2}
SCRIPT = """
import sys, time
import numpy as np, pandas as pd
from varinet import NetworkProfiler
regulators, positions = map(int, sys.argv[1:])
expression = pd.read_csv("expression.tsv", sep="\\t", index_col=0).T
modulator = pd.read_csv("samples.tsv", sep="\\t", dtype={"sample": str}).set_index("sample")
x, y = expression.columns[:regulators], expression.columns[regulators:]
bare = {"subsamples": 0, "validate_fit": False, "test_variation": False}
model = NetworkProfiler("published", cores=1, progress=False, grid=positions, **bare)
model.fit(expression[:200], modulator[:200], x[:300], y[:1])  # compiles the kernels
start = time.process_time()
model.fit(expression, modulator, x, y)
print(time.process_time() - start)
pairs = pd.MultiIndex.from_product([y, x], names=["target", "regulator"]).to_frame(index=False)
lines = modulator.iloc[:, 0].sort_values().index
np.save("curves.npy", model.curves(pairs, lines[:: len(lines) // 20]).reshape(len(y), -1))
"""


def run(bench: Bench, other: str | None, regulators: int, targets: int, positions: int) -> None:
    gdsc(bench.data, regulators, targets).write(bench.work)
    rows, curves = [], []
    for name, python in {"this": sys.executable, **({"other": python_of(other)} if other else {})}.items():
        seconds = float(bench.command(python, "-c", SCRIPT, regulators, positions).output)
        rows.append({"version": name, "CPU s a target and position": seconds / targets / positions})
        curves.append(np.load(bench.work / "curves.npy"))
    if other:
        ours, theirs = (row["CPU s a target and position"] for row in rows)
        same = (np.abs(curves[0] - curves[1]).max(axis=1) < 1e-5).sum()
        rows[1] |= {
            "times this": theirs / ours,
            "targets whose fits are all the same": f"{same} of {targets}",
        }
    show(rows)
