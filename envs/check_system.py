"""Run by `make setup` before anything is installed: says what this system lacks."""

import platform
import shutil
import sys


def obstacle(python: "tuple[int, ...]", system: str, machine: str, programs: "set[str]") -> "str | None":
    """The annotations are quoted, since an old Python must get as far as its message."""
    if python < (3, 11):
        return "varinet needs Python 3.11 or newer; try make PYTHON=python3.11"
    if system == "Windows":
        return "The workflow needs Linux or macOS. On Windows, install varinet inside WSL."
    if (system, machine) == ("Darwin", "x86_64"):
        return (
            "Intel Macs are not supported: some of varinet's dependencies have no builds for them. "
            "Use a Linux container, or on Apple silicon a Python built for arm64."
        )
    if python >= (3, 14) and "cc" not in programs:
        return (
            "On Python 3.14 or newer, a package that Snakemake needs is built from source. "
            "Install a C compiler and Python's headers, or use Python 3.11 to 3.13: make PYTHON=python3.13"
        )
    return None


if __name__ == "__main__":
    found = {"cc"} if shutil.which("cc") or shutil.which("gcc") else set()
    sys.exit(obstacle(tuple(sys.version_info[:2]), platform.system(), platform.machine(), found))
