"""What turns the manifest of an earlier format into today's. The Parquet files need no change."""

from typing import Any


def plan_from_format_1(packed: dict[str, Any]) -> dict[str, Any]:
    """The packed `Plan` of format 1, with today's fields and settings."""
    return packed
