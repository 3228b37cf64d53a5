from pathlib import Path

from varinet.store.scan import Scan, read_scan
from varinet.text import write_table


def main(stores: list[Path], tables: list[Path]) -> None:
    joined = Scan.join([read_scan(folder) for folder in stores])
    for path in tables:
        write_table(getattr(joined, path.stem)(), path)
