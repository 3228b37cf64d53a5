"""Tables keep their IDs with the names beside them; figures show the names."""

import xml.etree.ElementTree as ET

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from small_models import labelled

from varinet import Xprediction
from varinet.analysis.labels import Labels, shown
from varinet.analysis.netscca.tables import run_netscca
from varinet.analysis.summaries import median_networks
from varinet.analysis.summaries.files import read_medians, write_consensus, write_model_summary
from varinet.config.netscca import NetSCCAStage
from varinet.config.summaries import SummarySettings
from varinet.figures import plot_edge, plot_network, save, save_figures
from varinet.figures.netscca import netscca_figure
from varinet.figures.xprediction import importance_figure
from varinet.text import read_result


@pytest.fixture(autouse=True)
def no_open_figures():
    yield
    plt.close("all")


def test_two_genes_of_one_symbol_stay_apart():
    table = pd.DataFrame({"gene": ["ENSG1", "ENSG5", "ENSG6", "other"], "genes": "ENSG1, ENSG2"})
    beside = Labels.of(labelled()).beside(table)
    assert list(beside) == ["gene", "symbol", "genes", "symbols"] and beside[list(table)].equals(table)
    assert list(shown(beside)["gene"]) == ["TP53", "SPI1 (ENSG5)", "SPI1 (ENSG6)", "other"]
    assert set(shown(beside)["genes"]) == {"TP53, MDM2"}
    assert Labels().beside(table).equals(table)


def test_summaries_and_their_consensus_have_both(tmp_path):
    for folder in "ab":
        write_model_summary(labelled(), tmp_path / folder, SummarySettings())
    write_consensus([tmp_path / "a", tmp_path / "b"], tmp_path, SummarySettings())
    for folder in (tmp_path / "a", tmp_path):
        assert read_result(folder / "hubs.tsv").groupby("gene")["symbol"].first()["ENSG1"] == "TP53"
        assert nx.read_graphml(folder / "network.graphml").nodes["ENSG2"] == {
            "name": "ENSG2",
            "symbol": "MDM2",
        }
        assert list(read_medians(folder / "medians.tsv")) == ["low", "high"]
    change = read_result(tmp_path / "a/regulator_change.tsv").set_index("regulator")
    assert change.loc["ENSG1", ["regulator_symbol", "top_target_symbol"]].tolist() == ["TP53", "MDM2"]
    assert read_result(tmp_path / "a/groups.tsv")["sample_name"].str.startswith("HCC-").all()


def test_names_may_be_typed_in_place_of_ids():
    model = labelled()
    by_name, by_id = (median_networks(model, {"one": [sample]}) for sample in ("hcc-7", "DATA.7"))
    assert by_name.equals(by_id)
    assert plot_edge(model, "tp53", "ENSG2").get_title("left") == "TP53 → MDM2"
    ax = plot_network(model, "DATA.7", gene="MDM2")
    assert ax.get_title("left") == "HCC-7" and "TP53" in [text.get_text() for text in ax.texts]


def test_no_figure_shows_a_bare_id_and_its_table_has_both(tmp_path):
    save_figures(labelled(), tmp_path)
    figure, table = netscca_figure(*run_netscca(labelled(), NetSCCAStage()))
    save(figure, tmp_path / "netscca", table)
    for path in tmp_path.glob("*.svg"):
        words = " ".join(ET.parse(path).getroot().itertext())
        assert "DATA." not in words and "ENSG" not in words.replace("(ENSG", ""), path.name
        assert "TP53" in words or path.stem in ("kernel", "modulator", "tuning")
    table = read_result(tmp_path / "scatter.tsv")
    assert table.loc[0, ["regulator", "regulator_symbol"]].tolist() == ["ENSG1", "TP53"]
    assert table["sample_name"].equals(table["sample"].str.replace("DATA.", "HCC-"))


def test_xprediction_names_its_edges_and_samples():
    model = labelled()
    noise = np.random.default_rng(0).normal(0, 0.5, len(model.samples_))
    outcome = model.effects("MDM2")["ENSG1"] + noise
    fit = Xprediction(permutations=0, folds=3).fit(model, outcome)
    assert fit.importance_.set_index("feature").loc["ENSG1 → ENSG2", "regulator_symbol"] == "TP53"
    assert fit.predictions_["sample_name"].str.startswith("HCC-").all()
    figure, table = importance_figure(fit.importance_)
    ticks = [tick.get_text() for ax in figure.axes for tick in ax.get_yticklabels()]
    assert any("TP53" in tick for tick in ticks) and "ENSG" not in " ".join(ticks).replace("(ENSG", "")
    assert "TP53 → MDM2" in set(table["name"]) or "MDM2 → TP53" in set(table["name"])
