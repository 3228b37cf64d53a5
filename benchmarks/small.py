"""Small jobs on GDSC, as a user waits for them: the median of the wall seconds."""

import os
import sys
from collections.abc import Callable
from statistics import median

from benchmarks.bench import Bench, show, wall
from benchmarks.data import gdsc
from varinet import NetworkProfiler

FULL = {"genes": 60, "samples": 600, "repeats": 5, "compilation": True}
QUICK = {"genes": 20, "samples": 200, "repeats": 1, "compilation": False}
SCRIPT = """
import pandas as pd
from varinet import NetworkProfiler
expression = pd.read_csv("expression.tsv", sep="\\t", index_col=0).T
modulator = pd.read_csv("samples.tsv", sep="\\t", dtype={"sample": str}).set_index("sample")
NetworkProfiler(progress=False).fit(expression, modulator)
"""


def run(bench: Bench, genes: int, samples: int, repeats: int, compilation: bool) -> None:
    problem = gdsc(bench.data, genes, samples=samples)
    options = problem.write(bench.work)

    def fit() -> float:
        return wall(lambda: NetworkProfiler(progress=False).fit(*problem.arguments()))[0]

    def typical(seconds: Callable[[], float]) -> float:
        return median(seconds() for _ in range(repeats))

    fit()  # compiles the kernels, if this installation has not yet
    figures = {
        "fit in a Python session": typical(fit),
        "a new Python process that reads the files and fits": typical(
            lambda: bench.command(sys.executable, "-c", SCRIPT).wall
        ),
        "`varinet run` on two cores, report included (one run)": bench.varinet(
            "run", *options, "--cores", 2
        ).wall,
        "`varinet --help`": typical(lambda: bench.varinet("--help").wall),
    }
    if compilation:
        empty = os.environ | {"NUMBA_CACHE_DIR": str(bench.work / "cache")}
        figures["the new process once per installation, when it compiles (one run)"] = bench.command(
            sys.executable, "-c", SCRIPT, env=empty
        ).wall
    show([{"job": name, "seconds": seconds} for name, seconds in figures.items()])
