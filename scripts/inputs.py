from pathlib import Path
from typing import Any

from varinet.text import checksum, write_json


def main(paths: list[Path], shared: dict[str, Any], version: str, inputs: Path) -> None:
    files = [
        {"path": str(path), "bytes": path.stat().st_size, "sha256": checksum(path)}
        for path in paths
        if path.is_file()  # the next job says what a folder is
    ]
    # Snakemake reruns nothing for a newer file of the same content, so this holds all that the job tracks.
    write_json({"files": files, "settings": shared, "varinet": version}, inputs)
