"""The config's JSON schema and its table of keys, both made from the settings classes.

After changing a setting, run `python -m varinet.config.reference` to write them again.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from pydantic import TypeAdapter

from varinet.config.run import RunSettings, ScreenRun, StudySettings
from varinet.paths import ROOT

SCHEMA = ROOT / "workflow" / "config.schema.json"
README = ROOT / "config" / "README.md"
MARK = "<!-- Below this line the page is written by `python -m varinet.config.reference`. -->\n"
_NAME = {"type": ["string", "number"]}
_KINDS = {
    "boolean": "true, false",
    "integer": "integer",
    "number": "number",
    "string": "text",
    "object": "mapping",
}


def _strict_schema() -> dict[str, Any]:
    return TypeAdapter(RunSettings | ScreenRun | StudySettings).json_schema()


def schema() -> dict[str, Any]:
    """For editors. It also admits the short forms that the validators expand, such as one name for a list."""
    result = _with_single_items(_strict_schema())
    known = result["$defs"]
    known["RunSettings"] |= {"required": ["modulators"], "if": {"not": {"required": ["demo"]}}}
    known["RunSettings"]["then"] = {"required": ["expression"]}
    known["ModulatorSettings"] = {"anyOf": [known["ModulatorSettings"] | {"required": []}, _NAME]}
    known["GeneSettings"] = {"anyOf": [known["GeneSettings"], _NAME, {"type": "array", "items": _NAME}]}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "varinet config", **result}


def _with_single_items(node: Any) -> Any:
    if isinstance(node, list):
        return [_with_single_items(item) for item in node]
    if not isinstance(node, dict):
        return node
    node = {key: _with_single_items(value) for key, value in node.items() if key != "default"}
    if node.get("type") == "array":
        return {"anyOf": [node, node.get("items", _NAME)], "description": node.get("description", "")}
    return node


def _options(node: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The plain alternatives of a field, without null."""
    if alternatives := node.get("anyOf") or node.get("oneOf"):
        for alternative in alternatives:
            yield from _options(alternative)
    elif node.get("type") != "null":
        yield node


def _values(node: dict[str, Any]) -> str:
    words = []
    for option in _options(node):
        if "enum" in option or "const" in option:
            words.append(", ".join(f"`{value}`" for value in option.get("enum") or [option["const"]]))
        elif option.get("type") == "array":
            words.append(f"list of {_values(option.get('items') or option['prefixItems'][0])}")
        else:
            words.append("path" if option.get("format") == "path" else _KINDS[option.get("type", "object")])
    return " or ".join(dict.fromkeys(words))


def _section(title: str, name: str, known: dict[str, Any], seen: set[str]) -> Iterator[str]:
    """One table, and then those of the sections inside it that have none yet."""
    seen.add(name)
    yield f"\n### `{title}`\n" if title else "\n### Top level\n"
    yield "| Key | Values | Default | Meaning |\n|---|---|---|---|"
    inner = []
    for key, field in known[name]["properties"].items():
        classes = [
            option.get("items", option)["$ref"].split("/")[-1]
            for option in _options(field)
            if "$ref" in option.get("items", option)
        ]
        for own in classes:
            variant = known[own]["properties"].get("procedure", {}).get("const")
            inner.append(
                (f"{title.split(':')[0]}.{key}".lstrip(".") + (f": {variant}" if variant else ""), own)
            )
        default = field.get("default")
        shown = "" if classes or default in (None, "", []) else f"`{_yaml(default)}`"
        meaning = " ".join(
            field.get("description", "Picks this table." * ("const" in field)).split()
        ).replace("|", "\\|")
        yield f"| `{key}` | {_values(field)} | {shown} | {meaning} |"
    for path, own in inner:
        if own not in seen:
            yield from _section(path, own, known, seen)


def _yaml(value: Any) -> str:
    return yaml.safe_dump([value], default_flow_style=True, width=1000).strip()[1:-1]


def files() -> dict[Path, str]:
    """What each file should hold."""
    known, seen = _strict_schema()["$defs"], set[str]()
    tables = [
        *_section("", "RunSettings", known, seen),
        *_section("screen", "ScreenSettings", known, seen),
        *_section("simulation", "SimulationSettings", known, seen),
    ]
    page = README.read_text(encoding="utf-8").split(MARK)[0] + MARK + "\n".join(tables) + "\n"
    return {SCHEMA: json.dumps(schema(), indent=1, ensure_ascii=False) + "\n", README: page}


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, encoding="utf-8")
