"""Names of columns, classes and genes, as YAML gives them."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field


def several(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [] if given is None else [given]


def _text(given: Any) -> Any:
    if isinstance(given, bool):
        raise ValueError(f"YAML read this name as {given}: put it in quotes")
    return str(given) if isinstance(given, int | float) else given


Name = Annotated[str, BeforeValidator(_text), Field(min_length=1)]
Names = Annotated[tuple[Name, ...], BeforeValidator(several)]
