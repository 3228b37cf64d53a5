"""install_conda.py PREFIX PACKAGE: install it from conda-forge, with the conda project's own py-rattler."""

import asyncio
import os
import sys

from rattler import VirtualPackage, install, solve


async def main(prefix: str, name: str) -> None:
    packages = await solve(["conda-forge"], [name], virtual_packages=VirtualPackage.detect())
    await install(packages, prefix, show_progress=False)


asyncio.run(main(*sys.argv[1:]))
os._exit(0)  # rattler's threads can crash the interpreter while it shuts down
