"""Which genes are modelled, and what is done to their values."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from varinet.config.base import Settings
from varinet.config.names import Name, Names

Transform = Literal["auto", "none", "log2", "cpm"]
_ONE_SET = re.compile(r"(?i)(.+\.gmt(?:\.gz)?):(.+)")


class GeneSettings(Settings):
    """`regulators` or `targets`. A bare string is a file or `sets.gmt:NAME`; a bare list holds genes."""

    file: Path | None = None
    """A list of genes, or a table with a column of them."""
    column: Name | None = None
    """The file's column, where several hold genes."""
    set: Name | None = None
    """The name of one set in a GMT file."""
    genes: Names | None = None
    """Gene names, in place of a file."""
    most_variable: Annotated[float, Field(gt=0)] | None = None
    """Keep this many of the most variable genes or, below 1, this share of them."""

    @model_validator(mode="before")
    @classmethod
    def _expand(cls, given: Any) -> Any:
        if isinstance(given, str | Path):
            given = {"file": given}
        if isinstance(given, dict) and (named := _ONE_SET.fullmatch(str(given.get("file")))):
            return {**given, "file": named[1], "set": named[2]}
        return {"genes": given} if isinstance(given, list | tuple) else given

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.file and self.genes is not None:
            raise ValueError("give `file` or `genes`, not both")
        if (self.column or self.set) and not self.file:
            raise ValueError(f"`{'column' if self.column else 'set'}` needs a `file`")
        if self.column and self.set:
            raise ValueError("give `column` or `set`, not both")
        if self.most_variable and self.most_variable > 1 and self.most_variable % 1:
            raise ValueError("most_variable is a whole number of genes, or a share below 1")
        return self


class CleaningSettings(Settings):
    """The `cleaning:` section: what is done to the expression values before the fit."""

    transform: Transform = "auto"
    """`auto` recognises counts and unlogged values; `log2` is log2(x + 1); `cpm` is log2(CPM + 1)."""
    floor: Annotated[float, Field(ge=0)] | None = None
    """Lower values are raised to this before the transform, as intensities below background must be."""
    layer: Name | None = None
    """Of an AnnData, the layer to read in place of `X`; `raw` is `.raw`."""
    max_missing: Annotated[float, Field(ge=0, le=0.5)] = 0.2
    """A gene or sample with a larger share of missing values is left out; other gaps are filled."""
    min_expressed: Annotated[float, Field(ge=0, le=1)] = 0.05
    """A gene expressed in a smaller share of the samples is left out; 0 drops only constant genes."""
