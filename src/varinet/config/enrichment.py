"""Settings of the gene set enrichment: the `enrichment:` section."""

from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from varinet.config.base import Settings

ONTOLOGIES = {"BP": "Biological process", "MF": "Molecular function", "CC": "Cellular component"}


class EnrichmentSettings(Settings):
    PUBLISHED: ClassVar[dict[str, Any]] = {
        "test": "ease",
        "background": "genome",
        "annotations": "direct",
        "min_size": 1,
        "max_size": None,
    }

    preset: Literal["default", "published"] = "default"
    """`published` follows the paper's use of DAVID; any key given beside it still wins."""
    enabled: bool = True
    """Whether the workflow runs the enrichment."""
    ontologies: tuple[Literal["BP", "MF", "CC"], ...] = ("BP", "MF", "CC")
    """The parts of the human Gene Ontology to test; may be empty."""
    gmt: tuple[Path, ...] = ()
    """GMT files of further gene sets, plain or gzipped."""
    annotations: Literal["propagated", "direct"] = "propagated"
    """Whether a GO term also holds the genes of its descendants."""
    test: Literal["hypergeometric", "ease"] = "hypergeometric"
    """`ease` is the same tail with one gene taken off the overlap and off the list."""
    background: Literal["modelled", "genome"] = "modelled"
    """What a gene list is compared with."""
    min_size: Annotated[int, Field(ge=1)] = 5
    """Test only sets with at least this many genes in the background."""
    max_size: Annotated[int, Field(ge=1)] | None = 500
    """Test only sets with at most this many genes in the background."""
    similarity: Annotated[float, Field(gt=0, le=1)] = 0.7
    """The Jaccard index of two terms' hits from which the figure shows only the better term."""

    @field_validator("ontologies", "gmt", mode="before")
    @classmethod
    def _one_or_several(cls, given: Any) -> Any:
        return (given,) if isinstance(given, str | Path) else given

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.max_size is not None and self.max_size < self.min_size:
            raise ValueError("max_size is below min_size, so no set could be tested")
        if not self.ontologies and not self.gmt:
            raise ValueError("give ontologies or gmt, or set enabled to false")
        return self
