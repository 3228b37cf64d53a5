from varinet.paths import ROOT
from varinet.reference import gene_table, go_release, go_sets


def test_genes_have_their_ids_and_old_symbols():
    genes = gene_table().set_index("symbol")
    assert genes.index.is_unique
    assert genes.loc["TP53", ["entrez", "ensembl"]].tolist() == ["7157", "ENSG00000141510"]
    assert "SEPT2" in genes.loc["SEPTIN2", "aliases"].split("|")


def test_go_sets_are_propagated_and_of_the_stated_release():
    propagated, direct = (go_sets("BP", kind).set_index("name")["genes"] for kind in ("propagated", "direct"))
    assert (
        set(direct["mismatch repair"]) <= set(propagated["mismatch repair"]) < set(propagated["DNA repair"])
    )
    assert "MLH1" in direct["mismatch repair"]
    assert go_release() in (ROOT / "resources" / "README.md").read_text()


def test_what_regulates_a_process_is_not_part_of_it():
    sets = go_sets("BP").set_index("name")["genes"]
    inhibitors, process = sets["negative regulation of apoptotic process"], sets["apoptotic process"]
    assert "ALB" in inhibitors and "ALB" not in process and "CASP3" in process
    assert set(inhibitors) < set(sets["regulation of apoptotic process"])
