"""What a screen needs beside its batches: its record, and the run of its best modulators."""

import argparse
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import yaml

from varinet.config.run import RunSettings, ScreenRun
from varinet.text import atomic

if TYPE_CHECKING:
    import pandas as pd

    from varinet.inputs.cohort import Cohort


def write_config(settings: RunSettings, path: Path) -> None:
    """The file is empty for a run that has no modulator to fit."""
    text = yaml.safe_dump(settings.model_dump(mode="json"), sort_keys=False, allow_unicode=True)
    with atomic(path) as partial:
        partial.write_text(text * bool(settings.modulators or isinstance(settings, ScreenRun)), "utf-8")


def notes(cohort: "Cohort") -> "pd.DataFrame":
    """Those that concern every modulator come first, with no name."""
    import pandas as pd

    parts = {"": cohort.notes} | {name: own.notes for name, own in cohort.modulators.items()}
    return pd.concat(parts, names=["modulator"]).reset_index(level=0).reset_index(drop=True)


def networks_command(config: Path, cores: int, arguments: list[str]) -> str:
    """Runs `config`, unless it is empty, where the screen's own `arguments` sent the screen."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    for names in (["--profile"], ["--executor", "-e"], ["--jobs", "-j"]):
        parser.add_argument(*names, nargs="?")
    given = vars(parser.parse_known_args(arguments)[0])
    where = [word for name, value in given.items() if value for word in (f"--{name}", value)]
    is_local = not (given["profile"] or given["executor"])
    run = [sys.executable, "-m", "varinet", "run", "--configfile", str(config)]
    run += ["--cores", str(cores)] if is_local else where
    return f"[ ! -s {shlex.quote(str(config))} ] || {shlex.join(run)}"
