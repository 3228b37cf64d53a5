"""Which name a gene goes by, which is shown, and which gene a list means."""

import numpy as np
import pandas as pd
import pytest
from small_inputs import IDS, from_files, noted, study

from varinet.errors import InputError
from varinet.inputs.align import align, align_new
from varinet.inputs.official.genes import human_symbols

EXPRESSION, SAMPLES = study()
SYMBOLS = ["TP53", "MYC", "JUN", "SPI1", "TSPAN6"]
ENTREZ = ["7157", "4609", "3725", "6688", "7105"]
ENSEMBL = ["ENSG00000141510", "ENSG00000136997", "ENSG00000177606", "ENSG00000066336", "ENSG00000000003"]
SPELLINGS = {
    "symbols": SYMBOLS,
    "entrez": ENTREZ,
    "ensembl": ENSEMBL,
    "versions": [f"{name}.12" for name in ENSEMBL],
    "depmap": [f"{a} ({b})" for a, b in zip(SYMBOLS, ENTREZ, strict=True)],
    "tcga": [f"{a}|{b}" for a, b in zip(SYMBOLS, ENTREZ, strict=True)],
    "joined": [f"{a}.3_{b}" for a, b in zip(ENSEMBL, SYMBOLS, strict=True)],
}


def named(names):
    return EXPRESSION.set_axis(names, axis=1)


def in_rows(**columns):
    return pd.concat([pd.DataFrame(columns), EXPRESSION.T.reset_index(drop=True)], axis=1).to_csv(index=False)


@pytest.mark.parametrize("table", SPELLINGS)
@pytest.mark.parametrize("listed", SPELLINGS)
def test_any_list_finds_its_genes_and_ids_get_symbols(table, listed):
    names = SPELLINGS[table]
    data = align(named(names), None, SPELLINGS[listed][:2])
    assert set(data.regulators) == set(names[:2])
    pd.testing.assert_frame_equal(data.expression[names], named(names))
    assert data.gene_labels == ({} if table == "symbols" else dict(zip(names, SYMBOLS, strict=True)))


@pytest.mark.parametrize("numbers", [range(5), range(1, 6), [3, 1, 4, 0, 2], [9, 12, 13, 14, 7157]])
def test_gtex_row_numbers_name_no_gene(tmp_path, numbers):
    table = in_rows(id=numbers, Name=SPELLINGS["versions"], Description=SYMBOLS).replace(",", "\t")
    data = from_files(tmp_path, f"#1.3\n5\t24\t2\t0\n{table}")
    assert data.gene_labels == dict(zip(SPELLINGS["versions"], SYMBOLS, strict=True))
    data = from_files(tmp_path, f"#1.3\n5\t24\t2\t0\n{table}", regulators=["7157"])
    assert data.expression[data.regulators[0]].tolist() == EXPRESSION.iloc[:, 0].tolist()


def test_row_numbers_are_not_entrez_ids():
    data = align(np.random.default_rng(0).normal(size=(12, 40)), None)
    assert data.gene_labels == human_symbols(data.expression.columns) == {}
    with pytest.raises(InputError, match="none of these genes"):
        align(named(range(8, 13)), None, ["NAT1"])  # whose Entrez ID is 9


def test_probes_that_share_a_symbol_are_shown_apart(tmp_path):
    probes = [f"{at}_at" for at in range(5)]
    table = in_rows(ID_REF=probes, Description=["TP53", "TP53", "JUN", "---", "SPI1"])
    labels = {"0_at": "TP53 (0_at)", "1_at": "TP53 (1_at)", "2_at": "JUN", "4_at": "SPI1"}
    assert from_files(tmp_path, table).gene_labels == labels
    data = from_files(tmp_path, table, regulators=["TP53"], targets=probes[2:])
    assert (list(data.regulators), list(data.targets)) == (probes[:2], probes[2:])


@pytest.mark.parametrize("layout", ["depmap", "cbioportal", "floats"])
def test_renamed_genes_match_by_their_entrez_id(tmp_path, layout):
    symbols, ids = ["AFG2A", "CIMAP1A", "NEW1", *SYMBOLS[:2]], ["166378", "113746", "999999999", *ENTREZ[:2]]
    table = in_rows(Hugo_Symbol=symbols, Entrez_Gene_Id=list(map(float, ids)) if layout == "floats" else ids)
    if layout == "depmap":
        table = named([f"{a} ({b})" for a, b in zip(symbols, ids, strict=True)])
    (tmp_path / "kegg.tsv").write_text("".join(f"path:hsa00001\thsa:{number}\n" for number in ids))
    data = from_files(tmp_path, table, regulators=tmp_path / "kegg.tsv", targets=["SPATA5", "MYC"])
    assert set(data.regulators) == set(symbols)
    assert list(data.targets) == ["AFG2A", "MYC"]


def test_other_species_share_symbols_but_not_aliases():
    data = align(named(["Ear1", "Ear2", "Spi1", "Dl", "Lyz2"]), None, ["NR1D1", "NR2F6", "SPI1", "dl"])
    assert list(data.regulators) == ["Spi1"]
    assert noted(data, "dropped") == {"NR1D1", "NR2F6", "dl"}
    assert noted(data, "matched") == {"Spi1"}
    assert list(align(named(["NR1D1", *SYMBOLS[:4]]), None, ["Ear1", "Spi1"]).regulators) == ["SPI1"]
    assert list(align(named(["NR1D1", *SYMBOLS[:4]]), None, ["EAR1", "p53"]).regulators) == ["NR1D1", "TP53"]
    assert list(align(named(["dl", "Dl", "H", "twi", "sna"]), None, ["h", "dl"]).regulators) == ["dl"]


def test_new_samples_may_use_another_kind_of_name():
    data = align(named(ENSEMBL), None)
    new = align_new(data, named(SYMBOLS).iloc[::-1, ::-1])[0]
    pd.testing.assert_frame_equal(new.loc[IDS], data.expression)


@pytest.mark.parametrize("form", ["short", "mapping"])
def test_one_named_set_of_a_gmt_file(tmp_path, form):
    path = tmp_path / "h.gmt"
    path.write_text("HALLMARK_MYC\thttp://x\tMYC\tNA\nHALLMARK_P53\t\tTP53\tSEPT2\n")
    choice = f"{path}:hallmark_p53" if form == "short" else {"file": path, "set": "HALLMARK_P53"}
    assert list(from_files(tmp_path, targets=choice).targets) == ["SEPT2", "TP53"]
    with pytest.raises(InputError, match=r"2 gene sets. Name one after the file: .*h\.gmt:HALLMARK_MYC"):
        from_files(tmp_path, targets=path)
    with pytest.raises(InputError, match="Did you mean 'HALLMARK_P53'"):
        from_files(tmp_path, targets=f"{path}:p53")


def test_every_gene_is_modelled_or_accounted_for():
    expression = EXPRESSION.assign(flat=1.5, unlisted=EXPRESSION["MYC"] + 1)
    choice = {"most_variable": 2, "genes": list(expression.columns[:-1])}
    data = align(expression, None, choice, choice)
    assert noted(data, "dropped", "gene") == set(choice["genes"]) - set(data.targets)
    assert (data.notes["reason"] == "not among the most variable").sum() == 3
    assert "1 of its 7 genes are on no list" in set(data.notes["reason"])
