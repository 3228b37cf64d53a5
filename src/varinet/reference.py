"""The human genes and GO sets that ship in resources/; its README gives their releases and licences."""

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
    return go_table(source, annotations).to_pandas()


def go_table(source: str, annotations: str) -> pa.Table:
    """The same, without a Python string for each of a million members."""
    filters = [("source", "=", source), ("annotations", "=", annotations)]
    return pq.read_table(_GO, columns=["term", "name", "genes"], filters=filters)


def go_release() -> str:
    return str(pq.read_schema(_GO).metadata[b"release"].decode())
