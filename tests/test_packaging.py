"""The lock file, the conda environment and the citation file keep up with pyproject.toml."""

import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import varinet
from varinet.errors import WINDOWS

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
LOCK = (ROOT / "requirements.lock").read_text()


def test_the_lock_pins_every_requirement_to_a_version_that_fits():
    pins = [Requirement(line) for line in LOCK.splitlines() if not line.lstrip().startswith("#")]
    extras = [line for lines in PROJECT["optional-dependencies"].values() for line in lines]
    for wanted in map(Requirement, PROJECT["dependencies"] + extras):
        versions = [
            next(iter(pin.specifier)).version for pin in pins if pin.name == canonicalize_name(wanted.name)
        ]
        assert versions, f"{wanted} is not locked: run `make lock`"
        assert all(version in wanted.specifier for version in versions), f"{wanted}: run `make lock`"


def test_the_lock_works_with_any_package_index():
    assert "://" not in LOCK


def test_the_conda_environment_holds_the_same_dependencies():
    *conda, pip = yaml.safe_load((ROOT / "envs/varinet.yaml").read_text())["dependencies"]
    held = {line.replace("matplotlib-base", "matplotlib") for line in conda + pip["pip"]}
    assert held == {*PROJECT["dependencies"], "pip", "python" + PROJECT["requires-python"]}


def test_the_citation_names_this_version():
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"] == varinet.__version__


@pytest.mark.parametrize(
    ("system", "words"),
    [
        (((3, 10), "Linux", "x86_64", {"cc"}), "3.11 or newer"),
        (((3, 14), "Linux", "x86_64", set()), "C compiler"),
        (((3, 12), "Darwin", "x86_64", {"cc"}), "Intel Macs"),
        (((3, 12), "Windows", "AMD64", set()), "WSL"),
        (((3, 14), "Linux", "aarch64", {"cc"}), None),
        (((3, 11), "Darwin", "arm64", set()), None),
    ],
)
def test_setup_names_what_a_system_lacks(system, words):
    message = runpy.run_path(str(ROOT / "envs/check_system.py"))["obstacle"](*system)
    assert words in message if words else message is None


def test_the_workflow_on_windows_gets_a_sentence():
    code = "import sys; sys.modules['fcntl'] = None; from varinet.cli import app, launch"
    code += "; sys.platform = 'win32'"
    done = subprocess.run([sys.executable, "-c", f"{code}; app(['demo'])"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, f"Error: {WINDOWS}\n")
