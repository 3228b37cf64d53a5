"""What the sample tables say beside the columns asked for: names, and possible units and confounders."""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import partial

import pandas as pd

from varinet.errors import InputError
from varinet.inputs.codes import is_code
from varinet.inputs.columns import as_classes, interpret, is_class
from varinet.inputs.names import ID_HEADER, as_names
from varinet.inputs.notes import Notes
from varinet.inputs.official import cell_lines, screens
from varinet.inputs.pairing import by_path
from varinet.inputs.sample_tables import SampleTables
from varinet.inputs.samples import Linked

WIDEST = 200  # a table with more columns holds measurements, and only its text describes the samples
_LINE_NAME = re.compile(r"(?i)cell.?line(.?name)?|model.?name")


def other_columns(tables: SampleTables, samples: pd.Index) -> pd.DataFrame:
    """Numbers, and classes that samples share, if they vary and half of the samples have them."""
    found: dict[str, pd.Series] = {}
    for table, link in tables.usable():
        frame = screens.per_line(table).reset_index(drop=True)
        if frame.shape[1] > WIDEST or table.source == str(tables.settings.expression):
            frame = frame.loc[:, _describes(frame)]
        for heading, cells in frame.items():
            name = str(heading)
            if name and name not in found:
                with suppress(InputError):  # dates, or text among numbers: nobody asked for this column
                    column = Linked(link, cells).values(samples, partial(interpret, source=""), Notes())
                    column = as_classes(column) if is_code(column) else column
                    if _can_serve(column):
                        found[name] = column
    return pd.DataFrame(found, samples)


def _describes(frame: pd.DataFrame) -> list[bool]:
    """Which columns begin with no number."""
    top = frame.iloc[:20].to_numpy()
    numbers = pd.to_numeric(pd.Series(top.ravel()).astype("str").str.replace(",", "."), errors="coerce")
    return list(numbers.isna().to_numpy().reshape(top.shape).all(axis=0))


def _can_serve(column: pd.Series) -> bool:
    known, distinct = int(column.count()), column.nunique()
    if distinct < 2 or 2 * known < len(column):
        return False
    return distinct < known if is_class(column) else not ID_HEADER.search(str(column.name))


def sample_labels(tables: SampleTables, samples: pd.Index, given: Mapping[str, str]) -> dict[str, str]:
    """A cell line's name, or the ID in a file's path. A name that would stand for two samples is left out."""
    labels = {sample: given[sample] for sample in samples.tolist() if given.get(sample)}
    for table, link in tables.usable():
        headings = [name for name in table.frame.columns if _LINE_NAME.fullmatch(name)]
        if not headings and "Sample Name" in table.frame and cell_lines.id_columns(table.frame):
            headings = ["Sample Name"]
        for heading in headings[:1]:
            cells = table.frame.iloc[:, list(table.frame.columns).index(heading)].reset_index(drop=True)
            named = Linked(link, cells).by_sample(samples)
            for sample, name in sorted(zip(named.index, as_names(named), strict=True)):
                if name:
                    labels.setdefault(sample, name)
        for name, path in by_path(link.ids.tolist(), samples.tolist()):
            labels.setdefault(path, name)
    uses = Counter([*samples, *labels.values()])
    return {sample: name for sample, name in sorted(labels.items()) if uses[name] == 1}


def other_ids(tables: SampleTables, samples: pd.Index) -> dict[str, set[str]]:
    """Each cell line's DepMap, Sanger and COSMIC IDs, as far as the tables give them."""
    found: dict[str, set[str]] = {}
    for table, link in tables.usable():
        for ids in cell_lines.id_columns(table.frame).values():
            for sample, name in Linked(link, ids).by_sample(samples).items():
                found.setdefault(str(sample), set()).add(name)
    return found
