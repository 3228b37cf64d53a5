"""The result depends on the data and the model settings, and on nothing else."""

import json

import fastparquet
import numpy as np
import pandas as pd
from runs import ROOT, snakemake
from screens import DRUG, GENES, MODEL, Run, tables

from varinet import NetworkProfiler, load
from varinet.text import read_result, slug


def assert_same_networks(model, other):
    pd.testing.assert_frame_equal(model.edges(), other.edges(), rtol=1e-5, atol=1e-7)
    np.testing.assert_allclose(model.curves(model.edges()), other.curves(model.edges()), atol=1e-6)


def test_the_workflow_gives_the_networks_of_the_python_api(finished):
    expression, samples = tables()
    model = NetworkProfiler(**MODEL).fit(expression, samples[DRUG])
    assert_same_networks(load(finished.out), model)
    pd.testing.assert_frame_equal(finished.edges(), model.edges(), rtol=1e-5, atol=1e-7)
    assert np.ptp(model.curves(model.edges().head(1))) > 0.5


def test_shards_cores_and_order_change_nothing(finished, tmp_path):
    expression, samples = tables()
    expression = expression.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)
    other = Run.new(tmp_path, expression, samples.sample(frac=1, random_state=3))
    assert other.jobs(cores=1).count("fit_samples.0-6.0-80") == 1
    assert len(list(finished.work.glob("*/fitted/*"))) == 4
    assert_same_networks(load(other.out), load(finished.out))


def test_shards_go_down_to_one_gene_and_one_place_on_the_modulator(tmp_path):
    run = Run.new(tmp_path, modulators=["dose"], targets=GENES[-2:], shards={"targets": 1, "samples": 1})
    assert sum(job.startswith("fit_samples") for job in run.jobs()) == 2 * 3
    expression, samples = tables()
    assert_same_networks(
        load(run.out), NetworkProfiler(**MODEL).fit(expression, samples["dose"], targets=GENES[-2:])
    )


def test_odd_names_stay_text(finished):
    assert not list(finished.folder.parent.rglob("hacked"))
    assert [path.parent.name for path in finished.out.glob("store/*/manifest.json")] == [finished.work.name]
    first = finished.edges().iloc[0]
    assert (first.modulator, {first.regulator, first.target}) == (DRUG, {"=SUM(A1)", "TP53"})
    cells = pd.read_csv(finished.out / "edges.tsv", sep="\t", keep_default_na=False).iloc[:, :3]
    assert not cells.stack().str.startswith("=").any()


def test_the_workflow_imports_as_a_module(finished, tmp_path):
    config = finished.config | {"outdir": "networks", "shards": {}}
    (tmp_path / "Snakefile").write_text(
        f"""
module varinet:
    snakefile: {str(ROOT / "Snakefile")!r}
    config: {json.dumps(config)}

use rule * from varinet as varinet_*

rule mine:
    default_target: True
    input: "networks/edges.tsv"
    output: "copy.tsv"
    shell: "cp {{input}} {{output}}"
"""
    )
    snakemake("--cores", 2, cwd=tmp_path)
    pd.testing.assert_frame_equal(read_result(tmp_path / "copy.tsv"), finished.edges(), rtol=1e-5, atol=1e-7)


def test_the_scan_and_the_effects_changes_are_those_of_the_python_api(run):
    changes = f"effects/{slug(DRUG)}_changes.tsv"
    run.start(targets=("scan/pairs.tsv", changes))
    expression, samples = tables()
    model = NetworkProfiler(**MODEL).fit(expression, samples[DRUG])
    for path, expected, column in (
        ("scan/pairs.tsv", model.scan_.pairs(), "direct"),
        (changes, model.effect_changes(), "from_edge"),
    ):
        both = read_result(run.out / path).merge(expected, on=["regulator", "target"])
        assert len(both) == len(expected) and both[f"{column}_x"].abs().max() > 0.5
        np.testing.assert_allclose(both[f"{column}_x"], both[f"{column}_y"], atol=1e-5)
    for path in run.out.rglob("*.parquet"):
        with path.open("rb") as file:
            assert fastparquet.ParquetFile(file).to_pandas().shape == pd.read_parquet(path).shape
