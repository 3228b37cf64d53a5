"""From the files that the settings name to the `Dataset` of one modulator."""

from functools import partial

import pandas as pd

from varinet.config.inputs import InputSettings, ModulatorSettings
from varinet.errors import InputError
from varinet.inputs.assemble import Request, assemble
from varinet.inputs.columns import interpret
from varinet.inputs.dataset import Dataset
from varinet.inputs.gene_lists import gene_choice
from varinet.inputs.layout import best_column, find_layout, id_columns
from varinet.inputs.names import as_names, find, match
from varinet.inputs.notes import Notes
from varinet.inputs.official.catalogue import check_public_file
from varinet.inputs.official.expression import tidy_expression
from varinet.inputs.official.sample_tables import HEADINGS, tidy_samples
from varinet.inputs.samples import Column, join
from varinet.inputs.tables import Table, get_column, read_matrix, read_table


def prepare(settings: InputSettings, modulator: ModulatorSettings) -> Dataset:
    """Read, match and check the inputs. `Dataset.notes` lists what was dropped, changed or assumed."""
    notes = Notes()
    wanted = [*modulator.columns, *settings.covariates]
    if wanted and not settings.samples:
        raise InputError(
            f"No sample table is given to hold the column {wanted[0]!r}. Name one under `samples`."
        )
    for path in settings.files():
        check_public_file(path)
    tables = [read_table(path, [*wanted, *HEADINGS], notes) for path in settings.samples]
    expression = tidy_expression(read_matrix(settings.expression, notes), notes)
    names = [*expression.frame.columns, *as_names(expression.frame.iloc[:, 0])]
    tables = tidy_samples(tables, wanted, names, settings.drugs, notes)

    if settings.expression in settings.samples:
        # One file holds both, and the other modulators' columns are no genes either.
        others = match((name for each in settings.modulators for name in each.columns), expression.frame)
        expression = Table(expression.source, expression.frame.drop(columns=list(others.values())))

    found = [get_column(tables, name) for name in wanted]
    # A pooled fit takes no column, but the tables still show which way the expression lies.
    used = [table for table, _ in found] or tables
    # By position, since one file can give several tables, each with rows of its own.
    ids = [_possible_ids(table, wanted, settings.sample_id) for table in used]
    regulators = gene_choice(settings.regulators, "regulators", expression, notes)
    targets = gene_choice(settings.targets, "targets", expression, notes)
    layout = find_layout(
        expression,
        [(table.source, names) for table, own in zip(used, ids, strict=True) for names in own.values()],
        [*(regulators.names or ()), *(targets.names or ())],
        settings.genes_in,
    )

    columns = [_by_id(*pair, own, layout.samples, notes) for pair, own in zip(found, ids, strict=False)]
    count = len(modulator.columns)
    request = Request(modulator, columns[:count], columns[count:], regulators, targets, settings.cleaning)
    return assemble(expression, layout, request, notes)


def sample_column(settings: InputSettings, name: str, samples: pd.Index) -> pd.Series:
    """Another column of the sample tables, as numbers or classes, for `samples`; NaN where it is missing."""
    if not settings.samples:
        raise InputError(f"No sample table is given to hold the column {name!r}. Name one under `samples`.")
    tables = [read_table(path, [name, *HEADINGS]) for path in settings.samples]
    table, cells = get_column(tidy_samples(tables, [name], samples, settings.drugs, Notes()), name)
    column = _by_id(table, cells, _possible_ids(table, [name], settings.sample_id), list(samples), Notes())
    return join(column, samples, str(settings.expression), partial(interpret, source=table.source), Notes())


def _by_id(
    table: Table, cells: pd.Series, ids: dict[int, list[str]], samples: list[str], notes: Notes
) -> Column:
    at = best_column(ids, samples)
    notes.about_file(table.source, "read", f"sample IDs in column {table.frame.columns[at] or at + 1!r}")
    return Column(table.source, cells.set_axis(pd.Index(ids[at], dtype="str")))


def _possible_ids(table: Table, wanted: list[str], sample_id: str | None) -> dict[int, list[str]]:
    header = list(table.frame.columns)
    if sample_id:
        cells = get_column([table], sample_id)[1]
        return {header.index(find(sample_id, header)): as_names(cells)}
    if columns := id_columns(table, skip=[found for name in wanted if (found := find(name, header))]):
        return columns
    raise InputError(f"{table.source}: no column holds sample IDs. Put them in the first column.")
