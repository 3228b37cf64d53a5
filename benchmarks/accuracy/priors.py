"""Priors, activities and single samples on real data.

python benchmarks/accuracy/priors.py DATA [drivers] [coherence] [ranking] [with_prior] [shuffled]
    [switched_off] [interferon]

`drivers` needs decoupler, in this Python or in the one that PEER_PYTHON names.
"""

import os
import subprocess
import sys
import tempfile
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score

from varinet import NetworkProfiler, Profiles, activity, scan

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))
from real_data import cohort, gdsc_expression

QUICK = {"subsamples": 0, "validate_fit": False, "progress": False}
AS_GIVEN = {"transform": "none"}
EDGE, DRAWS = ["regulator", "target"], 10
# Model-labelled from textbook pathways: the lesions that raise (+1) or lower (−1) each regulator's activity.
DRIVERS = {
    "TP53": (-1, "TP53_mut"),
    "NFE2L2": (1, "KEAP1_mut|NFE2L2_mut"),
    "E2F1": (1, r"RB1_mut|loss.*\bRB1\b"),
    "ELK1": (1, "BRAF_mut|KRAS_mut|NRAS_mut"),
    "TCF7L2": (1, "APC_mut|CTNNB1_mut"),
    "HIF1A": (1, "VHL_mut"),
    "SMAD4": (-1, "SMAD4_mut"),
    "FOXO3": (-1, r"PTEN_mut|PIK3CA_mut|loss.*\bPTEN\b"),
    "MYC": (1, r"gain.*\bMYC\b"),
    "MYCN": (1, r"gain.*\bMYCN\b"),
    "CREB1": (1, "STK11_mut"),
    "FLI1": (1, "EWSR1-FLI1_mut"),
    "STAT5A": (1, "BCR-ABL_mut|FLT3_mut"),
    "MITF": (1, r"gain.*\bMITF\b"),
}


@cache
def _gdsc(data):
    """Expression, tissue, lesions and CollecTRI."""
    expression = gdsc_expression(data, "expression_rma").rename(index=str)
    lesions, lines = (
        pd.read_csv(data / "gdsc" / name, sep="\t", index_col=0).rename(index=str)
        for name in ("genomic_features.tsv.gz", "mutations.tsv")
    )
    shared = expression.index.intersection(lines.index)
    prior = pd.read_csv(data / "genes/collectri_human.tsv.gz", sep="\t")
    return expression.loc[shared], lines["TISSUE"][shared], lesions.loc[shared], prior


def _within(table, tissue):
    return table - table.groupby(tissue).transform("mean")


def _ulm(expression, prior):
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("in.npz", "out.npy")]
        columns = {
            name: column.to_numpy(float if name == "weight" else str) for name, column in prior.items()
        }
        np.savez(files[0], expression=expression, genes=expression.columns.to_numpy(str), **columns)
        script = Path(__file__).parents[1] / "peers" / "decoupler_ulm.py"
        subprocess.run([os.environ.get("PEER_PYTHON", sys.executable), script, *files], check=True)
        return pd.DataFrame(np.load(files[1]), expression.index, sorted(set(prior["source"])))


def drivers(data):
    """AUC of a regulator's activity for its known lesions, within tissue. ULM gets the same centred genes."""
    expression, tissue, lesions, prior = _gdsc(data)
    centred = _within(expression, tissue)
    scores = {
        "varinet": activity(expression, prior, tissue),
        "ULM": _within(_ulm(centred / centred.std(), prior[prior["source"].isin(DRIVERS)]), tissue),
    }
    rows = []
    for name, (sign, pattern) in DRIVERS.items():
        hit = lesions.filter(regex=f"^({pattern})").max(axis=1) > 0
        areas = {method: roc_auc_score(hit, sign * table[name]) for method, table in scores.items()}
        rows.append({"regulator": name, "lines": str(hit.sum()), **areas})
    return [*rows, {"regulator": "mean", "lines": "", **pd.DataFrame(rows)[list(scores)].mean()}]


def coherence(data):
    """The sets that lose most coherence with TP53 mutation, within tissue."""
    expression, tissue, lesions, prior = _gdsc(data)
    hallmarks, regulators = data / "genes/hallmark_v7.0.gmt.gz", {"most_variable": 300}
    sets = scan(
        expression, lesions["TP53_mut"], regulators, covariates=tissue, prior=prior, sets=hallmarks
    ).sets()
    return sets.nsmallest(8, "coherence")[["name", "source", "size", "coherence", "q_coherence"]].to_dict(
        "records"
    )


def _static(data, name):
    genes, modulator = cohort(data, name), None
    if name == "beeline_gsd":
        modulator = cohort(data, name, "samples.tsv")["PseudoTime1"].dropna()
        genes = genes.loc[modulator.index]
    pairs = pd.MultiIndex.from_tuples([(r, t) for t in genes for r in genes if r != t], names=EDGE)
    known = cohort(data, name, "network.tsv").reset_index().iloc[:, :2]
    return genes, modulator, pairs, pairs.isin(pd.MultiIndex.from_frame(known))


def _ranked(genes, modulator, pairs, prior=None):
    model = NetworkProfiler(**QUICK).fit(genes, modulator, prior=prior, cleaning=AS_GIVEN)
    return model.ranking().set_index(EDGE)["score"].reindex(pairs, fill_value=0).to_numpy()


def ranking(data):
    """Average precision against the true directed network, with no prior."""
    for name in ("dream4_net1", "dream4_net2", "beeline_gsd", "scode_mesc", "dcanr_sim102"):
        genes, modulator, pairs, truth = _static(data, name)
        scores = {
            "varinet": _ranked(genes, modulator, pairs),
            "correlation": genes.corr().abs().stack()[pairs],
        }
        precisions = {method: average_precision_score(truth, score) for method, score in scores.items()}
        yield {"data": name, **precisions, "chance": truth.mean()}


def _half_true(truth, rng):
    listed, half = np.zeros(len(truth), bool), truth.sum() // 2
    for among in (truth, ~truth):
        listed[rng.choice(np.flatnonzero(among), half, replace=False)] = True
    return listed


def with_prior(data):
    """Average precision with a prior of half the true edges and as many false ones: means of 10 draws."""
    for name in ("dream4_net1", "dream4_net2"):
        genes, _, pairs, truth = _static(data, name)
        alone, rows = _ranked(genes, None, pairs), []
        for seed in range(DRAWS):
            rng = np.random.default_rng(100 + seed)
            listed = _half_true(truth, rng)
            prior = pairs[listed].to_frame(index=False)
            both = _ranked(genes, None, pairs, prior)
            renamed = prior.replace(dict(zip(genes, rng.permutation(genes.columns), strict=True)))
            scores = {"data alone": alone, "prior alone": listed, "both": both}
            scores["shuffled prior"] = _ranked(genes, None, pairs, renamed)
            row = {label: average_precision_score(truth, score) for label, score in scores.items()}
            for label, score in (("outside, data alone", alone), ("outside, both", both)):
                row[label] = average_precision_score(truth[~listed], score[~listed])
            rows.append(row)
        table = pd.DataFrame(rows)
        yield {"data": name, **table.mean(), "both, worst draw": table["both"].min()}


def shuffled(data):
    """Runs, of 40, with a false pair: 150 GDSC genes, and a modulator that is noise."""
    expression, tissue, _, prior = _gdsc(data)
    inside = prior[prior["source"].isin(expression.columns) & prior["target"].isin(expression.columns)]
    genes = pd.concat([inside["source"], inside["target"]]).value_counts().index[:150]
    real, rng = inside[inside["source"].isin(genes) & inside["target"].isin(genes)], np.random.default_rng(0)
    noise = pd.DataFrame(rng.normal(size=(len(expression), 40)), expression.index).add_prefix("m")
    strongest = _within(expression[genes], tissue).corr().abs().stack().nlargest(750).index[150:]
    priors = {
        "none": None,
        "CollecTRI": real,
        "CollecTRI, shuffled": real.assign(target=rng.permutation(real["target"])),
        "the 300 most correlated pairs": strongest.to_frame(index=False, name=EDGE),
    }
    for label, given in priors.items():
        found = pd.concat(
            scan(expression[genes], column, covariates=tissue, prior=given).modulators()
            for _, column in noise.items()
        )
        yield {"prior": label, **(found[["direct", "coexpression"]] > 0).sum()}


def _lioness(values, regulator, targets, signs):
    """Each sample's signed sum of a regulator's edges, n·r − (n − 1)·r without the sample."""
    x, y, n = values[regulator].to_numpy()[:, None], values[targets].to_numpy(), len(values)
    x, y = x - x.mean(), y - y.mean(axis=0)
    whole, without = (
        ((x * y).sum(axis=0) - own * x * y)
        / np.sqrt(((x * x).sum() - own * x * x) * ((y * y).sum(axis=0) - own * y * y))
        for own in (0, n / (n - 1))
    )
    return pd.Series((n * whole - (n - 1) * without) @ signs, values.index)


def _outlying(scores):
    return (scores - scores.median()).abs().rank(ascending=False, pct=True) <= 0.05


def switched_off(data):
    """Shares flagged at 5%. A real gene drives a third of its CollecTRI targets, but is off in 2% of lines.

    A deviation of its own adds `effect` deviations to each, and "off" lies three below its mean. Its
    transcript goes too (silenced), or stays (dead). 700 lines are fitted, and the others are new.
    """
    expression, tissue, _, prior = _gdsc(data)
    prior, rng = (
        prior[prior["target"].isin(expression.columns)].query("source != target"),
        np.random.default_rng(0),
    )
    sizes = prior["source"][prior["source"].isin(expression.columns)].value_counts()
    chosen = rng.choice(sizes.index[sizes.between(30, 60)], 20, replace=False)
    prior = prior[prior["source"].isin(chosen)]
    genes = pd.Index(prior["target"]).union(chosen).unique()
    fitted, deviation = (
        expression.index.isin(rng.choice(expression.index, 700, False)),
        _within(expression, tissue).std(),
    )
    for effect, how in product((0.5, 1.0), ("silenced", "dead")):
        values, off = expression[genes].copy(), {}
        for name in chosen:
            off[name] = pd.Series(rng.permutation(len(values)) < 0.02 * len(values), values.index)
            level = _within(expression[name], tissue) / deviation[name]
            for _, target, sign in (
                prior[prior["source"] == name].sample(frac=1 / 3, random_state=0).to_numpy()
            ):
                values[target] += effect * sign * deviation[target] * level.mask(off[name], -3)
            if how == "silenced":
                values[name] -= off[name] * (level + 3) * deviation[name]
        profiles = Profiles(
            NetworkProfiler(**QUICK).fit(
                values[fitted], None, chosen, covariates=tissue, prior=prior, cleaning=AS_GIVEN
            )
        )
        found = pd.concat([profiles.unusual(), profiles.unusual(values[~fitted], tissue)])
        found, off = found[found["kind"] == "regulator"], pd.DataFrame(off)
        flagged = pd.crosstab(found["sample"], found["name"]).reindex_like(off) > 0
        centred = _within(values, tissue)
        degrees = pd.DataFrame(
            {
                name: _lioness(centred, name, own["target"], own["weight"])
                for name, own in prior.groupby("source")
            }
        )[off.columns]
        rival = _outlying(degrees)
        for method, flags, among in (
            ("fitted", flagged, fitted),
            ("new", flagged, ~fitted),
            ("LIONESS", rival, slice(None)),
        ):
            hit, truth = flags[among].to_numpy(), off[among].to_numpy()
            yield {
                "effect": effect,
                "regulator": how,
                "lines": method,
                "found": hit[truth].mean(),
                "others": hit[~truth].mean(),
            }


def interferon(data):
    """Shares flagged at 5% among interferon-treated monocytes, of which 2% were really left untreated."""
    counts, cells = cohort(data, "kang_ifnb", "counts.tsv.gz"), cohort(data, "kang_ifnb", "samples.tsv")
    cells, rng = cells[cells["cell_class"] == "CD14 Mono"], np.random.default_rng(0)
    treated, others = (cells.index[cells["stim"] == state] for state in (1, 0))
    counts = counts.loc[cells.index]
    values = np.log1p(1e4 * counts.div(counts.sum(axis=1), axis=0))
    values, prior = values.loc[:, (counts.loc[treated] > 0).mean() > 0.1], _gdsc(data)[3]
    prior = prior[prior["target"].isin(values.columns)].query("source != target")
    regulators, rows = ["IRF1", "IRF7", "STAT1", "STAT2"], []
    for _ in range(3):
        off = rng.choice(others, round(len(treated) / 49), replace=False)
        mixed = values.loc[treated.union(off)]
        depth, truth = np.log(counts.loc[mixed.index].sum(axis=1)).rename("depth"), mixed.index.isin(off)
        model = NetworkProfiler(**QUICK).fit(
            mixed, None, regulators, covariates=depth, prior=prior, cleaning=AS_GIVEN
        )
        found = Profiles(model).unusual().query("kind == 'regulator'")
        for name in regulators:
            own, hit = (
                prior[prior["source"] == name],
                mixed.index.isin(found["sample"][found["name"] == name]),
            )
            rival = _outlying(_lioness(mixed, name, own["target"], own["weight"]))
            shares = {"found": hit[truth], "others": hit[~truth], "LIONESS found": rival[truth]}
            rows.append({"regulator": name} | {label: flags.mean() for label, flags in shares.items()})
    print(f"{truth.sum()} of {len(truth)} cells are untreated.")
    return pd.DataFrame(rows).groupby("regulator").mean().reset_index()


if __name__ == "__main__":
    for check in (drivers, coherence, ranking, with_prior, shuffled, switched_off, interferon):
        if check.__name__ in sys.argv[2:] or not sys.argv[2:]:
            table = pd.DataFrame(check(Path(sys.argv[1]))).to_markdown(index=False, floatfmt=".3f")
            print(f"{check.__doc__}\n\n{table}\n", flush=True)
