"""Drug screens in the files of GDSC and PRISM, and the choice of one by the drug's name."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from varinet.config.official import DrugSettings
from varinet.errors import InputError
from varinet.inputs.columns import as_numbers
from varinet.inputs.names import as_names
from varinet.inputs.notes import Notes, short
from varinet.inputs.official.headers import respelt
from varinet.inputs.tables import Table

GDSC_IDS = ("COSMIC_ID", "SANGER_MODEL_ID")
_PER_LINE = (*GDSC_IDS, "CELL_LINE_NAME", "TCGA_DESC", "CANCER_TYPE")
_COLUMNS = (
    *_PER_LINE,
    *("DATASET", "DRUG_ID", "DRUG_NAME", "LN_IC50", "Z_SCORE", "AUC"),
    *("column_name", "broad_id", "name", "IDs", "Synonyms"),
)
_FAILED = "_FAILED_STR"


@dataclass(frozen=True)
class Screen:
    drug: str
    id: str
    lines: Table
    """The cell lines of the screen's file, which all its screens share."""
    measure: str
    read: Callable[[], pd.Series]
    """The responses, indexed by the row numbers of `lines`."""
    synonyms: str = ""
    about: str = ""
    """The drug's target and pathway, or its mechanism, where the file gives them."""

    def column(self, name: str, notes: Notes) -> tuple[Table, pd.Series]:
        notes.add("column", name, "read", f"{self.measure} of {self.drug}, screen {self.id}")
        return self.lines, self.read().rename(name)

    def size(self) -> int:
        return int(as_numbers(self.read(), self.lines.source).count())


def drug_of(notes: pd.DataFrame) -> str:
    """The drug, if these are the notes of a modulator that is one drug's response; otherwise ""."""
    read = notes["reason"][(notes["kind"] == "column") & (notes["action"] == "read")].tolist()
    found = [drug[1] for reason in read if (drug := re.fullmatch(r".+? of (.*), screen .+", reason))]
    return found[0] if len(found) == 1 else ""


def is_gdsc(table: Table) -> bool:
    header = set(table.frame.columns)
    return {"DRUG_NAME", "DRUG_ID"} <= header and not header.isdisjoint(GDSC_IDS)


def is_prism(table: Table) -> bool:
    """Whether compounds head the columns, as in 19Q4, or the rows, as in 24Q2."""
    return _has_labels(table, across="BRD", down="ACH") or _has_labels(table, across="ACH", down="BRD")


def _has_labels(table: Table, across: str, down: str) -> bool:
    def mostly(names: pd.Index | pd.Series, prefix: str) -> bool:
        return 2 * names.astype("str").str.startswith(prefix).sum() > len(names)

    return mostly(table.frame.columns[1:], across) and mostly(table.frame.iloc[:, 0], down)


def in_official_spelling(table: Table) -> Table:
    """PRISM's `Drug.Name` becomes GDSC's `DRUG_NAME` on the way."""
    renamed = Table(table.source, respelt(table.frame, _COLUMNS))
    return renamed if is_gdsc(renamed) or is_compound_list(renamed) else table


def is_compound_list(table: Table) -> bool:
    header = set(table.frame.columns)
    return {"column_name", "broad_id", "name"} <= header or {"IDs", "DRUG_NAME"} <= header


def gdsc_screens(table: Table, measure: str) -> Iterator[Screen]:
    """A screen is a data set and a drug ID: the IDs recur between GDSC1 and GDSC2."""
    frame = table.frame
    ids = frame["DRUG_ID"].astype("str").fillna("NA").str.removesuffix(".0")
    if "SCREEN" in frame:  # some copies tell the screens without an ID apart this way
        ids = ids.mask(ids.isin(["", "NA"]), frame["SCREEN"])
    if "DATASET" in frame:
        ids = frame["DATASET"] + ":" + ids

    screens = frame.groupby([frame["DRUG_NAME"], ids]).indices
    described = frame.filter(_PER_LINE)
    if len(screens) == 1:  # so that its other columns can be asked for by name
        lines, line = table, np.arange(len(frame))
    else:
        line = described.groupby(list(described), sort=False, dropna=False).ngroup().to_numpy()
        lines = Table(table.source, described[~pd.Index(line).duplicated()].reset_index(drop=True))

    def read(rows: np.ndarray) -> pd.Series:
        if measure not in frame:
            raise InputError(
                f"{table.source}: no column {measure!r}. Set `drugs.measure` to one that it has."
            )
        return frame[measure].iloc[rows].set_axis(line[rows])

    targets = frame.filter(["PUTATIVE_TARGET", "PATHWAY_NAME"])
    firsts = targets.iloc[[rows[0] for rows in screens.values()]].to_numpy()
    for ((drug, screen), rows), first in zip(screens.items(), firsts, strict=True):
        about = "; ".join(filter(None, as_names(first)))
        yield Screen(drug, screen, lines, measure, partial(read, rows), about=about)


def per_line(table: Table) -> pd.DataFrame:
    """The table's columns, less those of a screen that describe a drug or a response."""
    return table.frame.filter(_PER_LINE) if is_gdsc(table) else table.frame


def prism_screens(matrix: Table, lists: Sequence[Table], notes: Notes) -> Iterator[Screen]:
    frame, transposed = matrix.frame, _has_labels(matrix, across="ACH", down="BRD")
    rows, columns = pd.Index(frame.iloc[:, 0]), frame.columns[1:]
    lines, treatments = (columns, rows) if transposed else (rows, columns)
    failed = lines.str.endswith(_FAILED)
    notes.add("sample", lines[failed], "dropped", "failed PRISM's check of identity")
    places = {treatment: at for at, treatment in enumerate(treatments)}

    table = Table(matrix.source, pd.DataFrame({"DepMap_ID": lines[~failed]}))

    def read(at: int) -> pd.Series:
        cells = frame.iloc[at, 1:] if transposed else frame.iloc[:, at + 1]
        return cells[~failed].reset_index(drop=True)

    for compounds in lists:
        listed = compounds.frame.rename(columns={"IDs": "column_name", "DRUG_NAME": "name", "MOA": "moa"})
        listed = listed.drop_duplicates("column_name")
        listed = listed.reindex(columns=["column_name", "name", "Synonyms", "moa"])
        for treatment, drug, synonyms, about in listed.astype("str").fillna("").itertuples(index=False):
            if treatment in places:
                responses = partial(read, places[treatment])
                yield Screen(drug, treatment, table, "log fold change", responses, synonyms, about)


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.casefold())


def _parts(screen: str) -> set[str]:
    return set(re.split(r":+", screen.strip().casefold()))


def choose(name: str, screens: Sequence[Screen], settings: DrugSettings) -> Screen | None:
    """The screen of `drug` or `drug@screen`, where any parts of the screen's ID will do. None if no drug."""
    drug, _, pick = name.partition("@")
    key = _key(drug)
    of_drug = [screen for screen in screens if _key(screen.drug) == key] or [
        screen for screen in screens if screen.synonyms and key in map(_key, screen.synonyms.split(","))
    ]
    fitting = [screen for screen in of_drug if not pick or _parts(pick) <= _parts(screen.id)]
    if len(fitting) == 1:
        return fitting[0]
    if fitting and settings.several == "largest":
        return max(sorted(fitting, key=lambda screen: screen.id), key=Screen.size)
    if not of_drug:
        return None
    problem = f"{name!r} has {len(fitting)} screens" if fitting else f"{drug!r} has no screen {pick!r}"
    options = [
        f"  {drug}@{screen.id}  ({screen.size():,} cell lines, in {short(screen.lines.source)})"
        for screen in fitting or of_drug
    ]
    advice = "Write one of these in its place, or set `drugs: {several: largest}`:"
    raise InputError("\n".join([f"{problem}. {advice}", *options]))
