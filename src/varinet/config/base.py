"""What all settings share: strict keys, presets and readable errors."""

from difflib import get_close_matches
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from varinet.errors import InputError

Count = Annotated[int, Field(ge=1)]


class Settings(BaseModel):
    """A frozen group of settings. `preset: published` fills in `PUBLISHED` beneath the keys given."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)
    PUBLISHED: ClassVar[dict[str, Any]] = {}

    @model_validator(mode="before")
    @classmethod
    def _check_keys_and_apply_preset(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        for key in given:
            if key not in cls.model_fields:
                close = get_close_matches(str(key).lower(), cls.model_fields, n=1)
                hint = f"Did you mean '{close[0]}'?" if close else f"Known: {', '.join(cls.model_fields)}."
                raise ValueError(f"unknown key '{key}'. {hint}")
        return {**cls.PUBLISHED, **given} if given.get("preset") == "published" else given

    @classmethod
    def parse(cls, given: dict[str, Any]) -> Self:
        """Validate, with one line per mistake in an `InputError`."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            lines = []
            for mistake in error.errors():
                where = ".".join(str(part) for part in mistake["loc"]) or "settings"
                lines.append(f"{where}: {mistake['msg'].removeprefix('Value error, ')}")
            raise InputError("\n".join(lines)) from None
