"""A run's sample tables: each one's IDs, its link to the samples, and its columns by name."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from varinet.config.inputs import InputSettings
from varinet.errors import InputError
from varinet.inputs.layout import id_columns
from varinet.inputs.names import ID_HEADER, SAMPLE_HEADER, as_names, find, loose_keys
from varinet.inputs.notes import Notes, short
from varinet.inputs.official import cell_lines, screens
from varinet.inputs.official.sample_tables import HEADINGS, find_screen, separate
from varinet.inputs.pairing import by_barcode, by_path, patient_of
from varinet.inputs.samples import Link, Linked
from varinet.inputs.tables import Table, get_column, read_table

LINEAGE = "lineage"
Ids = list[pd.Series]
"""The columns that could be a table's IDs, each named by its heading and indexed by row number."""


@dataclass(frozen=True)
class SampleTables:
    settings: InputSettings
    tables: list[Table]
    """A drug screen is here as the table of its cell lines."""
    offered: list[screens.Screen]
    links: Sequence[Link] = ()
    """One for each table, once `linked`."""

    def possible_ids(self, names: Collection[str], notes: Notes) -> list[Ids]:
        """For each table. `names` are those of the expression table among which its samples are."""
        chosen = self.settings.sample_id
        if chosen and self.tables:
            get_column(self.tables, chosen)
        kind = cell_lines.id_kind(names)
        official = cell_lines.translate(self.tables, kind, notes) if kind else [None] * len(self.tables)
        if self.offered and all(ids is None for ids in official):
            problems = [_other_kind(table, names) for table in self.tables]
            if all(problems):
                raise InputError(problems[0])
        modulators = [name for each in self.settings.modulators for name in each.columns]
        found = []
        for table, translated in zip(self.tables, official, strict=True):
            header = table.frame.columns
            if chosen and find(chosen, header):
                found.append([pd.Series(as_names(get_column([table], chosen)[1]), name=chosen)])
                continue
            columns = id_columns(table, skip=modulators)
            own = [pd.Series(ids, name=header[at] or at + 1) for at, ids in columns.items()]
            found.append(own if translated is None else [translated, *own])
        return found

    def linked(self, ids: list[Ids], samples: pd.Index, notes: Notes) -> "SampleTables":
        expression = str(self.settings.expression)
        direct = [_link(table, own, samples, expression) for table, own in zip(self.tables, ids, strict=True)]
        links = []
        for own, link in zip(ids, direct, strict=True):
            pairs = zip(self.tables, direct, strict=True)
            routes = (_through(link, own, *other) for other in pairs if other[1] is not link)
            route = next(filter(None, routes), None)
            links.append(route[0] if route else link)
            if route:
                notes.about_file(link.source, "matched", route[1])
            elif not link.problem:
                notes.about_file(link.source, "read", f"sample IDs in column {link.ids.name!r}")
                link.note_spellings(notes)
        return replace(self, links=links)

    def linked_to(self, samples: pd.Index) -> "SampleTables":
        """For samples that are known already."""
        return self.linked(self.possible_ids(list(samples), Notes()), samples, Notes())

    def has(self, name: str) -> bool:
        return any(find(name, table.frame.columns) for table in self.tables)

    def locate(self, name: str, notes: Notes) -> tuple[Table, pd.Series]:
        """The first table's column of that name; failing that, the lineage or a drug's response."""
        if not self.has(name):
            if name.casefold() == LINEAGE and (found := self._lineage(notes)):
                return found[0], found[1].rename(name)
            if screen := find_screen(name, self.offered, self.tables, self.settings.drugs):
                return screen.column(name, notes)
        table, cells = get_column(self.tables, name)
        return table, cells.reset_index(drop=True)

    def column(self, name: str, notes: Notes) -> Linked:
        return self.link(*self.locate(name, notes))

    def lineage(self, notes: Notes) -> Linked | None:
        """The tissue of origin, where a table of GDSC or DepMap gives it."""
        found = self._lineage(notes)
        return self.link(*found) if found else None

    def _lineage(self, notes: Notes) -> tuple[Table, pd.Series] | None:
        found = cell_lines.lineage_column([table for table, _ in self.usable()] or self.tables)
        if found:
            table, cells = found
            notes.about_file(table.source, "read", f"lineage is the column {cells.name!r}")
            return table, cells.reset_index(drop=True).rename(LINEAGE)
        return None

    def usable(self) -> Iterator[tuple[Table, Link]]:
        return (pair for pair in zip(self.tables, self.links, strict=False) if not pair[1].problem)

    def link(self, table: Table, cells: pd.Series) -> Linked:
        link = next(link for other, link in zip(self.tables, self.links, strict=True) if other is table)
        if link.problem:
            raise InputError(link.problem)
        return Linked(link, cells)


def read_sample_tables(settings: InputSettings, wanted: Sequence[str], notes: Notes) -> SampleTables:
    """`wanted` are the columns that will be asked for, which help to find a header or a worksheet."""
    if wanted and not settings.samples:
        raise InputError(
            f"No sample table is given to hold the column {wanted[0]!r}. Name one with --samples, or under "
            "`samples` in a config."
        )
    read = [read_table(path, [*wanted, *HEADINGS], notes) for path in settings.samples]
    tables = SampleTables(settings, *separate(read, settings.drugs, notes))
    for name in wanted:
        tables.locate(name, Notes())  # a misspelt name should not wait for the expression to be read
    return tables


def as_spelt_in(ids: pd.Series, names: Collection[str]) -> list[str]:
    """The IDs, and those of `names` that are their files or their barcodes at another length."""
    given = ids.tolist()
    return [*given, *(name for _, name in [*by_barcode(given, names), *by_path(given, names)])]


def _link(table: Table, ids: Ids, samples: pd.Index, expression: str) -> Link:
    """By the column that holds the most samples; among equals, one headed as samples, or the leftmost."""
    names = samples.tolist()
    keys = loose_keys(names)

    def merit(column: pd.Series) -> tuple[int, int, int, bool]:
        given = column.tolist()
        alike = len(keys & loose_keys(given))
        related = {name for name, _ in [*by_barcode(given, names), *by_path(given, names)]}
        longest = max(map(len, related), default=0)
        return max(alike, len(related)), alike, longest, "sample" in str(column.name).casefold()

    link = Link.by_id(table.source, max(ids, key=merit, default=pd.Series(dtype="str")), samples, expression)
    if not ids:
        return replace(link, problem=f"{table.source}: no column holds sample IDs. Put them in the first.")
    return replace(link, problem=link.problem and (_other_kind(table, names) or link.problem))


def _other_kind(table: Table, names: Collection[str]) -> str:
    own, kind = cell_lines.id_columns(table.frame), cell_lines.id_kind(names)
    if not own or not kind or kind in own:
        return ""
    return (
        f"{table.source} has {' and '.join(own)} IDs, and the expression has {kind} IDs. Add a sample table "
        "that links them: DepMap's Model.csv or Sanger's model list."
    )


def _through(link: Link, ids: Ids, table: Table, other: Link) -> tuple[Link, str] | None:
    """A table of patients reaches the samples through a table that names each sample's patient."""
    headings = [str(column.name) for column in ids]
    if other.problem or find(other.ids.name, headings) or any(map(patient_of, link.pairs["id"][:1])):
        return None
    for column in ids if link.problem else [link.ids]:
        heading = str(column.name)
        shared = find(heading, table.frame.columns)
        if not shared or not (ID_HEADER.search(heading) or SAMPLE_HEADER.search(heading)):
            continue
        keys = as_names(get_column([table], shared)[1].iloc[other.pairs["row"]])
        bridge = pd.DataFrame({"key": keys, "sample": other.pairs["sample"].array}).astype("str")
        step = Link.by_id(link.source, column, pd.Index(bridge["key"].unique()), other.source)
        pairs = step.pairs.rename(columns={"sample": "key"}).merge(bridge, on="key").drop(columns="key")
        if not step.problem and pairs["sample"].nunique() >= len(link.samples):
            how = f"joined through the column {heading!r} of {short(other.source)}"
            return replace(step, pairs=pairs.drop_duplicates()), how
    return None
