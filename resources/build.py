"""Build go_sets.parquet and genes.tsv.gz from two Bioconductor databases, and the figures' font.

apt-get download r-bioc-org.hs.eg.db r-bioc-go.db
for deb in r-bioc-*.deb; do dpkg -x "$deb" unpacked; done
python resources/build.py unpacked
"""

import argparse
import json
import sqlite3
from pathlib import Path

import matplotlib as mpl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from fontTools import subset


def gene_table(db: sqlite3.Connection) -> pd.DataFrame:
    """A row per symbol. Where NCBI gives one symbol to several records, the protein-coding one keeps it."""
    genes = pd.read_sql(
        """SELECT _id, symbol, CAST(gene_id AS INTEGER) AS entrez, gene_type AS type
           FROM genes JOIN gene_info USING (_id) JOIN genetype USING (_id)
           WHERE gene_type != 'biological-region'
           ORDER BY symbol, gene_type != 'protein-coding', entrez""",
        db,
        index_col="_id",
    ).drop_duplicates("symbol")
    queries = {
        "ensembl": "SELECT DISTINCT _id, ensembl_id AS name FROM ensembl ORDER BY name",
        "aliases": """SELECT DISTINCT _id, alias_symbol AS name FROM alias JOIN gene_info USING (_id)
                      WHERE alias_symbol != symbol ORDER BY name""",
    }
    for column, query in queries.items():
        genes[column] = pd.read_sql(query, db).groupby("_id")["name"].agg("|".join)
    return genes


def ancestors(db: sqlite3.Connection, source: str) -> pd.DataFrame:
    """Each term with itself, and with every term that it is a kind or a part of.

    The packages' own `_all` tables also follow "regulates", so that inhibitors of apoptosis are apoptosis.
    """
    return pd.read_sql(
        f"""WITH RECURSIVE up(child, parent) AS (
                SELECT _id, _id FROM go.go_term WHERE ontology = '{source}'
                UNION SELECT child, _parent_id FROM up
                JOIN go.go_{source}_parents AS link ON link._id = parent
                WHERE relationship_type IN ('isa', 'part of'))
            SELECT c.go_id AS direct, p.go_id AS term, p.term AS name FROM up
            JOIN go.go_term AS c ON c._id = child JOIN go.go_term AS p ON p._id = parent
            WHERE p.ontology = '{source}'""",
        db,
    )


def go_table(db: sqlite3.Connection, symbols: pd.Series) -> pd.DataFrame:
    """A row per term and kind of annotation. Evidence ND means that nothing is known, so it is left out."""
    parts = []
    for source in ("BP", "MF", "CC"):
        pairs = pd.read_sql(
            f"SELECT DISTINCT _id, go_id AS direct FROM go_{source} WHERE evidence != 'ND'", db
        )
        pairs = pairs.assign(genes=pairs["_id"].map(symbols)).dropna().merge(ancestors(db, source))
        for annotations, rows in (("propagated", pairs), ("direct", pairs.query("direct == term"))):
            sets = rows.drop_duplicates(["term", "genes"]).groupby(["term", "name"])["genes"].agg(sorted)
            parts.append(sets.reset_index().assign(source=source, annotations=annotations))
    table = pd.concat(parts).sort_values("annotations", ascending=False, kind="stable")
    return table[["annotations", "source", "term", "name", "genes"]]


def write_sets(sets: pd.DataFrame, symbols: pd.Series, release: str, folder: Path) -> None:
    """A gene is stored as its row in genes.tsv.gz, since numbers load many times faster than text."""
    rows = {symbol: row for row, symbol in enumerate(symbols)}
    sets = sets.assign(genes=[[rows[gene] for gene in genes] for genes in sets["genes"]])
    parts = dict(list(sets.groupby(["annotations", "source"], sort=False)))
    schema = pa.schema(
        {"term": pa.string(), "name": pa.string(), "genes": pa.list_(pa.int32())},
        {"release": release, "parts": json.dumps(list(parts))},
    )
    # A row group per part, so that a reader unpacks no other. One page per column: a term repeats its
    # children's genes, which halves the size.
    with pq.ParquetWriter(
        folder / "go_sets.parquet",
        schema,
        compression="zstd",
        compression_level=19,
        use_dictionary=False,
        data_page_size=1 << 26,
        max_rows_per_page=len(sets),
    ) as file:
        for part in parts.values():
            file.write_table(pa.Table.from_pandas(part, schema, preserve_index=False))


def write_font(folder: Path) -> None:
    """Latin, Greek and a few signs of matplotlib's DejaVu Sans, renamed as its licence asks."""
    fonts = Path(mpl.get_data_path()) / "fonts/ttf"
    options = subset.Options(layout_features=[], hinting=False, legacy_kern=True, name_IDs=["*"])
    options.drop_tables += ["GDEF", "GPOS", "GSUB", "MATH", "FFTM"]
    font, subsetter = subset.load_font(fonts / "DejaVuSans.ttf", options), subset.Subsetter(options)
    latin, greek = map(chr, range(0x20, 0x100)), map(chr, range(0x391, 0x3CA))
    subsetter.populate(text="".join([*latin, *greek, "–—‘’“”…₀₁₂←→↔−≤≥"]))
    subsetter.subset(font)
    for record in font["name"].names:
        if record.nameID in (1, 3, 4, 6, 16):
            record.string = "VarinetSans" if record.nameID == 6 else "Varinet Sans"
    subset.save_font(font, folder / "figure_font.ttf", options)
    (folder / "figure_font.LICENSE").write_bytes((fonts / "LICENSE_DEJAVU").read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("unpacked", type=Path, help="a folder that holds both packages' SQLite files")
    parser.add_argument("--outdir", type=Path, default=Path(__file__).parent)
    args = parser.parse_args()

    write_font(args.outdir)
    db = sqlite3.connect(next(args.unpacked.rglob("org.Hs.eg.sqlite")))
    db.execute("ATTACH ? AS go", [str(next(args.unpacked.rglob("GO.sqlite")))])
    genes = gene_table(db)
    genes.to_csv(
        args.outdir / "genes.tsv.gz", sep="\t", index=False, compression={"method": "gzip", "mtime": 0}
    )
    release = db.execute("SELECT value FROM go.metadata WHERE name = 'GOSOURCEDATE'").fetchone()[0]
    write_sets(go_table(db, genes["symbol"]), genes["symbol"], release, args.outdir)


if __name__ == "__main__":
    main()
