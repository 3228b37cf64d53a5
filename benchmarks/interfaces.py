"""Wall seconds of each feature through Python, the command line and Snakemake, on TCGA's breast tumours.

A size is the count of most variable genes, which regulate each other, and of tumours. Python's time is that
of the call in a running session. The other two go from the files to the report, with every other analysis.
METABRIC is the second cohort. `only` keeps the rows whose name holds that text."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import yaml

from benchmarks.bench import Bench, show, wall
from varinet import NetworkProfiler, Xprediction, replicate, scan, survival
from varinet.paths import ROOT

FULL = {"sizes": [[100, 250], [1000, 769]], "cores": 2, "only": ""}
QUICK = {"sizes": [[30, 120]], "only": "a number"}
SCREENED = ["er", "her2_ihc", "age", "TP53_mut", "PIK3CA_mut", "GATA3_mut", "CDH1_mut", "PTEN_mut"]


class Feature(NamedTuple):
    config: dict[str, Any]
    call: Callable[[], object]


def read(folder: Path) -> list[pd.DataFrame]:
    return [
        pd.read_csv(folder / name, sep="\t", index_col=0) for name in ("expression.tsv.gz", "samples.tsv")
    ]


def features(data: Path, expression: pd.DataFrame, samples: pd.DataFrame, cores: int) -> dict[str, Feature]:
    def fit(modulator: Any, settings: dict[str, Any] | None = None, **given: Any) -> NetworkProfiler:
        return NetworkProfiler(cores=cores, progress=False, **settings or {}).fit(
            expression, modulator, **given
        )

    def one(*columns: str, **config: Any) -> dict[str, Any]:
        return {"modulators": [{"name": "m", "columns": list(columns)}], **config}

    prior, published = data / "genes/collectri_human.tsv.gz", {"preset": "published", "grid": 5}
    few, lived = list(expression.columns[:10]), ["os_months", "os_event"]
    return {
        "a number": Feature(one("age"), lambda: fit(samples["age"])),
        "five classes": Feature(one("pam50"), lambda: fit(samples["pam50"])),
        "survival, with a covariate": Feature(
            {"modulators": [{"name": "m", "kind": "survival", "columns": lived}], "covariates": ["pam50"]},
            lambda: fit(survival(*(samples[name] for name in lived)), covariates=samples["pam50"]),
        ),
        "two classes, with a prior": Feature(
            one("er", prior=str(prior)), lambda: fit(samples["er"], prior=prior)
        ),
        "two numbers, with Xprediction": Feature(
            one("age", "os_months", xprediction={"outcome": "TP53_mut"}),
            lambda: Xprediction().fit(fit(samples[["age", "os_months"]]), samples["TP53_mut"]),
        ),
        "published: 10 targets, 5 points": Feature(
            one("age", model=published, targets=few), lambda: fit(samples["age"], published, targets=few)
        ),
        "a screen of 8 columns": Feature(
            {"modulators": SCREENED, "screen": {"fit": 0}}, lambda: scan(expression, samples[SCREENED])
        ),
    }


def measure(bench: Bench, genes: int, count: int, cores: int, only: str) -> list[dict[str, Any]]:
    expression, samples = read(bench.data / "cohorts/tcga_brca_rnaseq")
    expression = expression[expression.var().nlargest(genes).index][:count]
    folder, size = bench.work / f"{genes}x{count}", f"{genes:,} × {count:,}"
    folder.mkdir()
    files = {"expression": folder / "expression.tsv", "samples": folder / "samples.tsv"}
    expression.to_csv(files["expression"], sep="\t")
    samples.to_csv(files["samples"], sep="\t")
    snakemake = partial(bench.command, sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile")

    def through(command: Callable[..., Any], config: dict[str, Any], outdir: str) -> float:
        config = {key: str(path) for key, path in files.items()} | config | {"outdir": str(folder / outdir)}
        (folder / "config.yaml").write_text(yaml.safe_dump(config))
        return command("--configfile", folder / "config.yaml", "--cores", cores).wall

    rows, results = [], {}
    for name, (config, call) in features(bench.data, expression, samples, cores).items():
        if only in name:
            seconds, results[name] = wall(call)
            times = {
                "Python": seconds,
                "command line": through(partial(bench.varinet, "run"), config, name),
                "Snakemake": through(snakemake, config, f"{name} again"),
            }
            rows.append({"feature": name, "size": size} | times)
    if (first := "five classes") in results:
        second = bench.data / "cohorts/metabric"
        values, columns = read(second)
        options = "--expression", second / "expression.tsv.gz", "--samples", second / "samples.tsv"
        times = {
            "Python": wall(lambda: replicate(results[first], values, columns["pam50"]).edges())[0],
            "command line": bench.varinet(
                "apply", folder / first, *options, "--outdir", folder / "second"
            ).wall,
        }
        rows.append({"feature": "those classes in a second cohort", "size": size} | times)
    return rows


def run(bench: Bench, sizes: list[list[int]], cores: int, only: str) -> None:
    measure(bench, 100, 250, cores, only or "Xprediction")  # compiles the kernels and loads the GO sets
    show([row for genes, count in sizes for row in measure(bench, genes, count, cores, only)])
