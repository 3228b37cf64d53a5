"""Where each public file comes from. Light to import: the Snakefile reads it."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from varinet.errors import InputError

SANGER = "https://cellmodelpassports.sanger.ac.uk/downloads"
DEPMAP = "https://depmap.org/portal"
SANGER_TERMS = (
    "Sanger's GDSC and Cell Model Passports data are for research and teaching. Commercial use needs the "
    "Wellcome Sanger Institute's consent, and the files may not be passed on."
)
KEGG_TERMS = (
    "KEGG's service is for academic users only. Others need a licence (https://www.kegg.jp/kegg/legal.html), "
    "or can give a gene list of their own."
)
COLLECTRI_TERMS = (
    "CollecTRI (Müller-Dott et al. 2023) is compiled from resources that keep their own licences. "
    "Check them before commercial use, or before passing the file on."
)
WEB_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype|!--|html|head|body|script|\?xml)", re.IGNORECASE)


class Source(NamedTuple):
    what: str
    page: str
    """Where a person can get the file with a browser."""
    url: str | None = None
    checksum: str | None = None
    terms: str = ""
    """What a user must know before fetching it."""
    archive: str = ""
    """The zip file that is served, if the file is one of several in it."""

    def advice(self, path: Path) -> str:
        unpack = f"unpack it from {self.archive}, " if self.archive else ""
        steps = f"Get it ({self.what}) from {self.page}, {unpack}save it as {path.absolute()}, and run again."
        return f"{steps} {self.terms}".strip()


def _figshare(what: str, number: int, md5: str | None = None) -> Source:
    return Source(what, DEPMAP, f"https://ndownloader.figshare.com/files/{number}", md5 and f"md5:{md5}")


def _sanger(what: str, url: str | None = None, archive: str = "") -> Source:
    return Source(what, SANGER, url, terms=SANGER_TERMS, archive=archive)


_WITHDRAWN = "if it is no longer served, name rnaseq_merged_rsem_tpm_20260323.csv in its place"
_GDSC_RMA = _sanger(f"GDSC's RMA expression by gene symbol; {_WITHDRAWN}")
_RNASEQ = "rnaseq_merged_20260323.zip"
SOURCES = {
    "CCLE_expression.csv": _figshare("DepMap 22Q2 expression", 34989919),
    "sample_info.csv": _figshare("DepMap 22Q2 cell lines", 35020903),
    "OmicsExpressionProteinCodingGenesTPMLogp1.csv": _figshare(
        "DepMap 24Q4 expression", 51065489, "71794802b750ce77c422dad0720a40af"
    ),
    "Model.csv": _figshare("DepMap 24Q4 cell lines", 51065297, "675210d17675f3517b0ce39a3c274f16"),
    "OmicsExpressionTPMLogp1HumanProteinCodingGenes.csv": Source("DepMap expression from 2025 on", DEPMAP),
    "primary-screen-replicate-collapsed-logfold-change.csv": _figshare(
        "PRISM 19Q4 primary screen", 20237709, "47ee90bbca457ed07c238f1803018033"
    ),
    "primary-screen-replicate-collapsed-treatment-info.csv": _figshare(
        "PRISM 19Q4 treatments", 20237715, "ec1da11ef0710944269cdd783b5bd341"
    ),
    "Repurposing_Public_24Q2_Extended_Primary_Data_Matrix.csv": _figshare(
        "PRISM 24Q2 primary screen", 46630984, "042b15d3ebcc138a80a571b9286451ae"
    ),
    "Repurposing_Public_24Q2_Extended_Primary_Compound_List.csv": _figshare("PRISM 24Q2 compounds", 46630981),
    "CollecTRI_regulons.csv": Source(
        "CollecTRI's human regulons",
        "https://zenodo.org/records/8192729",
        "https://zenodo.org/records/8192729/files/CollecTRI_regulons.csv?download=1",
        terms=COLLECTRI_TERMS,
    ),
    "Cell_line_RMA_proc_basalExp.txt": _GDSC_RMA,
    "Cell_line_RMA_proc_basalExp.txt.zip": _GDSC_RMA,
    "sanger1018_brainarray_ensemblgene_rma.txt.gz": _sanger(
        f"GDSC's RMA expression by Ensembl ID; {_WITHDRAWN}"
    ),
    "rnaseq_merged_rsem_tpm_20260323.csv": _sanger(
        "the Cell Model Passports RNA-seq, a download of 1.3 GB",
        f"https://cog.sanger.ac.uk/cmp/download/{_RNASEQ}",
        _RNASEQ,
    ),
    "GDSC1_fitted_dose_response_27Oct23.xlsx": _sanger(
        "GDSC1 drug responses",
        "https://cmp.cog.sanger.ac.uk/download/GDSC1_fitted_dose_response_27Oct23.xlsx",
    ),
    "GDSC2_fitted_dose_response_27Oct23.xlsx": _sanger(
        "GDSC2 drug responses",
        "https://cmp.cog.sanger.ac.uk/download/GDSC2_fitted_dose_response_27Oct23.xlsx",
    ),
    "Cell_Lines_Details.xlsx": _sanger(
        "GDSC's cell lines", "https://cog.sanger.ac.uk/cancerrxgene/GDSC_release8.5/Cell_Lines_Details.xlsx"
    ),
    "model_list_latest.csv.gz": _sanger(
        "the Cell Model Passports model list",
        "https://cog.sanger.ac.uk/cmp/download/model_list_latest.csv.gz",
    ),
}


def source(name: str) -> Source | None:
    """The source of a file with an official name, or of a pathway named like `kegg_hsa05221.tsv`."""
    if pathway := re.fullmatch(r"kegg_(hsa\d{5})\.tsv", name):
        return Source(
            f"the genes of KEGG pathway {pathway[1]}; a list of gene symbols, one a line, does as well",
            f"https://www.kegg.jp/entry/{pathway[1]}",
            f"https://rest.kegg.jp/link/hsa/{pathway[1]}",
            terms=KEGG_TERMS,
        )
    return SOURCES.get(name)


def terms(names: Iterable[str]) -> list[str]:
    """The distinct conditions of use of these files, to be said before they are fetched."""
    return list(dict.fromkeys(origin.terms for name in names if (origin := source(name)) and origin.terms))


def check_public_file(path: Path) -> None:
    """Say how to get a file with an official name if it is missing, or if a web page lies in its place."""
    origin = source(path.name)
    if origin and not path.exists():
        fetched = "A run downloads it if it is named under downloads.folder. " if origin.url else ""
        raise InputError(f"{path}: no such file. {fetched}{origin.advice(path)}")
    if origin and path.is_file():
        with path.open("rb") as file:
            if WEB_PAGE.match(file.read(1024)):  # as the DepMap portal gives to wget and curl
                raise InputError(f"{path}: this is a web page, not the file. {origin.advice(path)}")
