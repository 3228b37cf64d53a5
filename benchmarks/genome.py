"""A genome-sized run through Snakemake, from text files to the report, and reading from its store.

The expression is generated with GDSC's correlation. Each read is timed in a new process, less imports."""

import sys

from benchmarks.bench import Bench, largest_job, show
from benchmarks.data import generated

FULL = {"regulators": 2000, "targets": 20_000, "samples": 1000, "cores": 2}
QUICK = {"regulators": 100, "targets": 100, "samples": 200}
READ = """
import time
from varinet import load
start = time.perf_counter()
model = load("run")
{}
print(time.perf_counter() - start)
"""
READS = {
    "one sample's network": "model.network(model.samples_[0])",
    "one target's edges in every sample": "model.effects(model.targets_[-1])",
    "one regulator's edges": "model.edges(regulator=model.regulators_[0])",
}


def run(bench: Bench, regulators: int, targets: int, samples: int, cores: int) -> None:
    options = [*generated(bench.data, regulators, targets, samples).write(bench.work), "--cores", cores]
    estimate = bench.varinet("check", *options).output
    used = bench.varinet("run", *options)

    def megabytes(folder: str) -> float:
        return sum(path.stat().st_size for path in (bench.work / folder).rglob("*")) / 1e6

    figures = {
        f"minutes on {cores} cores": used.wall / 60,
        "CPU minutes": used.cpu / 60,
        "memory of the largest job, MB": largest_job(bench.work / "run"),
        "store, MB": megabytes("run/store"),
        "whole run folder, MB": megabytes("run"),
        "report, MB": (bench.work / "run/report.html").stat().st_size / 1e6,
    }
    for name, code in READS.items():
        figures[f"seconds to load and read {name}"] = float(
            bench.command(sys.executable, "-c", READ.format(code)).output
        )
    show([{"measure": name, "value": value} for name, value in figures.items()])
    print(f"`varinet check` had said:\n\n```\n{estimate.strip()}\n```\n")
