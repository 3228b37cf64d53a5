"""What Python callers pass, in the shape that files arrive in."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from varinet.errors import InputError
from varinet.inputs.binary import from_anndata, index_as_column, refuse_layer
from varinet.inputs.limits import check_matrix
from varinet.inputs.names import as_name, as_names
from varinet.inputs.notes import examples
from varinet.inputs.samples import Column
from varinet.inputs.tables import Table, get_column


def is_anndata(expression: Any) -> bool:
    return type(expression).__module__.startswith("anndata") and hasattr(expression, "obs")


def from_obs(expression: Any, given: Any) -> Any:
    """Beside an AnnData, a name or a few names stand for those columns of its `obs`."""
    names = [given] if isinstance(given, str) else given
    if not is_anndata(expression) or not isinstance(names, list | tuple) or len(names) == expression.n_obs:
        return given
    if not names or not all(isinstance(name, str) for name in names):
        return given
    obs = Table("obs", expression.obs.set_axis(as_names(expression.obs.columns), axis=1))
    columns = [get_column([obs], name)[1] for name in names]
    return columns[0] if isinstance(given, str) else pd.concat(columns, axis=1)


def as_table(expression: Any, layer: str | None = None) -> Table:
    """The expression with its index as the first column. An array's rows and columns are numbered."""
    if is_anndata(expression):
        return from_anndata(expression, layer)
    refuse_layer("expression", layer)
    if isinstance(expression, np.ndarray) and expression.ndim == 2:
        expression = pd.DataFrame(expression)
    if not isinstance(expression, pd.DataFrame):
        given = type(expression).__name__
        raise InputError(f"expression: give a DataFrame of samples x genes or an AnnData, not {given}.")
    if expression.empty:
        raise InputError("expression: the table is empty.")
    check_matrix("expression", *expression.shape)
    return Table("expression", index_as_column(expression))


def as_columns(given: Any, role: str, samples: list[str]) -> list[Column]:
    """Each column of a modulator or of the covariates. A list or array has the order of `samples`."""
    if given is None:
        return []
    if isinstance(given, Mapping):
        given = pd.DataFrame(given) if any(np.ndim(value) for value in given.values()) else pd.Series(given)
    if not isinstance(given, pd.Series | pd.DataFrame):
        if np.ndim(given) not in (1, 2) or len(given) != len(samples):
            raise InputError(
                f"{role}: give a Series or DataFrame indexed by sample, or one value for each of the "
                f"{len(samples):,} rows of the expression."
            )
        given = pd.Series(given, samples) if np.ndim(given) == 1 else pd.DataFrame(given, samples)
    frame = given.to_frame(as_name(given.name) or role) if isinstance(given, pd.Series) else given
    numbered = frame.index.name is None and frame.index.equals(pd.RangeIndex(len(samples)))
    if numbered and set(samples) != set(as_names(frame.index)):
        # Against the IDs 1, 2, 3 these would match, one row off.
        raise InputError(
            f"{role}: its index is just the row numbers 0, 1, 2, but the expression has the IDs "
            f"{examples(samples)}. Index it by sample, or pass `.to_numpy()` to go by position."
        )
    frame = frame.set_axis(pd.Index(as_names(frame.index), dtype="str"))
    if role == "covariates" and frame.columns.dtype.kind == "i":  # a modulator may be numbered too
        frame = frame.add_prefix("covariate ")
    return [Column(role, cells.rename(as_name(name) or role)) for name, cells in frame.items()]
