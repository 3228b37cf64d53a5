"""A screen of GDSC's drugs, adjusted for lineage. First each further modulator beside MatrixEQTL's
interaction model on the same lines, pairs and covariates, without either side's reading or setting up. Then
the whole screen from files to its report, at several counts of modulators.
Memory is that of the largest job."""

from dataclasses import replace

import numpy as np
import pandas as pd
import yaml

from benchmarks.bench import Bench, cpu, largest_job, show
from varinet.config.screen import ScreenInputs
from varinet.inputs.prepare import prepare_cohort
from varinet.scanning.gene_sets import choose_sets
from varinet.scanning.run import scan_each

FULL = {"genes": 2000, "compared": 12, "counts": [44, 174, 697], "cores": 2}
QUICK = {"genes": 200, "compared": 2, "counts": [4, 16]}


def run(bench: Bench, genes: int, compared: int, counts: list[int], cores: int) -> None:
    folder = bench.data / "gdsc"
    config = {
        "expression": str(folder / "expression_rma.tsv.gz"),
        "samples": [str(folder / "dose_response.tsv.gz"), str(folder / "Cell_Lines_Details.xlsx")],
        "covariates": ["lineage"],
        **{role: {"most_variable": genes} for role in ("regulators", "targets")},
    }
    cohort = prepare_cohort(ScreenInputs.parse(config))
    names = list(cohort.modulators)

    def spaced(count: int) -> list[str]:
        return [names[at] for at in np.linspace(0, len(names) - 1, min(count, len(names))).astype(int)]

    chosen = spaced(compared + 1)
    few = replace(cohort, modulators={name: cohort.modulators[name] for name in chosen})
    scans = scan_each(few, choose_sets(cohort), names)
    next(scans)  # loads the compiled kernels
    rows = []
    for name in chosen[1:]:
        ours, scan = cpu(lambda: next(scans))
        data = cohort.dataset(name)
        terms = [pd.get_dummies(data.covariates, drop_first=True), data.modulator.values.rank(pct=True)]
        (theirs,) = bench.r_peer(
            "matrixeqtl.R", genes=data.expression.to_numpy().T, terms=np.hstack(terms).astype(float).T
        )["seconds"]
        found = {"modulator": name, "lines": len(data.samples), "findings": len(scan.findings())}
        rows.append(found | {"varinet CPU s": ours, "MatrixEQTL CPU s": float(theirs)})
    if rows:
        times = pd.DataFrame(rows).filter(like="CPU s")
        rows += [{"modulator": how} | times.agg(how).to_dict() for how in ("median", "mean")]
        show([row | {"ratio": row["varinet CPU s"] / row["MatrixEQTL CPU s"]} for row in rows])

    rows = []
    for count in counts:
        named = {"modulators": spaced(count)} if count < len(names) else {}
        (bench.work / "screen.yaml").write_text(yaml.safe_dump(config | named))
        options = "--fit", 0, "--cores", cores, "--outdir", f"screen{count}"
        used = bench.varinet("screen", "--configfile", "screen.yaml", *options)
        megabytes = largest_job(bench.work / f"screen{count}")
        rows.append({"modulators": count, "wall s": used.wall, "CPU s": used.cpu, "MB": megabytes})
    if rows:
        show(rows)
