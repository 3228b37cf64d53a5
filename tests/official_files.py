"""A made-up cell line panel, written in each official layout, and a loopback server to fetch it from."""

import hashlib
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd

from varinet.reference import gene_table

AML = ["CSF1R", "SPI1", "PPARD", "PIK3CD", "RARA", "RELA", "LEF1", "RUNX1"]
GASTRIC = ["FGF16", "FGF6", "CSNK1A1L", "WNT1", "CDH1", "TP53", "KRAS"]
XELOX = ["SPRY2", "ETV1", "SLPI", "PTK2B", "SYNE1", "IFITM1", "ZEB2", "JUP", "DDR1"]
# In the official files doxorubicin has two screens in GDSC1.
GDSC1 = {133: "Doxorubicin", 1386: "Doxorubicin", 153: "Midostaurin", 254: "Quizartinib", 1006: "Cytarabine"}
PRISM = ["5-fluorouracil", "capecitabine", "docetaxel", "doxorubicin", "mitomycin-c", "oxaliplatin"]


class Panel:
    def __init__(self, lines=60, genes=30, seed=0):
        rng = np.random.default_rng(seed)
        known = gene_table().query("type == 'protein-coding' and ensembl != ''").set_index("symbol")
        known = known.assign(ensembl=known["ensembl"].str[:15]).drop_duplicates("ensembl", keep=False)
        named = AML + GASTRIC + XELOX
        self.genes = known.loc[named + list(known.index.difference(named)[: genes - len(named)])]
        self.lines = pd.DataFrame(
            {
                "depmap": [f"ACH-{number:06}" for number in rng.permutation(lines) + 1],
                "sanger": [f"SIDM{number:05}" for number in rng.permutation(lines) + 1],
                "cosmic": [str(number) for number in rng.permutation(lines) + 905_000],
                "name": ["TT", "T-T", *(f"line {number}" for number in range(lines - 2))],
                "lineage": rng.choice(["Lung", "Skin", "Myeloid"], lines),
            }
        )
        noise = rng.normal(size=(lines, len(self.genes)))
        noise[:, 1:] += 0.9 * noise[:, :-1]
        spread = np.where(self.genes.index.isin(XELOX), 1.0, 0.6)
        self.expression = pd.DataFrame((7 + spread * noise).round(4), columns=self.genes.index)
        self.response = pd.DataFrame(rng.normal(size=(lines, 11)).round(4), columns=[*GDSC1, *PRISM])
        self.response[PRISM] += rng.normal(size=(lines, 1)).round(4)

    def gdsc_expression(self, path):
        """Rows without a symbol, and the first line twice, its values 0.1 above and below the truth."""
        table = self._arrays("DATA.")
        table.insert(0, "GENE_title", [f"the gene {gene}, of a kind" for gene in table.index])
        table = pd.concat([table.iloc[:2].set_axis(["", ""]), table])
        table.to_csv(path, sep="\t", index_label="GENE_SYMBOLS")
        return path

    def gdsc_by_ensembl(self, path):
        table = self._arrays("").set_axis(self.genes["ensembl"])
        table.rename(columns=lambda name: name.removesuffix(".1")).to_csv(
            path, sep="\t", index_label="ensembl_gene"
        )
        return path

    def sanger_rnaseq(self, path):
        """Cell Model Passports' table under its four heading lines, as a member of the zip file `path`."""
        lines = self.lines
        rows = [
            ["model_id", "", "", *lines["sanger"]],
            ["model_name", "", "", *lines["name"]],
            ["data_source", "", "", *np.where(lines.index % 3, "Sanger", "Broad")],
            ["gene_symbol", "ensembl_gene_id", "gene_id", *[""] * len(lines)],
        ]
        for number, (gene, ensembl) in enumerate(self.genes["ensembl"].items()):
            rows.append([gene, ensembl, f"SIDG{number:05}", *self.expression[gene]])
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("rnaseq_merged_20260323.csv", "model_id,gene_symbol,rsem_tpm\n")
            table = pd.DataFrame(rows).to_csv(header=False, index=False)
            archive.writestr("rnaseq_merged_rsem_tpm_20260323.csv", table)
        return path

    def _arrays(self, prefix):
        table = self.expression.T.set_axis(prefix + self.lines["cosmic"], axis=1)
        first = table.iloc[:, 0].copy()
        return table.assign(**{first.name: first + 0.1, f"{first.name}.1": first - 0.1})

    def dose_response(self, path, cosmic=True, dataset="GDSC1"):
        parts = [
            pd.DataFrame(
                {
                    "DATASET": dataset,
                    "NLME_RESULT_ID": 342,
                    "NLME_CURVE_ID": 15_580_000 + 10_000 * number + self.lines.index,
                    "COSMIC_ID": self.lines["cosmic"].astype(int),
                    "CELL_LINE_NAME": self.lines["name"],
                    "SANGER_MODEL_ID": self.lines["sanger"],
                    "TCGA_DESC": self.lines["lineage"].str.upper(),
                    "DRUG_ID": number,
                    "DRUG_NAME": drug,
                    "PUTATIVE_TARGET": "FLT3, KIT",
                    "PATHWAY_NAME": "RTK signaling",
                    "COMPANY_ID": 1045,
                    "WEBRELEASE": "Y",
                    "MIN_CONC": 0.004,
                    "MAX_CONC": 1.0,
                    "LN_IC50": self.response[number],
                    "AUC": 0.9,
                    "RMSE": 0.05,
                    "Z_SCORE": self.response[number] / 2,
                }
            ).iloc[: -5 if number == 133 else None]
            for number, drug in GDSC1.items()
        ]
        table = pd.concat(parts).drop(columns=[] if cosmic else ["COSMIC_ID", "COMPANY_ID", "WEBRELEASE"])
        (table.to_excel if path.suffix == ".xlsx" else table.to_csv)(path, index=False)
        return path

    def line_details(self, path):
        table = self._table({"Sample Name": "name", "COSMIC identifier": "cosmic"}).astype(
            {"COSMIC identifier": int}
        )
        table["Drug\nResponse"] = "Y"
        table["GDSC\nTissue descriptor 1"] = self.lines["lineage"]
        table["GDSC\nTissue\ndescriptor 2"] = "other"
        total = pd.DataFrame({"Sample Name": ["TOTAL:"], "Drug\nResponse": len(table)})
        with pd.ExcelWriter(path) as book:
            pd.concat([table, total]).to_excel(book, sheet_name="Cell line details", index=False)
            sites = self._table({"Line": "name", "COSMIC_ID": "cosmic"}).assign(Site="lung")
            sites.to_excel(book, sheet_name="COSMIC tissue classification", index=False)
            pd.DataFrame({"TCGA tissue classification:": ["ACC"]}).to_excel(
                book, sheet_name="Decode", index=False
            )
        return path

    def model_list(self, path):
        names = {"model_id": "sanger", "model_name": "name", "tissue": "lineage", "COSMIC_ID": "cosmic"}
        table = self._table(names | {"BROAD_ID": "depmap"})
        table.loc[3, "COSMIC_ID"] = f"1299070;{table.loc[3, 'COSMIC_ID']}"
        table.loc[len(table)] = ["SIDM09999", "an organoid", "Lung", "", ""]
        table.to_csv(path, index=False)
        return path

    def model(self, path):
        names = {"ModelID": "depmap", "CellLineName": "name", "OncotreeLineage": "lineage"}
        table = self._table(names | {"SangerModelID": "sanger", "COSMICID": "cosmic"})
        table.astype({"COSMICID": float}).to_csv(path, index=False)
        return path

    def sample_info(self, path):
        names = {"DepMap_ID": "depmap", "cell_line_name": "name", "COSMICID": "cosmic"}
        self._table(names | {"Sanger_Model_ID": "sanger", "lineage": "lineage"}).to_csv(path, index=False)
        return path

    def _table(self, names):
        return pd.DataFrame({header: self.lines[column] for header, column in names.items()})

    def _by_line(self):
        return self.expression.set_axis(self.genes.index + " (" + self.genes["entrez"] + ")", axis=1)

    def depmap_expression(self, path):
        self._by_line().set_axis(self.lines["depmap"].to_numpy()).to_csv(path)
        return path

    def depmap_profiles(self, path, order=slice(None)):
        """A row per sequencing profile: ten lines have a second one, which is not their default."""
        labels = pd.DataFrame(
            {
                "SequencingID": "CDS-" + self.lines["cosmic"],
                "ModelID": self.lines["depmap"],
                "IsDefaultEntryForModel": "Yes",
                "ModelConditionID": self.lines["depmap"].str.replace("ACH", "MC"),
                "IsDefaultEntryForMC": "Yes",
            }
        ).iloc[:, order]
        others = labels[:10].assign(IsDefaultEntryForModel="No").join(self._by_line()[:10] + 3)
        pd.concat([others, labels.join(self._by_line())], ignore_index=True).to_csv(path)
        return path

    def prism_19q4(self, matrix, treatments):
        """Docetaxel has a second, smaller screen, and one more row failed its check of identity."""
        listed = pd.DataFrame({"broad_id": self._compounds(), "name": PRISM, "dose": 2.5, "screen_id": "HTS"})
        listed.loc[6] = [listed.loc[2, "broad_id"], "docetaxel", 2.5, "MTS004"]
        listed.insert(0, "column_name", listed["broad_id"] + "::2.5::" + listed["screen_id"])
        table = self.response[PRISM].assign(again=-self.response["docetaxel"][:20])
        table = table.set_axis(self.lines["depmap"].to_numpy()).set_axis(
            listed["column_name"].to_numpy(), axis=1
        )
        table.loc[f"{table.index[0]}_FAILED_STR"] = 9.0
        table.to_csv(matrix, na_rep="NA")
        listed[::-1].to_csv(treatments, index=False)
        return [matrix, treatments]

    def prism_24q2(self, matrix, compounds):
        ids = [f"BRD:{compound}" for compound in self._compounds()]
        self.response[PRISM].T.set_axis(ids).set_axis(self.lines["depmap"].to_numpy(), axis=1).to_csv(matrix)
        listed = pd.DataFrame(
            {"screen": "REP.PRIMARY", "dose": 2.5, "repurposing_target": "TYMS", "MOA": "", "IDs": ids}
        )
        listed["Drug.Name"] = [drug.upper().removeprefix("5-") for drug in PRISM]
        listed["Synonyms"] = ["5-FU, ADRUCIL", *[""] * 5]
        listed[::-1].to_csv(compounds, index=False)
        return [matrix, compounds]

    def _compounds(self):
        return [f"BRD-K0010412{number}-001-01-9" for number in range(len(PRISM))]

    def kegg(self, path, pathway, genes):
        path.write_text("".join(f"path:{pathway}\thsa:{entrez}\n" for entrez in self.genes["entrez"][genes]))
        return path


def md5(content):
    return f"md5:{hashlib.md5(content).hexdigest()}"


@contextmanager
def serving(answer):
    """Serve on loopback. `answer(name)` gives bytes, or (status, bytes, the length to announce)."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path.lstrip("/"))
            given = answer(asked[-1])
            status, content, length = given if isinstance(given, tuple) else (200, given, len(given))
            self.send_response(status)
            self.send_header("Content-Length", str(length))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", asked
        finally:
            server.shutdown()
