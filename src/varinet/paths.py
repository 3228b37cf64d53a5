"""Where the Snakefile, its folders and the reference data are: inside the wheel, or in the checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
ROOT = _PACKAGE / "_bundle" if (_PACKAGE / "_bundle").is_dir() else _PACKAGE.parents[1]

COHORT = "cohort"
"""The folder of a run that holds its cleaned input."""
