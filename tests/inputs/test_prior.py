import numpy as np
import pandas as pd
import pytest

from varinet import InputError
from varinet.inputs.align import align_cohort
from varinet.inputs.prior import read_prior, with_prior

SAVED = {
    "CollecTRI_regulons.csv": "source,target,weight,resources,references,sign_decision\n"
    'MYC,TERT,1,"ExTRI;HTRI",CollecTRI:1,PMID\nTP53,BCL2,-1,ExTRI,,PMID\n',
    "trrust_rawdata.human.tsv": "MYC\tTERT\tActivation\t1;2\n"
    "MYC\tTERT\tUnknown\t3\nTP53\tBCL2\tRepression\t4\n",
    "dorothea.csv": '"","tf","confidence","target","mor"\n"1","MYC","A","TERT",1\n"2","TP53","B","BCL2",-1\n',
    "from_r.tsv": "tf\ttarget\tmor\n1\tMYC\tTERT\t1\n2\tTP53\tBCL2\t-1\n",
    "excel.csv": "\ufeffRegulator;Target;Weight\r\nMYC ;TERT;1,0\r\nTP53;BCL2;-1,0\r\n"
    "TP53;TP53;1\r\nMYC;BAX;0\r\n",
    "omnipath.tsv": "source\ttarget\tsource_genesymbol\ttarget_genesymbol\tis_stimulation\tis_inhibition\n"
    "P01106\tO14746\tMYC\tTERT\tTrue\tFalse\nP04637\tP10415\tTP53\tBCL2\t0\t1\n",
}


@pytest.mark.parametrize("name", SAVED)
def test_each_saved_form_gives_the_same_edges(name, tmp_path):
    (tmp_path / name).write_text(SAVED[name], encoding="utf-8", newline="")
    assert read_prior(tmp_path / name).to_numpy().tolist() == [["MYC", "TERT", 1], ["TP53", "BCL2", -1]]


def test_an_edge_with_both_signs_or_none_has_no_weight():
    edges = pd.DataFrame({"tf": ["A", "A", "A"], "target": ["B", "B", "C"], "sign": [1, -1, 0]})
    assert read_prior(edges)["weight"].isna().tolist() == [True, True]
    assert read_prior(edges[["tf", "target"]])["weight"].isna().all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gene\tfactor\nTERT\tMYC\n", "its columns are 'gene', 'factor'"),
        ("a\tb\tc\nMYC\tTERT\t1\n", "'c' should be a number"),
        ("tf\ttarget\tweight\nMYC\tTERT\tinf\n", "'inf' should be a number"),
        ("tf\ttarget\n", "no edge"),
        ("MYC\nTP53\n", "its columns are"),
    ],
)
def test_a_table_that_is_no_prior_is_refused(text, message, tmp_path):
    (tmp_path / "prior.tsv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_prior(tmp_path / "prior.tsv")


def _cohort(*genes):
    return align_cohort(
        pd.DataFrame(np.random.default_rng(0).normal(size=(20, len(genes))), columns=genes), None
    )


def test_symbols_find_genes_under_other_ids():
    edges = pd.DataFrame({"source": ["TP53", "MYC", "MYC"], "target": ["SEPTIN6", "TP53", "TERT"]})
    cohort = with_prior(_cohort("ENSG00000141510", "SEPT6", "BAX"), edges)
    found = cohort.prior.edges[["regulator", "target"]].to_numpy().tolist()
    assert found == [["ENSG00000141510", "SEPT6"], ["MYC", "ENSG00000141510"]]
    assert "2 of its 3 edges end at a modelled gene, and 1 can be fitted" in cohort.notes["reason"].tolist()


def test_a_prior_that_misses_the_genes_is_refused():
    edges = pd.DataFrame({"source": ["MYC"], "target": ["TERT"]})
    with pytest.raises(InputError, match="none of its targets"):
        with_prior(_cohort("BAX", "MDM2"), edges)
    with pytest.raises(InputError, match="leaves no edge"):
        with_prior(_cohort("BAX", "TERT"), edges, only=True)


def test_the_real_files_are_read_whole(shared):
    collectri = pd.read_csv(shared / "genes/collectri_human.tsv.gz", sep="\t").query("source != target")
    assert len(read_prior(shared / "genes/collectri_human.tsv.gz")) == len(collectri)
    trrust = read_prior(shared / "genes/trrust_v2_human.tsv.gz").set_index(["regulator", "target"])["weight"]
    assert trrust["AATF", "BAX"] == -1
    assert np.isnan(trrust["AATF", "KLK3"])
