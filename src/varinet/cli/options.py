"""The options that `run`, `check` and `apply` share, and the config that they stand for."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from varinet.errors import InputError

ConfigFiles = Annotated[
    list[Path] | None, Option("--configfile", metavar="FILE...", help="YAML configs; later ones win.")
]
Expression = Annotated[
    Path | None, Option(metavar="FILE", help="The expression table, with genes in rows or in columns.")
]
Samples = Annotated[
    list[Path] | None, Option(metavar="FILE", help="A table with a row per sample. Repeatable.")
]
Modulators = Annotated[
    list[str] | None,
    Option("--modulator", metavar="COLUMN", help="What the network changes with. Repeatable."),
]
Covariates = Annotated[
    list[str] | None, Option("--covariate", metavar="COLUMN", help="A column to adjust for. Repeatable.")
]
NoLineage = Annotated[
    bool, Option("--no-lineage", help="Do not adjust for the lineage that GDSC's or DepMap's tables give.")
]
Unit = Annotated[str | None, Option(metavar="COLUMN", help="The donor, patient or line that samples share.")]
NoUnit = Annotated[bool, Option("--no-unit", help="The samples are independent: look for no replicates.")]
AsClasses = Annotated[
    list[str] | None, Option(metavar="COLUMN", help="A column whose numbers are codes. Repeatable.")
]
AsNumbers = Annotated[
    list[str] | None, Option(metavar="COLUMN", help="A column whose numbers are quantities. Repeatable.")
]
Transform = Annotated[
    str | None, Option(metavar="none|log2|cpm", help="How to log the expression; by default as it looks.")
]
Floor = Annotated[float | None, Option(metavar="X", help="Raise lower expression values to this first.")]
Layer = Annotated[str | None, Option(metavar="NAME", help="The layer of an h5ad file, or raw.")]
Regulators = Annotated[
    Path | None, Option(metavar="FILE", help="A list of regulators; by default every gene.")
]
Targets = Annotated[Path | None, Option(metavar="FILE", help="A list of targets; by default every gene.")]
Sets = Annotated[
    list[Path] | None, Option(metavar="FILE.gmt", help="Gene sets to test beside the GO terms. Repeatable.")
]
Fit = Annotated[
    int | None,
    Option(metavar="N", help="In a screen, fit the networks of the best N modulators; by default 3."),
]
Prior = Annotated[
    Path | None,
    Option(metavar="FILE", help="Known edges: regulator, target and, if known, a sign or weight."),
]
PriorOnly = Annotated[bool, Option("--prior-only", help="Fit and test only the prior's edges.")]
Outdir = Annotated[Path | None, Option(metavar="DIR", help="The folder to write; by default results.")]
Cores = Annotated[str | None, Option("--cores", "-c", metavar="N", help="Cores to use; by default all.")]
Verbose = Annotated[bool, Option("--verbose", help="Show Snakemake's own output.")]


def as_config(**options: Any) -> dict[str, Any]:
    """The options that were given, as config keys. A mapping is a section."""
    config = {}
    for key, value in options.items():
        if isinstance(value, dict):
            value = as_config(**value)
        elif isinstance(value, list):
            value = [str(item) for item in value]
        if value not in (None, "", [], {}):
            config[key] = str(value) if isinstance(value, Path) else value
    return config


def reading_config(given: dict[str, Any]) -> dict[str, Any]:
    """The options on how a cohort is read, from a command's arguments by name."""
    if given["unit"] and given["no_unit"]:
        raise InputError("Give --unit or --no-unit, not both.")
    keys = ("expression", "samples", "covariates", "as_classes", "as_numbers")
    return as_config(
        **{key: given[key] for key in keys},
        unit=False if given["no_unit"] else given["unit"],
        lineage=False if given["no_lineage"] else None,
        cleaning={key: given[key] for key in ("transform", "floor", "layer")},
    )


def spread(arguments: list[str]) -> list[str]:
    """Let `--configfile a b` mean `--configfile a --configfile b`, as it does in Snakemake."""
    result: list[str] = []
    is_listing = False
    for argument in arguments:
        if argument.startswith("-"):
            is_listing = argument in ("--configfile", "--configfiles")
            result.append("--configfile" if is_listing else argument)
        else:
            result += (
                ["--configfile", argument] if is_listing and result[-1] != "--configfile" else [argument]
            )
    return result
