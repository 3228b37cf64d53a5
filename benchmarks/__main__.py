"""Run benchmarks and print a Markdown table for each: python -m benchmarks [NAME ...] [--quick]"""

import argparse
import json
import os
import platform
import tempfile
import time
from importlib import import_module
from pathlib import Path

from varinet import __version__
from varinet.paths import ROOT
from varinet.workflow.job import THREAD_VARIABLES

NAMES = (
    "paths",
    "networks",
    "genome",
    "scaling",
    "small",
    "release",
    "published",
    "rivals",
    "stages",
    "interfaces",
    "official",
    "screen",
)


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(NAMES)}; by default all")
    parser.add_argument("--quick", action="store_true", help="small sizes, to see that everything works")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data", help="holds gdsc/")
    parser.add_argument(
        "--peers", type=Path, default=ROOT / "results/peers", help="where peers are installed"
    )
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=JSON", help="change a size, as in targets=2000"
    )
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"unknown benchmark {', '.join(unknown)}; choose from {', '.join(NAMES)}")
    try:
        options.set = {key: json.loads(text) for key, text in (item.split("=", 1) for item in options.set)}
    except ValueError:
        parser.error("--set takes KEY=JSON, as in targets=2000 or 'scenarios=[\"flip\"]'")
    return options


def main() -> None:
    options = parse()
    # Before numpy loads: both sides get one thread, unless a benchmark asks varinet for more cores.
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))
    from benchmarks.bench import Bench

    modules = {name: import_module(f"benchmarks.{name}") for name in options.names or NAMES}
    if unknown := set(options.set).difference(*(module.FULL for module in modules.values())):
        raise SystemExit(f"No chosen benchmark has the size {', '.join(unknown)}.")
    machine = f"{platform.machine()}, {os.cpu_count()} cores"
    print(f"varinet {__version__}, Python {platform.python_version()}, {machine}")
    for name, module in modules.items():
        sizes = module.FULL | (module.QUICK if options.quick else {})
        sizes |= {key: value for key, value in options.set.items() if key in sizes}
        print(f"\n## {name}\n\n{module.__doc__}\n\nSizes: {json.dumps(sizes)}\n", flush=True)
        start = time.perf_counter()
        with tempfile.TemporaryDirectory(prefix="varinet-benchmark-") as work:
            module.run(Bench(options.data.resolve(), options.peers.resolve(), Path(work)), **sizes)
        print(f"(This benchmark took {time.perf_counter() - start:.0f} s.)", flush=True)


if __name__ == "__main__":
    main()
