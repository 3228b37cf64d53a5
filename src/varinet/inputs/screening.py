"""The modulators of a screen that names none: every drug screen, or else every column."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from varinet.config.inputs import ModulatorSettings
from varinet.errors import InputError
from varinet.inputs.assemble import Asked
from varinet.inputs.cohort import Cohort, Measured
from varinet.inputs.columns import is_class
from varinet.inputs.names import ID_HEADER, match
from varinet.inputs.notes import Notes
from varinet.inputs.official import screens
from varinet.inputs.sample_tables import SampleTables
from varinet.inputs.samples import Linked

DESCRIBED = "described"
_UNMEASURED = ("has no row", "has no value", "not in the expression table")


def every_modulator(tables: SampleTables) -> list[Asked]:
    """Each under a name that a run takes for the same column. Of two with one name the first stands."""
    if not tables.tables:
        raise InputError("A screen needs a sample table. Name one with --samples, or under `samples`.")
    found: dict[str, Asked] = {}
    for column, notes in _drugs(tables) if tables.offered else _columns(tables):
        found.setdefault(column.name, Asked(ModulatorSettings.parse({"name": column.name}), [column], notes))
    if not found:
        files = ", ".join(table.source for table in tables.tables)
        raise InputError(f"{files}: no column is left to screen beside the IDs, covariates and unit.")
    return list(found.values())


def _drugs(tables: SampleTables) -> Iterator[tuple[Linked, Notes]]:
    for screen in tables.offered:
        name, notes = f"{screen.drug}@{screen.id}", Notes()
        notes.add("column", [name] * bool(screen.about), DESCRIBED, screen.about)
        yield tables.link(*screen.column(name, notes)), notes


def _columns(tables: SampleTables) -> Iterator[tuple[Linked, Notes]]:
    settings = tables.settings
    adjusted = [*settings.covariates, *([settings.unit] if settings.unit else [])]
    for table, link in zip(tables.tables, tables.links, strict=True):
        if table.source == str(settings.expression) and settings.expression.suffix.lower() != ".h5ad":
            raise InputError(
                f"{table.source} holds the genes too, so name the columns to screen with --modulator, or "
                "under `modulators`."
            )
        if screens.is_prism(table):
            raise InputError(
                f"{table.source} names its compounds by ID alone. Add the same release's treatment table or "
                "compound list to the sample tables."
            )
        taken = {link.ids.name, "", *match(adjusted, table.frame.columns).values()}
        for name, cells in table.frame.items():
            if name not in taken:
                yield tables.link(table, cells.reset_index(drop=True)), Notes()


def without_ids(cohort: Cohort) -> Cohort:
    """A second column of IDs would pass for a quantity."""

    def checked(name: str, measured: Measured) -> Measured:
        if measured.problem or not ID_HEADER.search(name) or not _are_ids(measured.sources.iloc[:, 0]):
            return measured
        return replace(measured, problem=f"Column {name!r} holds IDs or names, one for each sample.")

    return replace(cohort, modulators={name: checked(name, own) for name, own in cohort.modulators.items()})


def _are_ids(column: pd.Series) -> bool:
    known = column.dropna()
    return known.is_unique and (is_class(column) or not (known % 1).any())


def briefly_noted(cohort: Cohort) -> Cohort:
    """Without each modulator's list of the samples that lack it, which a screen has by the thousand."""
    brief = {
        name: replace(own, notes=own.notes[~own.notes["reason"].str.startswith(_UNMEASURED).astype(bool)])
        for name, own in cohort.modulators.items()
        if len(own.notes)
    }
    return replace(cohort, modulators=cohort.modulators | brief)
