"""The figures and reports that a run writes."""

import shutil
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from runs import ROOT, varinet
from snakemake.assets import Assets

from varinet import load
from varinet.text import read_result


def test_each_of_the_demos_figures_has_its_formats_its_numbers_and_its_label(demo_run):
    folder = demo_run / "figures/gemcitabine"
    names = "summary markers network difference hubs regulator_change edges scatter modulator kernel tuning"
    for name in names.split():
        assert {path.suffix for path in folder.glob(f"{name}.*")} == {".pdf", ".png", ".svg", ".tsv"}
        assert "Simulated data" in (folder / f"{name}.svg").read_text(encoding="utf-8")
    drawn = read_result(folder / "network.tsv").query("panel == 'gemcitabine: resistant'")
    stored = drawn.merge(load(demo_run, "gemcitabine").edges(), on=["regulator", "target"])
    assert len(stored) == len(drawn) > 10 and stored["strength"].tolist() == pytest.approx(
        stored["high"].tolist()
    )


def test_snakemakes_own_report_has_every_caption(demo_run, tmp_path):
    # Snakemake would download any script that its package lacks; with all of them there it needs no network.
    assert [name for name in Assets.spec if not Path(Assets.base_path() / name).exists()] == []
    shutil.copytree(demo_run, tmp_path / "demo", symlinks=True)
    varinet("demo", "--outdir", "demo", "--report", tmp_path / "workflow.html", cwd=tmp_path)
    page = (tmp_path / "workflow.html").read_text(encoding="utf-8")
    captions = {path.stem: path.read_text()[:18] for path in (ROOT / "workflow/report").glob("*.rst")}
    assert len(captions) > 10 and [name for name, start in captions.items() if start not in page] == []


def test_the_manuals_example_runs(demo_run, tmp_path, monkeypatch):
    (tmp_path / "results").mkdir()
    (tmp_path / "results/demo").symlink_to(demo_run)
    monkeypatch.chdir(tmp_path)
    exec((ROOT / "docs/results.md").read_text(encoding="utf-8").split("```python")[1].split("```")[0], {})
    plt.close("all")
    assert (tmp_path / "ccne1.pdf").read_bytes().startswith(b"%PDF")
    assert "What changes with palbociclib" in (tmp_path / "palbociclib.html").read_text(encoding="utf-8")
