"""The scan's public tables, for any way of asking."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from real_data import gdsc_expression, gdsc_lines

from varinet import InputError, NetworkProfiler, drug_module, load, scan, survival
from varinet.inputs.align import align
from varinet.scanning.gene_sets import choose_sets
from varinet.scanning.run import scan_dataset


def changing(cells, **size):
    expression, m, rng = cells(**size)
    expression["G1"] += m * expression["G0"]
    expression["G2"] += m
    return expression, m, rng


def test_tables_have_the_documented_columns_and_one_row_for_two_genes(cells):
    found = scan(*changing(cells, genes=60)[:2])
    for table, columns in (
        (found.modulators(), "modulator samples q_network"),
        (found.genes(), "modulator gene level q_level spread q_spread wiring q_wiring"),
        (found.sets(), "modulator set size level q_level coherence q_coherence"),
        (found.pairs(), "modulator regulator target coexpression q_coexpression direct q_direct"),
    ):
        assert list(table)[: len(columns.split())] == columns.split()
    pairs = found.pairs()
    assert (
        len(pairs)
        == len({frozenset(genes) for genes in zip(pairs.regulator, pairs.target, strict=True)})
        == 60 * 59 // 2
    )


def test_a_model_has_its_scan_and_both_directions_of_a_pair_agree(cells, tmp_path):
    expression, m, _ = changing(cells)
    expression["G1"] += expression["G0"]
    model = NetworkProfiler(subsamples=0, validate_fit=False, progress=False).fit(expression, m)
    model.save(tmp_path / "model")
    for own in (model.scan_, load(tmp_path / "model").scan_):
        pd.testing.assert_frame_equal(own.pairs(), scan(expression, m).pairs())
    called = model.edges(q=0.05)
    assert sorted(called.regulator) == ["G0", "G1"] and model.verdict_["pairs_varying"] == 1
    assert list(called.q_varies) == [model.scan_.pairs().q_direct[0]] * 2


def test_each_column_is_scanned_on_its_own_samples_and_an_unusable_one_is_skipped(cells):
    expression, m, rng = changing(cells)
    others = pd.DataFrame(rng.normal(size=(400, 8)), m.index).add_prefix("noise")
    found = scan(expression, others.assign(m=m.mask(np.arange(400) < 100), constant=1.0))
    rows, alone = found.modulators().set_index("modulator"), scan(expression, m[100:].reindex(m.index))
    assert rows.samples["m"] == 300 and "constant" in rows.withheld["constant"]
    own = found.genes().query("modulator == 'm'")
    assert own.level.to_numpy() == pytest.approx(alone.genes().level.to_numpy())
    # One modulator of nine shows a level, so its q-values are nine times its own.
    assert own.q_level.iloc[0] == pytest.approx(9 * alone.genes().q_level.iloc[0])
    assert set(found.findings().query("q < 0.005").modulator) == {"m"}


@settings(max_examples=6, deadline=None, derandomize=True)
@given(seed=st.integers(0, 10**6))
def test_order_and_units_of_measurement_change_no_score(seed):
    rng = np.random.default_rng(seed)
    expression = pd.DataFrame(rng.normal(size=(120, 3)) @ rng.normal(size=(3, 9)) + rng.normal(size=(120, 9)))
    expression, m = expression.add_prefix("G").rename("s{}".format), pd.Series(rng.normal(size=120), name="m")
    m.index = expression.index
    other = (expression * rng.uniform(0.5, 1, 9) + 5).sample(frac=1, random_state=1).iloc[:, ::-1]
    first, second = (
        scan(*given).genes().set_index("gene").sort_index() for given in ((expression, m), (other, -3 * m))
    )
    for score in ("level", "spread"):
        assert second[score].to_numpy() == pytest.approx(-first[score].to_numpy(), abs=0.01)


@pytest.mark.parametrize("kind", ["module", "survival", "ordered", "several"])
def test_every_kind_of_modulator_is_scanned(cells, kind):
    expression, m, rng = changing(cells, samples=600)
    noisy = pd.DataFrame({name: m + 0.2 * rng.normal(size=600) for name in "ab"})
    modulator = {
        "module": lambda: drug_module(noisy),
        "survival": lambda: survival(np.exp(-noisy.a), pd.Series(1, m.index, name="event")),
        "ordered": lambda: pd.cut(m, 4, labels=["I", "II", "III", "IV"]),
        "several": lambda: pd.DataFrame({"m": m, "sex": rng.choice(["f", "m"], 600)}),
    }[kind]()
    data = align(expression, modulator)
    found = scan_dataset(data, choose_sets(data)).scan.findings().groupby("kind").first()
    assert found.name["level"] == "G2" and {found.name["direct"], found.partner["direct"]} == {"G0", "G1"}
    assert set(found["shape"][["level", "direct"]]) == {"rises with m" if kind == "several" else "rises"}


def test_the_verdict_says_what_survives_a_column_that_explains_the_modulator(cells):
    expression, m, rng = cells(samples=600)
    site = pd.Series(rng.integers(3, size=600), m.index)
    m = (m + site).rename("m")
    expression[["G0", "G1", "G2"]] += site.to_numpy()[:, None]
    expression["G3"] += m
    columns = pd.DataFrame({"site": site.astype("category"), "noise": rng.normal(size=600), "copy": 10**m})
    data = replace(align(expression, m), columns=columns)
    found = scan_dataset(data, choose_sets(data)).scan
    (confounder,) = found.verdict()["confounders"]
    assert confounder["column"] == "site" and confounder["share"] == pytest.approx(2 / 3, abs=0.05)
    assert confounder["findings"] == len(found.findings()) >= 4 and confounder["surviving"] == 1


def test_bad_sets_and_no_modulator_are_refused(cells):
    expression, m, _ = cells()
    with pytest.raises(InputError, match="mapping"):
        scan(expression, m, sets={"one": "G0"})
    with pytest.raises(InputError, match="at least one"):
        scan(expression, None)


def test_known_markers_lead_within_lineage(shared):
    long = pd.read_csv(
        shared / "gdsc/dose_response.tsv.gz", sep="\t", dtype={"COSMIC_ID": str, "DRUG_ID": str}
    )
    drugs = ["Camptothecin", "Trametinib", "Nutlin-3a (-)"]
    long = long[(long.DATASET == "GDSC2") & long.DRUG_NAME.isin(drugs)]
    responses = long.pivot_table(index="COSMIC_ID", columns="DRUG_NAME", values="LN_IC50")
    expression = gdsc_expression(shared, "expression_rma")
    genes = scan(expression, responses, ["TP53", "MYC"], covariates=gdsc_lines(shared).lineage).genes()
    leading = genes.groupby("modulator").gene.apply(lambda own: list(own[:5]))
    assert leading[drugs[0]][0] == "SLFN11" and "DUSP6" in leading[drugs[1]] and "MDM2" in leading[drugs[2]]
    assert (genes.groupby("modulator")["level"].first() < -8).all()
