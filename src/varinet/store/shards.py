"""What one job hands to the next: dataclasses and arrays in a zip, which checks itself and runs no code."""

import json
import math
import zipfile
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from varinet.config.model import ModelSettings
from varinet.errors import DamagedError
from varinet.model import problem
from varinet.text import atomic

CLASSES = {
    name: kind for name, kind in vars(problem).items() if isinstance(kind, type) and is_dataclass(kind)
}


def pack(value: Any, blob: bytearray) -> Any:
    """`value` as JSON types; its arrays' bytes are added to `blob`."""
    if isinstance(value, np.ndarray):
        start = len(blob)
        blob += value.tobytes() + bytes(-value.nbytes % 8)
        return {"array": [value.dtype.str, value.shape, start]}
    if isinstance(value, ModelSettings):
        return {"settings": value.model_dump(mode="json")}
    if is_dataclass(value):
        return {type(value).__name__: {f.name: pack(getattr(value, f.name), blob) for f in fields(value)}}
    if isinstance(value, tuple):
        return {"tuple": pack(list(value), blob)}
    if isinstance(value, dict):
        return {"dict": value}
    if isinstance(value, list):
        return [pack(item, blob) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def unpack(tree: Any, blob: bytes) -> Any:
    if isinstance(tree, list):
        return [unpack(item, blob) for item in tree]
    if not isinstance(tree, dict):
        return tree
    ((kind, content),) = tree.items()
    match kind:
        case "array":
            dtype, shape, start = content
            return np.frombuffer(blob, dtype, math.prod(shape), start).reshape(shape).copy()
        case "settings":
            return ModelSettings.parse(content)
        case "tuple":
            return tuple(unpack(content, blob))
        case "dict":
            return content
    return CLASSES[kind](**{name: unpack(value, blob) for name, value in content.items()})


def write_shard(shard: Any, path: Path) -> None:
    blob = bytearray()
    tree = json.dumps(pack(shard, blob))
    with atomic(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        archive.writestr(zipfile.ZipInfo("tree.json"), tree)
        archive.writestr(zipfile.ZipInfo("arrays"), blob)


def read_shard(path: Path) -> Any:
    try:
        with zipfile.ZipFile(path) as archive:
            return unpack(json.loads(archive.read("tree.json")), archive.read("arrays"))
    except (OSError, EOFError, KeyError, ValueError, RuntimeError, zipfile.BadZipFile) as error:
        raise DamagedError(f"{path} is missing or damaged.") from error
