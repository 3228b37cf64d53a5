import gzip
import socket
from itertools import combinations

import gseapy
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import fisher_exact, hypergeom
from statsmodels.stats.multitest import multipletests

from varinet import InputError
from varinet.analysis.enrichment import enrich, enrich_lists, ranking, read_gmt
from varinet.analysis.enrichment.testing import tail
from varinet.analysis.summaries import gene_lists
from varinet.config.enrichment import EnrichmentSettings
from varinet.inputs.gene_sets import symbols
from varinet.reference import gene_table, go_sets

PROCESS = "GO:0006270"  # DNA replication initiation
BP = EnrichmentSettings(ontologies="BP")


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    def refuse(*args, **options):
        pytest.fail("enrichment tried to use the network")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)


@pytest.fixture(scope="module")
def terms():
    return {row.term: set(row.genes) for row in go_sets("BP").itertuples()}


@pytest.fixture(scope="module")
def planted(terms):
    """A list of 12 genes of the process and 3 others, and its background."""
    coding = gene_table().query("type == 'protein-coding'")["symbol"]
    others = sorted(set(coding.sample(200, random_state=0)) - terms[PROCESS])
    members = sorted(terms[PROCESS])[:16]
    return members[:12] + others[:3], members + others


def own_sets(folder, sets, **options):
    path = folder / "sets.gmt"
    path.write_text("".join("\t".join([name, "na", *genes]) + "\n" for name, genes in sets.items()))
    return EnrichmentSettings(ontologies=(), gmt=path, **options)


def check_against_scipy(found, sets, genes, background, smallest, largest=np.inf):
    sets = {term: set(members) & set(background) for term, members in sets.items()}
    sets = {term: members for term, members in sets.items() if smallest <= len(members) <= largest}
    overlaps = np.array([len(members & set(genes)) for members in sets.values()])
    p = hypergeom.sf(overlaps - 1, len(background), [len(members) for members in sets.values()], len(genes))
    expected = pd.DataFrame(
        {"overlap": overlaps, "p": p, "q": multipletests(p, method="fdr_bh")[1]}, list(sets)
    )
    assert set(found["term"]) == set(expected.index[overlaps > 0])
    assert (found["tested"] == len(sets)).all() and found["p"].is_monotonic_increasing
    np.testing.assert_allclose(
        found[["overlap", "p", "q"]].astype(float), expected.loc[found["term"]], rtol=1e-9
    )
    for row in found.itertuples():
        assert set(row.genes.split(", ")) == sets[row.term] & set(genes)


def test_go_p_values_are_scipy_s_and_the_planted_process_leads(terms, planted):
    found = enrich(*planted, BP)
    check_against_scipy(found, terms, *planted, 5, 500)
    assert found.loc[0, ["term", "overlap", "term_size", "list_size"]].tolist() == [PROCESS, 12, 16, 15]
    parent = found.set_index("name").loc["DNA-templated DNA replication"]
    assert parent["similar_to"] == PROCESS


@settings(derandomize=True, max_examples=12, deadline=None)
@given(seed=st.integers(0, 10_000), drawn=st.integers(0, 30))
def test_any_gmt_file_gives_scipy_s_values(tmp_path_factory, seed, drawn):
    rng = np.random.default_rng(seed)
    names = np.array([f"{['gene', 'Gene;', '9999999'][i % 3]}{i}" for i in range(40)])
    sets = {f"set {i}": rng.choice(names, rng.integers(5, 40)).tolist() for i in range(12)}  # with repeats
    genes, background = rng.permutation(names[:30])[:drawn].tolist(), names[:30].tolist()
    found = enrich(genes, background, own_sets(tmp_path_factory.mktemp("gmt"), sets, min_size=3))
    check_against_scipy(found, sets, genes, background, 3)


def test_published_is_ease_against_the_genome(planted):
    found = enrich(*planted, EnrichmentSettings(preset="published", ontologies="BP"))
    row = found.set_index("term").loc[PROCESS]
    direct = set(go_sets("BP", "direct").set_index("term").loc[PROCESS, "genes"])
    hits, size, genome = len(direct & set(planted[0])) - 1, len(direct), row["background"]
    assert 20_000 < genome < 23_000 and row["term_size"] == size
    table = [[hits, size - hits], [14 - hits, genome - size - 14 + hits]]
    assert row["p"] == pytest.approx(fisher_exact(table, alternative="greater").pvalue)
    assert (found["p"][found["overlap"] == 1] == 1).all()


def test_random_genes_of_a_pathway_find_it_only_against_the_genome(terms):
    pathway = sorted(terms[PROCESS])
    genes = np.random.default_rng(0).permutation(pathway)[:15]
    assert enrich(genes, pathway, BP)["q"].min() > 0.05
    assert enrich(genes, pathway, EnrichmentSettings(preset="published"))["q"].min() < 1e-6


def test_ids_old_symbols_and_case_give_the_same_result(planted):
    genes, background = planted
    table = gene_table().set_index("symbol")
    renamed = dict(zip(background, background, strict=True)) | {
        genes[0]: table.loc[genes[0], "entrez"],
        genes[1]: table.loc[genes[1], "ensembl"] + ".7",
        genes[2]: genes[2].capitalize(),
        "CDC45": "CDC45L",
    }
    found = enrich(map(renamed.get, genes), map(renamed.get, background), BP)
    pd.testing.assert_frame_equal(found.drop(columns="genes"), enrich(*planted, BP).drop(columns="genes"))
    assert "CDC45L" in found.loc[0, "genes"]


def test_random_edges_from_transcription_factors_enrich_nothing(planted):
    rng = np.random.default_rng(0)
    factors = go_sets("MF").set_index("term").loc["GO:0003700", "genes"]
    regulators, targets = pd.Index(rng.choice(factors, 40, replace=False)), pd.Index(planted[1])
    edges = pd.DataFrame({"regulator": rng.choice(regulators, 30), "target": rng.choice(targets, 30)})
    molecular = EnrichmentSettings(ontologies="MF")
    found = enrich_lists(gene_lists({"edges": edges}, regulators, targets), molecular)
    assert set(found["list"]) == {"edges: regulators", "edges: targets"} and found["q"].min() > 0.05
    assert enrich(edges.stack(), regulators.union(targets), molecular)["q"].min() < 0.05  # a joint test errs


def test_no_hit_is_a_normal_result():
    nothing, genes = pd.DataFrame({"regulator": [], "target": []}), pd.Index(["x1", "x2"])
    for found in (enrich([], ["TP53"], BP), enrich_lists(gene_lists({"none": nothing}, genes, genes), BP)):
        assert found.empty and {"term", "p", "q"} <= set(found)


def test_gmt_as_a_spreadsheet_saves_it(tmp_path):
    path = tmp_path / "sets.gmt.gz"
    path.write_bytes(gzip.compress('\ufeffA\t\tTP53 \tNA\t\t\r\n\t\t\r\n"B, c"\tabout\tMYC\r\n'.encode()))
    assert read_gmt(path).set_index("term")["genes"].to_dict() == {"A": ["TP53", "NA"], "B, c": ["MYC"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"A,na,TP53\n", "line 1"),
        (b"A\t\tx\nA\t\ty\n", "second time"),
        (b"", "no genes"),
        (b"\xff\xfe", "UTF-8"),
    ],
)
def test_a_bad_gmt_file_is_explained(tmp_path, content, message):
    (tmp_path / "bad.gmt").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_gmt(tmp_path / "bad.gmt")


def test_a_gene_outside_the_background_is_refused():
    with pytest.raises(InputError, match="not in the background: 'MYC'"):
        enrich(["tp53", "MYC"], ["TP53"])


def test_ease_gives_david_s_own_figure():
    assert tail(np.array([8]), np.array([63]), 182, 6879, ease=True)[0] == pytest.approx(0.00123998, rel=1e-5)


def test_p_values_are_gseapy_s(terms, planted):
    genes, background = planted
    found = enrich(genes, background, BP).set_index("term")["p"]
    sets = {term: sorted(terms[term]) for term in found.index}
    theirs = gseapy.enrich(genes, sets, background=background, outdir=None, no_plot=True).results
    np.testing.assert_allclose(theirs.set_index("Term")["P-value"][found.index], found, rtol=1e-6)


def test_ids_are_tested_by_their_labels(planted):
    genes, background = planted
    ids = {gene: str(row) for row, gene in enumerate(background, 1)}
    labels = {row: gene for gene, row in ids.items()}
    plain = enrich(genes, background, BP)
    assert enrich(genes, ids.values(), BP, labels)["symbols"][0].count(",") == 11
    lists = pd.DataFrame({"gene": list(labels), "symbol": background, "role": "target"})
    found = enrich_lists(lists.assign(mine=lists["symbol"].isin(genes)), BP)
    assert found[["term", "p"]].equals(plain[["term", "p"]])
    assert set(found["symbols"][0].split(", ")) == set(genes[:12])


@pytest.mark.parametrize("lifted", [0, 2])
def test_a_long_ranking_is_tested_without_a_cut(tmp_path, lifted):
    rng = np.random.default_rng(0)
    genes = np.array([f"gene{i}" for i in range(600)])
    sets = {"top": genes[:30], "bottom": genes[30:60]} | {f"s{i}": rng.choice(genes, 30) for i in range(60)}
    scores = rng.normal(size=600) + lifted * np.repeat([1, -1, 0], [30, 30, 540])
    lists = pd.DataFrame({"gene": genes, "role": "target", "ranking": scores})
    found = enrich_lists(lists, own_sets(tmp_path, sets))
    assert list(found["term"][found["q"] < 0.05]) == ["top"] * bool(lifted)
    best = found.iloc[0]
    head = set(genes[np.argsort(-scores)[: best["list_size"]]])
    assert set(best["genes"].split(", ")) == head & set(sets[best["term"]])
    assert enrich_lists(lists[:400], own_sets(tmp_path, sets)).empty


def test_row_numbers_and_other_species_are_not_taken_for_human_genes():
    rows = [str(row) for row in range(1, 1200)]
    assert enrich(rows[:300], rows, BP).empty
    mouse = symbols(["Ear1", "Ear2", "Spi1", "Actb"])
    assert mouse["Spi1"] == "SPI1" and not {"NR1D1", "NR2F6"} & set(mouse.values())


@pytest.mark.parametrize("ease", [False, True])
@pytest.mark.parametrize(("drawn", "background"), [(1, 9), (9, 9), (40, 60), (300, 20_000)])
def test_the_tail_is_scipy_s(drawn, background, ease):
    sizes = {1, 5, min(500, background - 1), background}
    pairs = [(k, n) for n in sizes for k in range(max(n + drawn - background, 1), min(n, drawn, 80) + 1)]
    overlap, size = np.array(pairs).T
    theirs = hypergeom.sf(overlap - 1 - ease, background, size, drawn - ease)
    np.testing.assert_allclose(tail(overlap, size, drawn, background, ease), theirs, rtol=1e-8)


def test_a_ranking_s_p_is_the_share_of_all_sets_that_score_as_high():
    genes = 24
    terms = [np.array(places) for places in combinations(range(genes), 3)]
    running = np.array([np.where(np.isin(range(genes), own), 7, -1) for own in terms]).cumsum(axis=1) / 21
    rise, fall = running.max(axis=1), -running.min(axis=1)
    some, down = np.flatnonzero(rise > fall)[::25], np.flatnonzero(rise < fall)
    every = ranking.enrichment_scores(terms, genes)
    scores = every[some]
    np.testing.assert_allclose(np.r_[scores, every[down]], np.r_[rise[some], -fall[down]])
    assert np.isnan(ranking.p_values([terms[row] for row in down], every[down], genes)).all()
    assert [ranking.leading_edge(terms[row], genes)[-1] for row in some] == list(running[some].argmax(axis=1))
    share = (np.abs(running).max(axis=1) > scores[:, None] - 1e-9).mean(axis=1)
    np.testing.assert_allclose(ranking.p_values([terms[row] for row in some], scores, genes), share)


def test_a_long_ranking_s_p_values_are_near_those_of_shuffles():
    rng, genes = np.random.default_rng(0), 600
    hits = rng.permuted(np.tile(np.arange(genes) < 30, (8000, 1)), axis=1)
    running = np.where(hits, 19, -1).cumsum(axis=1) / 570
    terms = [np.flatnonzero(row) for row in hits[:60][running[:60].max(axis=1) > -running[:60].min(axis=1)]]
    scores = ranking.enrichment_scores(terms, genes)
    share = (np.abs(running).max(axis=1) > scores[:, None] - 1e-9).mean(axis=1)
    np.testing.assert_allclose(ranking.p_values(terms, scores, genes), share, rtol=0.04, atol=0.01)
