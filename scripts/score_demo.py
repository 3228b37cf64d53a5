import json
from pathlib import Path

from varinet import load
from varinet.store.scan import Scan
from varinet.studies import demo
from varinet.text import read_result, write_table


def main(
    edges: Path, stores: list[Path], truth: Path, score: Path, kinds: Path, section: Path, outdir: Path
) -> None:
    scores = demo.score(read_result(edges), read_result(truth))
    write_table(scores, score)
    write_table(demo.kinds_found(Scan.join([load(store).scan_ for store in stores])), kinds)
    paths = (str(path.relative_to(outdir)) for path in (score, kinds))
    section.write_text(json.dumps(demo.section(scores, *paths), indent=2))
