"""The scan on nulls and planted truths.

python benchmarks/accuracy/findings.py DATA [RUNS] [CHECK ...]

The checks are nulls, shuffled, donors, edges, neighbours and regulators; by default all, with 100 runs.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from varinet import scan
from varinet.inputs.align import align_cohort
from varinet.store.scan import KINDS

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))  # the tests run smaller twins of these checks
import made_up
import scan_trials as trials
from fisher import fisher_calls
from real_data import cohort, gdsc_expression, gdsc_lines

FIRST_SEED = 7000


def _seeds(runs):
    return range(FIRST_SEED, FIRST_SEED + runs)


def _with_findings(scans):
    rows = pd.concat([found.modulators() for found in scans])
    counts = {kind: int((rows[kind] > 0).sum()) for kind in KINDS}
    return counts | {
        "network": int((rows.q_network < 0.05).sum()),
        "withheld": int((rows.withheld != "").sum()),
    }


def nulls(data, runs):
    """Runs with a call when no edge changes."""
    shown = ("direct", "wiring", "withheld")
    for make in made_up.NULLS:
        given = [make(np.random.default_rng(seed)) for seed in _seeds(runs)]
        counts = _with_findings(scan(**made_up.both_ways(own)) for own in given)
        one_way = _with_findings(scan(**own) for own in given)["direct"] if "targets" in given[0] else None
        yield {"null": make.__name__, "direct, one way": one_way} | {kind: counts[kind] for kind in shown}
    for kind in trials.REAL_NULLS:
        counts = _with_findings(trials.real_null(data, kind, seed) for seed in _seeds(runs))
        yield {"null": f"GDSC, {kind}"} | {kind: counts[kind] for kind in shown}


def _fisher(whole):
    upper = {name: own.sources.iloc[:, 0].dropna() for name, own in whole.modulators.items()}
    upper = [own.cat.codes > 0 if own.dtype == "category" else own > own.mean() for own in upper.values()]
    return sum(fisher_calls(whole.expression.loc[own.index], own) > 0 for own in upper)


def shuffled(data, runs):
    """Runs with each kind of finding when the modulator is shuffled: the 200 most variable genes."""
    genes, lines = {"most_variable": 200}, gdsc_lines(data).dropna(subset="lineage")
    mutations = pd.read_csv(data / "gdsc/mutations.tsv", sep="\t", dtype={"COSMIC_ID": str}, index_col=0)
    tumours, gdsc = cohort(data, "metabric", "samples.tsv"), gdsc_expression(data, "expression_rma")
    cases = {
        "GDSC, quizartinib": (gdsc, lines.quizartinib, lines.lineage),
        "GDSC, SMAD4 mutation": (gdsc, mutations.SMAD4_mut.reindex(lines.index), lines.lineage),
        "METABRIC, ER": (cohort(data, "metabric"), tumours.er, None),
    }
    for name, (expression, values, groups) in cases.items():
        values = values.dropna()
        shuffles = trials.shuffled_within(values, values * 0 if groups is None else groups, runs, FIRST_SEED)
        whole = align_cohort(expression, shuffles, genes, genes, groups)
        yield {"data": name, **_with_findings(trials.one_by_one(whole)), "Fisher's z": _fisher(whole)}


def donors(data, runs):
    """Runs with each kind of finding when kang_control's donors are split at random: 40 genes."""
    for declared in (True, False):
        counts = _with_findings(trials.donor_splits(data, runs, FIRST_SEED + declared, declared=declared))
        yield {"donor": "the unit" if declared else "only a column", **counts}
    (counts, cells), rng = trials.kang_control(data), np.random.default_rng(FIRST_SEED)
    values = np.log1p(2000 * counts.div(counts.sum(axis=1), axis=0))
    values, donors = values[values.var().nlargest(40).index], cells.donor.unique()
    calls = [fisher_calls(values, cells.donor.isin(rng.permutation(donors)[:4])) for _ in range(runs)]
    yield {"donor": "Fisher's z", "coexpression": np.count_nonzero(calls)}


def edges(data, runs):
    """Slopes that move by 0.7 noise deviations among 6,000 GDSC pairs, and one within eight donors."""
    for changes in (5, 15):
        calls, right, found, total = sum(
            trials.planted_edges(data, seed, changes) for seed in _seeds(runs // 5)
        )
        yield {"changes a run": changes, "calls": calls, "false": 1 - right / calls, "power": found / total}
    for change in (0.3, 0.5):
        scans = (trials.planted_within_donors(data, seed, change) for seed in _seeds(runs // 10))
        yield {"changes a run": f"1 of {change}, within donors"} | _one_pair(scans)


def _one_pair(scans):
    right = [
        [{call.regulator, call.target} == pair for call in trials.direct_calls(found).itertuples()]
        for found, pair in scans
    ]
    calls = sum(map(len, right))
    return {
        "calls": calls,
        "false": 1 - sum(map(sum, right)) / max(calls, 1),
        "power": np.mean(list(map(any, right))),
    }


def neighbours(_, runs):
    """One edge of a network changes, and every gene is a regulator and a target."""
    rngs = [np.random.default_rng(seed) for seed in _seeds(runs)]
    yield {"network": "five genes"} | _one_pair((scan(**made_up.one_change(rng)), {"A", "B"}) for rng in rngs)
    networks = map(made_up.random_network, rngs)
    yield {"network": "random, 15 genes"} | _one_pair((scan(**given), pair) for given, pair in networks)


def regulators(data, runs):
    """One of 100 GDSC regulators has 25 edges that each move by 0.25 noise deviations."""
    for mixed in (False, True):
        found, others = sum(trials.planted_regulator(data, seed, mixed) for seed in _seeds(runs // 2))
        yield {
            "directions": "mixed" if mixed else "one",
            "found": found / (runs // 2),
            "false": others / (found + others),
        }


if __name__ == "__main__":
    asked = [word for word in sys.argv[2:] if not word.isdigit()]
    count = next((int(word) for word in sys.argv[2:] if word.isdigit()), 100)
    for check in (nulls, shuffled, donors, edges, neighbours, regulators):
        if check.__name__ in asked or not asked:
            table = pd.DataFrame(check(Path(sys.argv[1]), count)).to_markdown(index=False, floatfmt=".2g")
            print(f"{check.__doc__}\n\n{table}\n", flush=True)
