"""Fill a template of `page/`, and write it as one file."""

from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from varinet import __version__
from varinet.analysis.findings import q_words
from varinet.config.model import CALLED
from varinet.text import atomic


def inlined(names: Iterable[str]) -> str:
    """These styles or scripts of `page/`, as one text."""
    return "\n".join((files("varinet.report") / "page" / name).read_text("utf-8") for name in names)


def write_page(template: str, path: str | Path, *, trim: bool = False, **values: Any) -> None:
    """`trim` drops the white space around a template's block tags."""
    templates = Environment(
        loader=PackageLoader("varinet.report", "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=trim,
        lstrip_blocks=trim,
    )
    templates.filters["q"] = q_words
    html = templates.get_template(template).render(version=__version__, fdr=CALLED, **values)
    with atomic(path) as partial:
        partial.write_text(html, encoding="utf-8")
