"""Refusing input past the stated limits, before it is held in memory."""

from varinet.config import inputs as limits
from varinet.errors import InputError

_FIX = "Keep only the genes and samples that you need."


def check_cells(source: str, rows: int, columns: int) -> None:
    if rows * columns > limits.MAX_CELLS:
        raise InputError(f"{source}: the table has more than {limits.MAX_CELLS:,} cells, the limit. {_FIX}")


def check_matrix(source: str, rows: int, columns: int) -> None:
    """For an expression table that may lie either way round and have a few annotation columns."""
    fewer, more = sorted((rows, columns - 100))
    check_shape(source, fewer, more, either_way=True)
    check_cells(source, rows, columns)


def check_shape(
    source: str, samples: int, genes: int, stored: int | None = None, either_way: bool = False
) -> None:
    """Of a sparse matrix, only the `stored` values count as cells."""
    if samples > limits.MAX_SAMPLES or genes > limits.MAX_GENES:
        found = "is larger" if either_way else f"has {samples:,} samples and {genes:,} genes"
        raise InputError(
            f"{source}: the limits are {limits.MAX_SAMPLES:,} samples and {limits.MAX_GENES:,} genes, "
            f"and the table {found}. {_FIX}"
        )
    check_cells(source, samples * genes if stored is None else stored, 1)


def check_chosen(source: str, samples: int, genes: int) -> None:
    """The modelled genes of a sparse matrix are held in full."""
    if samples * genes > limits.MAX_CELLS:
        raise InputError(
            f"{source}: {samples:,} samples of {genes:,} genes are more than {limits.MAX_CELLS:,} cells, the "
            "limit. Choose fewer `regulators` and `targets`."
        )
