"""Telling the drug screens among a run's sample tables from the rest, and finding a drug in them."""

from collections.abc import Sequence
from difflib import get_close_matches

from varinet.config.official import DrugSettings
from varinet.errors import InputError
from varinet.inputs.notes import Notes, examples
from varinet.inputs.official import screens
from varinet.inputs.tables import Table

# These mark the header of a table in which a drug's name is a cell, and so could be taken for a heading.
HEADINGS = ("DRUG_NAME", "column_name", "Drug.Name")


def separate(
    tables: Sequence[Table], drugs: DrugSettings, notes: Notes
) -> tuple[list[Table], list[screens.Screen]]:
    """The tables that describe samples, and the screens. A file of screens gives the table of its lines."""
    tables = [screens.in_official_spelling(table) for table in tables]
    lists = list(filter(screens.is_compound_list, tables))
    plain, offered = [], []
    for table in tables:
        found: list[screens.Screen] = []
        if screens.is_gdsc(table):
            found = list(screens.gdsc_screens(table, drugs.measure))
        elif screens.is_prism(table):
            found = list(screens.prism_screens(table, lists, notes))
        elif screens.is_compound_list(table):
            continue
        plain.append(found[0].lines if found else table)
        offered += found
    return plain, offered


def find_screen(
    name: str, offered: Sequence[screens.Screen], plain: Sequence[Table], drugs: DrugSettings
) -> screens.Screen | None:
    """The screen that `name` means; None if the run has no file of screens."""
    if screen := screens.choose(name, offered, drugs):
        return screen
    if unnamed := list(filter(screens.is_prism, plain)):
        raise InputError(
            f"{unnamed[0].source} names its compounds by ID alone, so {name!r} cannot be found. Add the same "
            "release's treatment table or compound list to the sample tables."
        )
    if not offered:
        return None
    names = [*(screen.drug for screen in offered), *(c for table in plain for c in table.frame.columns)]
    spellings = {known.casefold(): known for known in names}
    close = [spellings[key] for key in get_close_matches(name.partition("@")[0].casefold(), spellings)]
    hint = (
        f"Did you mean {examples(close)}?" if close else f"The drugs are {examples(names[: len(offered)])}."
    )
    files = ", ".join(sorted({screen.lines.source for screen in offered}))
    raise InputError(f"{files}: no drug or column is named {name!r}. {hint}")
