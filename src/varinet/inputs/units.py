"""Recognising replicates that nobody declared. Counted as independent, they give false changes."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import fdtri

from varinet.inputs.columns import is_class
from varinet.inputs.dataset import Modulator
from varinet.inputs.notes import Notes

ACTION = "taken as the unit"
_NAMED_AS_UNIT = re.compile(
    r"(?i)(.*[\W_])?(donor|patient|subject|individual|participant|mouse|animal|(cell.?)?line)(.?(id|name|no|number))?"
)
GENES = 100  # judged by
MANY_VALUES = 10  # from which the samples that share a value of the modulator may be replicates
FEWEST_NESTED = 6  # levels of a column that nests in the modulator; fewer are subtypes more often than donors
RESEMBLANCE = 1.5  # by how much groups must vary more than as many unrelated samples would
TWINS, TWIN_GENES, TWIN_SHARE, TWIN_SAMPLES = 0.8, 30, 0.2, 5000


def find_units(
    expression: pd.DataFrame,
    modulator: Modulator,
    covariates: pd.DataFrame,
    columns: pd.DataFrame,
    notes: Notes,
) -> pd.Series | None:
    """The coarsest grouping whose samples resemble each other, given the modulator and the covariates."""
    if modulator.kind == "none":
        return None
    values, known = (
        modulator.values,
        pd.concat([covariates, columns.drop(columns=covariates, errors="ignore")], axis=1),
    )
    genes = expression.iloc[
        :, np.linspace(0, expression.shape[1] - 1, min(GENES, expression.shape[1])).astype(int)
    ]
    genes = genes.to_numpy()
    found = sorted(_candidates(values, known.reindex(values.index)), key=lambda group: group[2].max())
    for name, why, codes in found:
        if _resemble(genes, _basis(values, covariates.drop(columns=name, errors="ignore")), codes):
            return _noted(name, why, codes, values.index, notes)
    twins = _twins(genes, _basis(values, covariates))
    why = "samples whose expression is nearly the same"
    return None if twins is None else _noted("replicate", why, twins, values.index, notes)


def found_units(notes: pd.DataFrame) -> str | None:
    """A sentence on what `find_units` found, if anything."""
    return next(iter(notes["reason"][notes["action"] == ACTION]), None)


def _noted(name: str, why: str, codes: np.ndarray, samples: pd.Index, notes: Notes) -> pd.Series:
    sentence = (
        f"The {len(codes):,} samples count as {codes.max() + 1:,} independent units: {why} resemble each "
        "other. Name the right column under `unit`, or set `unit: false` if they are independent."
    )
    notes.add("column", name, ACTION, sentence)
    return pd.Series(pd.Categorical(codes.astype(str)), samples, name=name)


def _codes(frame: pd.DataFrame) -> np.ndarray:
    """A number for each distinct row, and one of its own for each row with a gap."""
    codes = np.zeros(len(frame), int)
    for _, column in frame.items():
        codes = pd.factorize(codes * len(codes) + _column_codes(column))[0]
    return codes


def _column_codes(column: pd.Series) -> np.ndarray:
    codes = pd.factorize(column.cat.codes if is_class(column) else column.to_numpy())[0]
    return pd.factorize(np.where(column.notna().to_numpy(), codes, -1 - np.arange(len(codes))))[0]


def _candidates(values: pd.DataFrame, columns: pd.DataFrame) -> Iterator[tuple[str, str, np.ndarray]]:
    place = _codes(values)
    if MANY_VALUES <= place.max() + 1 < len(place) and not all(is_class(own) for _, own in values.items()):
        ties = [("modulator value", "samples with the same value of the modulator", place)]
    else:
        ties = []
    for name, column in columns.items():
        is_named = bool(_NAMED_AS_UNIT.fullmatch(str(name)))
        if not (is_named or is_class(column) or not (column.to_numpy(float) % 1 > 0).any()):
            continue
        codes = _column_codes(column)
        levels = np.unique(codes * len(place) + place)
        nests = len(levels) == codes.max() + 1 >= FEWEST_NESTED
        # Subtypes nest in some of the classes; donors nest in all of them.
        nests = nests and (np.bincount(levels % len(place)).min() > 1 or bool(ties))
        if (is_named or nests) and 1 < codes.max() + 1 < len(codes):
            yield str(name), f"samples with the same {name!r}", codes
    yield from ties


def _basis(values: pd.DataFrame, covariates: pd.DataFrame) -> np.ndarray:
    """Samples x terms, orthonormal: the covariates and a cubic in the modulator's ranks."""
    terms = [np.ones((len(values), 1))]
    for frame, degree in ((values, 3), (covariates, 1)):
        for _, column in frame.items():
            rank = None if is_class(column) else 2 * column.rank(pct=True) - 1
            terms.append(
                pd.get_dummies(column).to_numpy(float) if rank is None else np.vander(rank, degree + 1)
            )
    axes, sizes, _ = np.linalg.svd(np.hstack(terms), full_matrices=False)
    return axes[:, sizes > 1e-8 * sizes[0]]


def _residuals(genes: np.ndarray, basis: np.ndarray) -> np.ndarray:
    left = genes - basis @ (basis.T @ genes)
    sizes = np.linalg.norm(left, axis=0)
    varies = sizes > 1e-8 * np.abs(genes).max()
    return left[:, varies] / sizes[varies]


def _resemble(genes: np.ndarray, basis: np.ndarray, codes: np.ndarray) -> bool:
    """By the genes' mean F statistic of the groups."""
    left, sizes = _residuals(genes, basis), np.bincount(codes)
    groups = sparse.csr_array((sizes[codes] ** -0.5, (codes, np.arange(len(codes)))))
    between = len(sizes) - float(((groups @ basis) ** 2).sum())
    within = len(codes) - basis.shape[1] - between
    if between < 0.5 or within < 0.5 or not left.size:
        return False
    share = float(((groups @ left) ** 2).sum(axis=0).mean())
    independent = left.shape[1] ** 2 / ((left.T @ left) ** 2).sum()  # genes
    by_chance = fdtri(between * independent, within * independent, 0.999)
    return bool(share / between > max(RESEMBLANCE, by_chance) * (1 - share) / within)


def _twins(genes: np.ndarray, basis: np.ndarray) -> np.ndarray | None:
    """Groups of samples that are nearly copies, even in the directions in which the cohort varies least."""
    left = _residuals(genes, basis)[:, : len(genes) // 6]
    if left.shape[1] < TWIN_GENES or len(left) > TWIN_SAMPLES:
        return None
    variances, axes = np.linalg.eigh(left.T @ left)
    kept = variances > 1e-6 * variances[-1]
    white = (left @ (axes[:, kept] / np.sqrt(variances[kept]))).astype(np.float32)
    white /= np.linalg.norm(white, axis=1, keepdims=True) + 1e-12
    close = white @ white.T > TWINS
    if white.shape[1] < TWIN_GENES or np.mean(close.sum(axis=1) > 1) < TWIN_SHARE:
        return None
    from scipy.sparse.csgraph import connected_components  # slow to import, and seldom needed

    return connected_components(sparse.csr_array(close), directed=False)[1]
