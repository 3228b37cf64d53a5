"""Which files are read and how: the top-level keys of a config, and the limits on input size."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from varinet.config.base import Settings
from varinet.config.genes import CleaningSettings, GeneSettings
from varinet.config.names import Name, Names, several
from varinet.config.official import DrugSettings

MIN_SAMPLES = 10
MIN_CLASS_SIZE = 3
MAX_SAMPLES = 50_000
MAX_GENES = 100_000
MAX_CELLS = 250_000_000
MAX_UNPACKED_BYTES = 4 * 10**9


class ModulatorSettings(Settings):
    """One entry of `modulators`. A bare string is a column."""

    name: Name
    """Names the results; by default the columns, joined by +."""
    columns: Names = ()
    """Columns of the sample tables; by default the name. For survival: the time, then the event flag."""
    kind: Literal["auto", "none", "value", "values", "classes", "module", "survival"] = "auto"
    """`auto` reads numbers as values and text as classes; `none` fits the pooled network."""
    classes: Names = ()
    """Keep only the samples in these classes."""
    ordered: bool = False
    """Whether the classes have an order: that of `classes`, or else of their numbers."""

    @model_validator(mode="before")
    @classmethod
    def _fill_in_name_or_columns(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given if isinstance(given, cls) else {"name": given, "columns": given}
        if given.get("kind") == "none":
            return {"name": "pooled", **given}
        columns = several(given.get("columns") or given.get("name"))
        return {"name": "+".join(map(str, columns)), **given, "columns": columns}

    @model_validator(mode="after")
    def _check_columns(self) -> Self:
        count = len(self.columns)
        fits, needs = {
            "none": (count == 0, "no columns"),
            "value": (count == 1, "one column"),
            "classes": (count == 1, "one column"),
            "survival": (count == 2, "two columns: the time, then the event flag"),
            "module": (count >= 2, "two or more columns"),
        }.get(self.kind, (count >= 1, "one or more columns"))
        if not fits:
            raise ValueError(f"a modulator of kind '{self.kind}' takes {needs}")
        if (self.classes or self.ordered) and (count != 1 or self.kind not in ("auto", "classes")):
            raise ValueError("`classes` and `ordered` apply to one column of classes")
        return self


class InputSettings(Settings):
    expression: Path
    """The expression table, with genes in rows or in columns."""
    samples: Annotated[tuple[Path, ...], BeforeValidator(several)] = ()
    """One or more tables with a row per sample, holding the modulators and covariates."""
    modulators: Annotated[tuple[ModulatorSettings, ...], BeforeValidator(several), Field(min_length=1)]
    """What the networks change with; each is fitted on its own."""
    covariates: Names = ()
    """Columns of the sample tables to adjust for, such as lineage or batch."""
    lineage: bool = True
    """Whether to adjust for lineage unasked, where a table of GDSC or DepMap gives it."""
    unit: Literal[False] | Name | None = None
    """The column of the donor, patient or line that samples share. `false` declares them independent."""
    as_classes: Names = ()
    """Columns whose numbers are codes, such as batches or clusters."""
    as_numbers: Names = ()
    """Columns whose whole numbers are quantities, although they look like codes."""
    regulators: GeneSettings | None = None
    """The candidate regulators; by default every gene."""
    targets: GeneSettings | None = None
    """The genes to explain; by default every gene."""
    prior: Path | None = None
    """A table of known edges: regulator, target and, if known, a sign or weight."""
    prior_only: bool = False
    """Fit and test only the prior's edges."""
    genes_in: Literal["auto", "rows", "columns"] = "auto"
    """Where the expression table has its genes; `auto` finds out from the sample IDs."""
    sample_id: Name | None = None
    """The sample tables' ID column; by default the one that matches the expression table best."""
    drugs: DrugSettings = DrugSettings()
    """How a drug's response is taken from the files of GDSC or PRISM."""
    cleaning: CleaningSettings = CleaningSettings()
    """Transformation, missing values and barely expressed genes."""

    @model_validator(mode="after")
    def _check_modulators(self) -> Self:
        # Some file systems ignore case, and each modulator gets a folder.
        names = [modulator.name.casefold() for modulator in self.modulators]
        for modulator in self.modulators:
            if names.count(modulator.name.casefold()) > 1:
                raise ValueError(f"two modulators are named '{modulator.name}'")
        if both := sorted(set(self.as_classes) & set(self.as_numbers)):
            raise ValueError(f"'{both[0]}' is under both `as_classes` and `as_numbers`")
        if self.prior_only and not self.prior:
            raise ValueError("`prior_only` needs a `prior`")
        return self

    def files(self) -> list[Path]:
        """Every file that is read, once each."""
        lists = [genes.file for genes in (self.regulators, self.targets) if genes and genes.file]
        return list(dict.fromkeys([self.expression, *self.samples, *lists, *filter(None, [self.prior])]))
