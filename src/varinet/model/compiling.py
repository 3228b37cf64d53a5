"""The decorator of the model's compiled kernels."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

_SOURCES = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
_DIGEST = hashlib.sha256(b"".join(source for source in _SOURCES if b"@compiled" in source)).hexdigest()[:12]


def compiled(function: Kernel) -> Kernel:
    """Compile, and cache under a name that depends on this file and on every other with `@compiled`.

    numba checks only a kernel's own file, though the kernels that it calls are compiled into it.
    """
    function.__qualname__ += f"_{_DIGEST}"
    # Sums may be reordered so that they vectorise; infinities keep their meaning.
    options = njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"})
    return cast(Kernel, options(function))
