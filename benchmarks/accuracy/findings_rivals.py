"""The scan beside other methods, and in a second cohort. limma is R's: Debian's r-bioc-limma.

python benchmarks/accuracy/findings_rivals.py DATA [dcanr] [levels] [breast]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from fisher import fisher_z
from scipy import stats
from sklearn.metrics import average_precision_score

from varinet import replicate, scan

sys.path.insert(0, str(Path(__file__).parents[2]))
sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))
from real_data import cohort, gdsc_expression, gdsc_lines
from scan_trials import sizes

from benchmarks.bench import Bench


def dcanr(data):
    """Average precision on dcanr_sim102, beside Fisher's z and the best of its authors' 12 stored methods."""
    folder, genes = data / "cohorts/dcanr_sim102", cohort(data, "dcanr_sim102")
    stored = pd.read_csv(folder / "rival_scores.tsv", sep="\t").set_index(["condition", "method"])
    for condition, truth in pd.read_csv(folder / "pairs.tsv.gz", sep="\t").groupby("condition"):
        knocked_down = cohort(data, "dcanr_sim102", "samples.tsv")[f"{condition}_knockdown"]
        pairs, z = scan(genes, knocked_down).pairs(), fisher_z(genes, knocked_down > 0)
        fisher = np.abs(z[genes.columns.get_indexer(truth.gene_a), genes.columns.get_indexer(truth.gene_b)])
        for kind, known in (("coexpression", "association"), ("direct", "direct")):
            rivals = stored.loc[condition, f"ap_{known}"]
            yield {
                "knock-down": condition,
                "truth": known,
                "varinet": average_precision_score(truth[known], sizes(pairs, kind, truth)),
                "Fisher's z": average_precision_score(truth[known], fisher),
                "best stored": f"{rivals.max():.3f} ({rivals.idxmax()})",
            }


def levels(data):
    """Levels of 6,806 GDSC genes within lineage, beside limma on the response's ranks."""
    lines, expression = gdsc_lines(data).dropna(), gdsc_expression(data, "expression_rma")
    lines = lines.loc[lines.index.intersection(expression.index)]
    expression, responses = expression.loc[lines.index], lines.drop(columns="lineage")
    with tempfile.TemporaryDirectory() as work:
        given = {"y": expression, "z": pd.get_dummies(lines.lineage), "u": responses.rank(pct=True)}
        given = {name: table.to_numpy(float) for name, table in given.items()}
        limma = Bench(data, Path(), Path(work)).r_peer("limma_levels.R", **given)
    for drug, t, p in zip(
        responses, *(limma[name].reshape(responses.shape[1], -1) for name in "tp"), strict=True
    ):
        found = scan(expression, responses[drug], ["TP53", "MYC"], covariates=lines.lineage)
        ours = found.genes().set_index("gene").reindex(expression.columns)
        called, theirs = (ours.q_level < 0.05).to_numpy(), stats.false_discovery_control(p) < 0.05
        yield {
            "drug": drug,
            "varinet": called.sum(),
            "limma": theirs.sum(),
            "both": (called & theirs).sum(),
            "correlation of scores": ours.level.corr(pd.Series(t, ours.index)),
        }


def breast(data):
    """METABRIC's findings in TCGA: scanned on the 163 genes that both have, and on all 489."""
    (first, tumours), (second, others) = (
        (cohort(data, name), cohort(data, name, "samples.tsv")) for name in ("metabric", "tcga_brca_rnaseq")
    )
    for genes in (first.columns.intersection(second.columns), first.columns):
        for column in ("er", "TP53_mut"):
            findings = replicate(scan(first[genes], tumours[column]), second, others[column]).findings()
            for kind, own in findings[findings.verdict != "not measured"].groupby("kind", sort=False):
                yield {
                    "genes": len(genes),
                    "modulator": column,
                    "kind": kind,
                    "found": len(own),
                    "replicate": (own.verdict == "replicates").sum(),
                    "same sign": (own.second.dropna() > 0).mean(),
                }


if __name__ == "__main__":
    for check in (dcanr, levels, breast):
        if check.__name__ in sys.argv[2:] or not sys.argv[2:]:
            table = pd.DataFrame(check(Path(sys.argv[1]))).to_markdown(index=False, floatfmt=".3f")
            print(f"{check.__doc__}\n\n{table}\n", flush=True)
