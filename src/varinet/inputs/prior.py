"""A prior network: read as CollecTRI, TRRUST and DoRothEA are saved, and matched to a cohort's genes."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from varinet.errors import InputError
from varinet.inputs import binary
from varinet.inputs.cohort import Cohort
from varinet.inputs.dataset import Prior
from varinet.inputs.files import reading
from varinet.inputs.gene_sets import symbols
from varinet.inputs.limits import check_cells
from varinet.inputs.names import as_names
from varinet.inputs.notes import Notes, examples
from varinet.inputs.symbols import undo_dates
from varinet.inputs.tables import choose_sheet

GivenPrior: TypeAlias = pd.DataFrame | str | Path | None

# In order of preference: beside OmniPath's symbols, `source` and `target` hold UniProt IDs.
REGULATOR = ("source_genesymbol", "regulator", "source", "tf", "transcription_factor", "from")
TARGET = ("target_genesymbol", "target", "target_gene", "gene", "to")
WEIGHT = ("weight", "mor", "sign", "mode", "mode_of_regulation", "regulation", "effect")
_SIGNS = {
    **dict.fromkeys(["activation", "activates", "stimulation", "positive", "up", "+"], 1.0),
    **dict.fromkeys(["repression", "represses", "inhibition", "negative", "down", "-"], -1.0),
    **dict.fromkeys(["unknown", "", "na", "nan", "?", "+-"], np.nan),
}
_LAYOUT = "A prior has the columns regulator (or source, or tf), target and, if known, weight (or sign)."


def with_prior(cohort: Cohort, given: GivenPrior, only: bool = False) -> Cohort:
    """The cohort with the prior's edges into its genes. A regulator need not be one of them."""
    if given is None:
        if only:
            raise InputError("prior_only restricts the network to a prior, but no prior is given.")
        return cohort
    notes, genes = Notes(), cohort.expression.columns
    edges, source = read_prior(given, notes), "prior" if isinstance(given, pd.DataFrame) else str(given)
    known = _gene_ids({*edges["regulator"], *edges["target"]}, genes, cohort.gene_labels)
    kept = edges[edges["target"].isin(known)]
    kept = _one_each(
        kept.assign(
            **{role: [known.get(name, name) for name in kept[role]] for role in ("regulator", "target")}
        )
    )
    if kept.empty:
        raise InputError(
            f"{source}: none of its targets, {examples(edges['target'])}, is among the modelled genes, "
            f"{examples(genes)}. Both need the same species, and symbols or the same kind of ID."
        )
    fitted = int((kept["regulator"].isin(cohort.regulators) & kept["target"].isin(cohort.targets)).sum())
    if only and not fitted:
        raise InputError(
            f"{source}: it joins no modelled regulator to a target, so prior_only leaves no edge."
        )
    found = f"{len(kept):,} of its {len(edges):,} edges end at a modelled gene, and {fitted:,} can be fitted"
    notes.about_file(source, "read", found)
    return replace(
        cohort, prior=Prior(kept, only), notes=pd.concat([notes.frame(), cohort.notes], ignore_index=True)
    )


def read_prior(given: pd.DataFrame | str | Path, notes: Notes | None = None) -> pd.DataFrame:
    """regulator, target and a signed weight, which is NaN where the sign is unknown."""
    notes = notes or Notes()
    if not isinstance(given, pd.DataFrame | str | Path):
        raise InputError(f"prior: give a DataFrame or a file, not {type(given).__name__}. {_LAYOUT}")
    source, table = (
        ("prior", given) if isinstance(given, pd.DataFrame) else (str(given), _read(Path(given), notes))
    )
    table = table.set_axis(_headings(table.columns), axis=1)
    table = table.loc[:, ~table.columns.duplicated()]
    if list(table.columns[:2]) == ["0", "1"]:  # no header, as in TRRUST
        table = table.rename(columns={"0": "regulator", "1": "target", "2": "weight"})
    regulator, target, weight = (
        next((name for name in names if name in table), None) for names in (REGULATOR, TARGET, WEIGHT)
    )
    if not regulator or not target:
        raise InputError(f"{source}: its columns are {examples(table.columns, 8)}. {_LAYOUT}")
    edges = pd.DataFrame(
        {"regulator": _genes(table[regulator], notes), "target": _genes(table[target], notes)}, dtype="str"
    )
    edges["weight"] = _weights(table[weight], source) if weight else _omnipath_signs(table)
    if weight != "weight":  # a weight of 0 is no edge, but a sign of 0 is an unknown one
        edges["weight"] = edges["weight"].replace(0, np.nan)
    edges = _one_each(edges[(edges["regulator"] != "") & (edges["target"] != "") & (edges["weight"] != 0)])
    if edges.empty:
        raise InputError(f"{source}: it holds no edge between two genes. {_LAYOUT}")
    return edges


def _headings(cells: pd.Index | list[str]) -> list[str]:
    return [name.lower().replace(" ", "_").replace(".", "_") for name in as_names(cells)]


def _read(path: Path, notes: Notes) -> pd.DataFrame:
    """The columns are numbered if the file has no header."""
    with reading(path):
        if path.suffix.lower() in binary.SUFFIXES:
            return binary.read_table(path)
        sheet, head = choose_sheet(path, TARGET, notes)
        check_cells(str(path), sheet.lines, len(head[-1][1]))
        rows = [cells for _, cells in sheet.rows() if not cells[0].startswith("#")]
    if not rows or not {*REGULATOR, *TARGET, *WEIGHT} & set(_headings(rows[0])):
        return pd.DataFrame(rows)
    header, body = rows[0], rows[1:]
    if body and len(body[0]) == len(header) + 1 and body[0][-1].strip():  # R heads no row names
        header = ["", *header]
    return pd.DataFrame(body).reindex(columns=range(len(header))).set_axis(header, axis=1)


def _genes(cells: pd.Series, notes: Notes) -> np.ndarray:
    which, names = pd.factorize(cells, use_na_sentinel=False)
    return np.array(undo_dates(as_names(names), notes), object)[which]


def _weights(cells: pd.Series, source: str) -> np.ndarray:
    words = pd.Series(as_names(cells), dtype="str").str.lower().str.replace("−", "-")
    numbers = pd.to_numeric(words.str.replace(",", "."), errors="coerce").astype(float)
    if (unread := ~np.isfinite(numbers) & ~words.isin(_SIGNS)).any():
        raise InputError(
            f"{source}: {examples(words[unread])} should be a number, Activation, Repression or Unknown. "
            f"{_LAYOUT}"
        )
    return numbers.fillna(words.map(_SIGNS)).to_numpy(float)


def _omnipath_signs(table: pd.DataFrame) -> np.ndarray | float:
    if not {"is_stimulation", "is_inhibition"} <= set(table):
        return np.nan
    up, down = (
        np.isin([cell.lower() for cell in as_names(table[name])], ["1", "true"])
        for name in ("is_stimulation", "is_inhibition")
    )
    return up.astype(float) - down


def _one_each(edges: pd.DataFrame) -> pd.DataFrame:
    """Sorted and without loops. An edge that is listed with both signs has none."""
    weights = edges[edges["regulator"] != edges["target"]].groupby(["regulator", "target"])["weight"]
    return weights.mean().mask(weights.min() * weights.max() < 0).reset_index()


def _gene_ids(names: set[str], genes: pd.Index, labels: Mapping[str, str]) -> dict[str, str]:
    """The modelled gene that each of the prior's names means: the one spelt so, or with that symbol."""
    found = {name: name for name in names.intersection(genes)}
    if len(found) < min(len(names), len(genes)):
        ours = {symbol: gene for gene, symbol in symbols(genes, labels).items() if gene not in found}
        found = {name: ours[symbol] for name, symbol in symbols(names).items() if symbol in ours} | found
    return found
