from pathlib import Path

from varinet.text import checksum, write_json


def main(paths: list[Path], inputs: Path) -> None:
    paths = [path for path in paths if path.is_file()]  # the next job says what a folder is
    write_json(
        [{"path": str(path), "bytes": path.stat().st_size, "sha256": checksum(path)} for path in paths],
        inputs,
    )
