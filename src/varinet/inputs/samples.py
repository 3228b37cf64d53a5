"""Joining the columns of sample tables to the expression table's samples."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import pandas as pd

from varinet.config.inputs import MIN_SAMPLES
from varinet.errors import InputError
from varinet.inputs.notes import Notes, examples, short
from varinet.inputs.pairing import is_normal, is_patient, pair_samples


@dataclass(frozen=True)
class Column:
    """A modulator's or covariate's cells as given, indexed by the IDs of their own table."""

    source: str
    cells: pd.Series


@dataclass(frozen=True)
class Link:
    """Which rows of a table describe which samples. A row may describe several, and a sample have several."""

    source: str
    ids: pd.Series
    """The table's IDs, indexed by row number."""
    pairs: pd.DataFrame
    """`row`, `id` and `sample`."""
    problem: str = ""
    """Why the table cannot be used, which matters only if one of its columns is asked for."""

    @classmethod
    def by_id(cls, source: str, ids: pd.Series, samples: pd.Index, expression: str) -> Self:
        ids = ids[ids != ""].astype("str")
        found = pd.DataFrame(pair_samples(list(ids), list(samples)), columns=["id", "sample"], dtype="str")
        link = cls(source, ids, pd.DataFrame({"row": ids.index, "id": ids.array}).merge(found, on="id"))
        count = len(link.samples)
        if count and count >= min(MIN_SAMPLES, len(samples), ids.nunique()):
            return link
        common = f"only {count} sample{'s' * (count > 1)}" if count else "no samples"
        problem = (
            f"{source} and {expression} have {common} in common. Unmatched IDs look like "
            f"{examples(ids[~ids.isin(found['id'])])} in the first and "
            f"{examples(samples.difference(link.samples))} in the second. Use the same IDs in both."
        )
        return replace(link, problem=problem)

    @cached_property
    def samples(self) -> pd.Index:
        return pd.Index(self.pairs["sample"].unique(), dtype="str")

    @cached_property
    def samples_by_row(self) -> dict[int, list[str]]:
        found: dict[int, list[str]] = {}
        for row, sample in zip(self.pairs["row"].tolist(), self.pairs["sample"].tolist(), strict=True):
            found.setdefault(row, []).append(sample)
        return found

    @cached_property
    def normals(self) -> pd.Index:
        """Normal tissue that has only its patient's row, in a study of tumours."""
        pairs = zip(self.pairs["id"].tolist(), self.pairs["sample"].tolist(), strict=True)
        normals = {sample for given, sample in pairs if is_patient(given) and is_normal(sample)}
        return pd.Index(sorted(normals) if len(normals) < len(self.samples) else [], dtype="str")

    def note_spellings(self, notes: Notes) -> None:
        loose = self.pairs[self.pairs["id"] != self.pairs["sample"]].drop_duplicates("sample")
        if len(loose):
            given, ours = min(zip(loose["id"], loose["sample"], strict=True))
            example = f"{len(loose):,} IDs are spelt differently, such as {given!r} for {ours!r}"
            notes.about_file(self.source, "matched", example)


@dataclass(frozen=True)
class Linked:
    """A column's cells, indexed by the row numbers of `link`. A drug has cells for only some rows."""

    link: Link
    cells: pd.Series

    @cached_property
    def name(self) -> str:
        return str(self.cells.name)

    @cached_property
    def source(self) -> str:
        return self.link.source

    def by_sample(self, samples: pd.Index) -> pd.Series:
        """The cells of `samples`, indexed by them: none, one or several for each."""
        if self.link.problem:
            raise InputError(self.link.problem)
        wanted, of_row = set(samples.tolist()), self.link.samples_by_row
        rows = enumerate(self.cells.index.tolist())
        found = [(at, sample) for at, row in rows for sample in of_row.get(row, ()) if sample in wanted]
        names = pd.Index([sample for _, sample in found], dtype="str", name="sample")
        return self.cells.iloc[[at for at, _ in found]].set_axis(names)

    def without_expression(self) -> list[str]:
        ids = self.link.ids
        return ids[ids.index.isin(self.cells.index) & ~ids.index.isin(self.link.pairs["row"])].tolist()

    def values(self, samples: pd.Index, read: Callable[[pd.Series], pd.Series], notes: Notes) -> pd.Series:
        """The column, typed by `read`, for each of `samples`. Those left without a value are listed."""
        name, file = self.name, short(self.source)
        values = read(self.by_sample(samples))
        repeated = values.index[values.index.duplicated()]
        values = values.dropna()
        conflicts = repeated[:0]
        if len(repeated):
            distinct = values.groupby(level=0).nunique()
            conflicts = distinct.index[distinct > 1]
            if 2 * len(conflicts) > len(distinct):
                raise InputError(
                    f"{self.source}: most samples have several rows with different values of {name!r}, such "
                    f"as {examples(conflicts)}. Give one row per sample."
                )
        listed, given = (own.unique().get_indexer(samples) >= 0 for own in (self.link.samples, values.index))
        notes.add("sample", samples[~listed], "dropped", f"has no row in {file}")
        notes.add("sample", samples[listed & ~given], "dropped", f"has no value of {name!r} in {file}")
        notes.add("sample", conflicts, "dropped", f"has several rows with different values of {name!r}")
        merged = repeated.difference(conflicts).intersection(values.index)
        notes.add("sample", merged, "merged", f"has several rows in {file}")
        values = values[~values.index.duplicated()].drop(conflicts).reindex(samples)
        values.attrs = {}
        return values


def link_columns(columns: Sequence[Column], samples: pd.Index, expression: str) -> list[Linked]:
    """Columns that share one index of IDs, as those of a data frame do."""
    if not columns:
        return []
    link = Link.by_id(columns[0].source, pd.Series(columns[0].cells.index), samples, expression)
    if link.problem:
        raise InputError(link.problem)
    return [Linked(link, column.cells.reset_index(drop=True)) for column in columns]


def join(
    column: Column, samples: pd.Index, expression: str, read: Callable[[pd.Series], pd.Series], notes: Notes
) -> pd.Series:
    """One column, typed by `read`, for each of `samples`."""
    return link_columns([column], samples, expression)[0].values(samples, read, notes)
