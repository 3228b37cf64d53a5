"""The human genes and GO sets that ship in resources/; its README gives their releases and licences."""

import json
from functools import cache

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from varinet.paths import ROOT

_GO = ROOT / "resources" / "go_sets.parquet"


@cache
def gene_table() -> pd.DataFrame:
    """Text columns symbol (unique), entrez, type, ensembl and aliases; the last two are joined by `|`."""
    return pd.read_csv(ROOT / "resources" / "genes.tsv.gz", sep="\t", dtype=str, keep_default_na=False)


def go_sets(source: str = "BP", annotations: str = "propagated") -> pd.DataFrame:
    """The term, name and genes (current symbols) of each set of one ontology: BP, MF or CC.

    `propagated` sets hold the genes of their descendant terms too; `direct` ones do not.
    """
    table = go_table(source, annotations)
    genes = table["genes"].cast(pa.list_(pa.string()))
    return table.drop_columns("genes").append_column("genes", genes).to_pandas()


def go_table(source: str, annotations: str) -> pa.Table:
    """The same, with the million members as numbers into one list of symbols."""
    file = pq.ParquetFile(_GO)
    parts = json.loads(file.schema_arrow.metadata[b"parts"])
    table = file.read_row_group(parts.index([annotations, source]), use_threads=False)
    rows = table["genes"].combine_chunks()
    symbols = pa.array(gene_table()["symbol"].to_numpy(), pa.string())
    genes = pa.DictionaryArray.from_arrays(rows.values, symbols)
    return table.drop_columns("genes").append_column("genes", pa.ListArray.from_arrays(rows.offsets, genes))


def go_release() -> str:
    return str(pq.read_schema(_GO).metadata[b"release"].decode())
