from pathlib import Path

from varinet.store.scan import Scan, read_scan
from varinet.text import write_table


def main(scans: list[Path], tables: list[Path]) -> None:
    joined = Scan.join([read_scan(folder) for folder in scans])
    for path in tables:
        write_table(getattr(joined, path.stem)(), path)
