"""How often a whole screen finds anything when GDSC's responses are shuffled within lineage.

python benchmarks/accuracy/screen_shuffled.py [REPEATS [MODULATORS [GENES]]], from the top of a checkout.
Each repeat draws other drug screens, and shuffles each on its own.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from varinet.config.files import read_config
from varinet.config.model import CALLED
from varinet.config.run import parse_run
from varinet.inputs.prepare import prepare_cohort
from varinet.scanning.gene_sets import choose_sets
from varinet.scanning.run import scan_each
from varinet.store.scan import KINDS, Scan


def main(repeats: int = 40, modulators: int = 20, genes: int = 150) -> None:
    chosen = {role: {"most_variable": genes} for role in ("regulators", "targets")}
    settings = parse_run(read_config(Path("tests/configs/gdsc_screen.yaml")) | chosen)
    cohort = prepare_cohort(settings.inputs())
    sets, lineage = choose_sets(cohort, settings.enrichment), cohort.covariates["lineage"]
    shown, best = [], []
    for repeat in range(repeats):
        random, shuffled = np.random.default_rng(repeat), {}
        for name in random.choice(list(cohort.modulators), modulators, replace=False).tolist():
            values = cohort.modulators[name].sources[name].dropna()
            values = values.groupby(lineage, observed=True).transform(random.permutation)
            shuffled[name] = replace(
                cohort.modulators[name], sources=values.reindex(cohort.samples).to_frame()
            )
        scan = Scan.join(list(scan_each(replace(cohort, modulators=shuffled), sets, cohort.modulators)))
        found = scan.across().modulators()
        shown.append(found[list(KINDS)].any().to_dict() | {"network": (found["q_network"] < CALLED).any()})
        best.append(scan.best())
    alone = pd.concat(best)
    print(f"{repeats} repeats of {modulators} modulators, {genes} genes and {len(sets.table)} sets")
    table = {
        "repeats with a finding": pd.DataFrame(shown).sum(),
        "share of modulators with one, each alone": (alone < CALLED).mean().round(3),
        "least p of all, by Bonferroni": (alone.min() * alone.count()).clip(upper=1).round(3),
    }
    print(pd.DataFrame(table).to_markdown())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
