"""CPU seconds of a whole `varinet run` on GDSC, beside those of another version of varinet.

Name that version's checkout or its Python: --set 'other="../released"'. The two take turns, after one run
each that compiles their kernels, and the medians are compared."""

import shutil
import sys
from pathlib import Path
from statistics import median

from benchmarks.bench import Bench, python_of, show
from benchmarks.data import drug_responses, gdsc_expression

FULL = {"other": None, "genes": 60, "samples": 900, "modulators": [1, 10], "cores": 2, "repeats": 3}
QUICK = {"genes": 10, "samples": 100, "modulators": [2], "repeats": 1}


def run(
    bench: Bench, other: str | None, genes: int, samples: int, modulators: list[int], cores: int, repeats: int
) -> None:
    if other is None:
        print("No other version was named.\n")
        return
    pythons = {"other": python_of(other), "this": sys.executable}

    expression = gdsc_expression(bench.data)
    responses = drug_responses(bench.data).reindex(expression.index)
    responses = responses[responses.count().nlargest(max(modulators)).index]
    responses = responses.loc[responses.count(axis=1).nlargest(samples).index]
    expression = expression.loc[responses.index].iloc[:, :genes]
    expression.T.round(4).rename_axis("gene").to_csv(bench.work / "expression.tsv", sep="\t")
    responses.rename_axis("sample").to_csv(bench.work / "samples.tsv", sep="\t")

    def seconds(python: Path | str, count: int) -> float:
        shutil.rmtree(bench.work / "run", ignore_errors=True)
        options = ["--expression", "expression.tsv", "--samples", "samples.tsv", "--outdir", "run"]
        options += [f"--modulator={name}" for name in responses.columns[:count]]
        return bench.command(python, "-m", "varinet", "run", *options, "--cores", cores).cpu

    for python in pythons.values():
        seconds(python, 1)
    rows = []
    for count in modulators:
        turns = [[seconds(python, count) for python in pythons.values()] for _ in range(repeats)]
        before, now = map(median, zip(*turns, strict=True))
        rows.append({"modulators": count, "other": before, "this": now, "this / other": now / before})
    show(rows)
