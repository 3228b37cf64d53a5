"""What people download: GEO, GTEx, Xena, Sanger, GDC, and the formats that are only named."""

import gzip

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small_inputs import GENES, IDS, assert_is_study, from_files, noted, study

from varinet.errors import InputError
from varinet.inputs import sheets
from varinet.inputs.tables import read_matrix, read_table

EXPRESSION, SAMPLES = study()
BODY = EXPRESSION.T.to_csv(sep="\t", header=False)


def line(first, cells):
    return "\t".join([first, *(f'"{cell}"' for cell in cells)]) + "\n"


def series_matrix(path, body=BODY):
    # The first sample lacks `sex`, so its later characteristics stand one line higher.
    fields = [
        [f"sex: {'FM'[at % 2]}"] * (at > 0) + [f"ic50: {x}", ""] for at, x in enumerate(SAMPLES["ic50"])
    ]
    path.write_bytes(
        gzip.compress(
            (
                '!Series_title\t"Cells of a 5" dish, and more\n!Series_summary\t"Text"\n\n'
                + line("!Sample_title", (f"line {at}" for at in range(24)))
                + line("!Sample_geo_accession", IDS)
                + "".join(line("!Sample_characteristics_ch1", (own[k] for own in fields)) for k in range(2))
                + "!series_matrix_table_begin\n"
                + line('"ID_REF"', IDS)
                + body
                + "!series_matrix_table_end\n"
            ).encode()
        )
    )
    return path


def test_a_series_matrix_is_the_expression_and_the_sample_table(tmp_path):
    path = series_matrix(tmp_path / "GSE1_series_matrix.txt.gz")
    assert_is_study(from_files(tmp_path, path, path))
    assert read_table(path).frame["sex"][:3].tolist() == ["", "M", "F"]


def test_a_series_matrix_without_values_describes_the_samples_of_another_file(tmp_path):
    path = series_matrix(tmp_path / "GSE1_series_matrix.txt.gz", body="")
    with pytest.raises(InputError, match="holds no values"):
        from_files(tmp_path, path, path)
    titled = EXPRESSION.set_axis([f"line {at}" for at in range(24)])
    found = from_files(tmp_path, titled.T, path).modulator.values["ic50"]
    assert found[titled.index].tolist() == SAMPLES["ic50"].tolist()


def test_a_geo_data_set(tmp_path):
    above = "^DATASET = GDS1\n!dataset_title = A title\n" + "#GSM1 = Value for GSM1\n" * 80
    body = "".join(f"{at}_at\t{row}\n" for at, row in enumerate(BODY.splitlines()))
    text = f"{above}!dataset_table_begin\n{line('ID_REF', ['IDENTIFIER', *IDS])}{body}!dataset_table_end\n"
    data = from_files(tmp_path, text)
    np.testing.assert_array_equal(data.expression, EXPRESSION)
    assert data.gene_labels["4_at"] == "TP53"


def test_the_sample_fields_of_a_gct_file(tmp_path):
    path = tmp_path / "x.gct"
    fields = "".join(line(name, ["na", *cells]) for name, cells in SAMPLES.items())
    body = "".join(f"p{at}\t{row}\n" for at, row in enumerate(BODY.splitlines()))
    path.write_text(f"#1.3\n5\t24\t1\t2\n{line('id', ['symbol', *IDS])}{fields}{body}")
    data = from_files(tmp_path, path, path, covariates="lineage")
    assert_is_study(data)
    assert data.covariates["lineage"].tolist() == SAMPLES["lineage"].tolist()
    path.write_text(f"#1.2\n5\t24\n{line('Name', ['Description', *IDS])}{body}")
    with pytest.raises(InputError, match="no sample fields"):
        from_files(tmp_path, path, path)


@pytest.mark.parametrize(
    ("genes", "samples"),
    [
        (GENES, [f"tumour {at:02d}" for at in range(24)]),
        ([f"ENSMUSG{at:011d}.4" for at in range(5)], [f"mouse {at:02d}" for at in range(24)]),
        ([f"peak {at}" for at in range(5)], [f"TCGA-ZZ-{at:04d}-01" for at in range(24)]),
    ],
)
@pytest.mark.parametrize("turned", [False, True])
def test_xena_writes_sample_above_its_genes(tmp_path, genes, samples, turned):
    frame = pd.DataFrame(EXPRESSION.to_numpy(), samples, genes)
    saved = (frame.T if turned else frame).rename_axis("sample")
    data = from_files(tmp_path, saved, samples=[], modulators={"kind": "none"})
    pd.testing.assert_frame_equal(data.expression, frame.rename_axis("sample"))


def test_sangers_rows_of_headings(tmp_path):
    text = "".join(
        ",".join(cells) + "\n"
        for cells in (
            ["model_id", "", "", *IDS],
            ["model_name", "", "", "697", *(f"MEC-{at}" for at in range(23))],
            ["data_source", "", "", *["Sanger", "Broad"] * 12],
            ["gene_symbol", "ensembl_gene_id", "gene_id", *[""] * 24],
            *(
                [gene, f"ENSG{at:011d}", f"SIDG{at}", *map(str, EXPRESSION[gene])]
                for at, gene in enumerate(GENES)
            ),
        )
    )
    assert_is_study(from_files(tmp_path, text))
    assert read_matrix(tmp_path / "expression.csv").sample_labels["ACH-000002"] == "MEC-1"


@pytest.mark.parametrize(
    "mark", ["'--", "not reported", "Not Reported", "[Not Applicable]", "[Not Evaluated]", "[Discrepancy]"]
)
@pytest.mark.parametrize("column", ["ic50", "lineage"])
def test_the_missing_marks_of_clinical_tables(tmp_path, mark, column):
    samples = SAMPLES.astype(object)
    samples.loc[IDS[:4], column] = mark
    data = from_files(tmp_path, samples=samples, modulators=column, lineage=False)
    assert data.modulator.values[column].tolist() == SAMPLES[column][4:].tolist()


def test_cells_formatted_as_dates(tmp_path):
    path = tmp_path / "x.xlsx"
    (EXPRESSION.T.round() + 2000).rename_axis("gene").to_excel(path)
    book = openpyxl.load_workbook(path)
    book.active["C3"].number_format = "d-mmm"
    book.save(path)
    with pytest.raises(InputError, match=r"'MYC' in sample 'ACH-000001' .* formatted as a date"):
        from_files(tmp_path, path)
    for cell in book.active[3][1:]:
        cell.number_format = "d-mmm"
    book.save(path)
    data = from_files(tmp_path, path, cleaning={"transform": "none"})
    assert noted(data, "ignored") == {"MYC"}
    assert "formatted as dates" in set(data.notes["reason"])


@pytest.mark.parametrize(
    ("files", "given", "message"),
    [
        (["filtered.h5"], "filtered.h5", r"10x.*\n.*scanpy.read_10x_h5\('.*filtered.h5'\).write_h5ad"),
        (["out/matrix.mtx.gz"], "out", r"10x.*\n.*scanpy.read_10x_mtx\('.*out'\)"),
        (["GSM1_matrix.mtx.gz"], "GSM1_matrix.mtx.gz", "prefix='GSM1_'"),
        (["matrix.mtx", "features.tsv"], "matrix.mtx", "First compress its three files"),
        (["classes.cls"], "classes.cls", "a CLS file"),
        (["counts.Rds"], "counts.Rds", "an R object"),
    ],
)
@pytest.mark.parametrize("role", ["expression", "samples"])
def test_formats_that_are_not_read_are_named(tmp_path, files, given, message, role):
    for name in files:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(b"\x89")
    with pytest.raises(InputError, match=message):
        from_files(tmp_path, **{role: tmp_path / given})


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.tuples(*[st.text('ab ,"\né', max_size=4)] * 2), min_size=1, max_size=12),
    st.integers(1, 60),
)
def test_text_survives_wherever_a_block_ends(tmp_path_factory, cells, block):
    cells = [[cell.replace(",", "") if "\n" in cell else cell for cell in row] for row in cells]
    frame = pd.DataFrame([["S", "x", "y"]] * 3 + [[f"S{at}", *row] for at, row in enumerate(cells)])
    path = tmp_path_factory.getbasetemp() / "blocks.csv"
    frame.to_csv(path, index=False, header=["sample", "first", "second"])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sheets, "_BLOCK_BYTES", block)
        patch.setattr(sheets, "_BLOCK_BYTES_PER_COLUMN", 0)
        np.testing.assert_array_equal(read_table(path, ["first"]).frame, frame.map(str.strip))


def test_text_far_down_a_column_of_numbers_keeps_the_spelling_above_it(tmp_path):
    path = tmp_path / "x.csv"
    path.write_text("gene,code,a\n" + "G,007,1.5\n" * 100 + "H,n/d,nd\n")
    frame = read_matrix(path).frame
    assert frame["code"].tolist() == ["007"] * 100 + ["n/d"]
    np.testing.assert_array_equal(frame["a"], [1.5] * 100 + [np.nan])


def test_a_damaged_row_in_a_later_block_is_named_by_its_line(tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "_BLOCK_BYTES", 100)
    monkeypatch.setattr(sheets, "_BLOCK_BYTES_PER_COLUMN", 0)
    text = EXPRESSION.to_csv().replace("ACH-000003", "\n\nACH-000003").replace("ACH-000020,", "ACH-000020,1,")
    with pytest.raises(InputError, match="line 24 has 7 cells"):
        from_files(tmp_path, text)
