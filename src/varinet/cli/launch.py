"""Runs the workflow through Snakemake, in this process: stopping varinet then stops the run."""

import atexit
import gc
import hashlib
import io
import json
import os
import sys
from contextlib import redirect_stderr, suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from typer import Context

from varinet.config.files import merge, read_config
from varinet.config.run import RunSettings, StudySettings, parse_run
from varinet.errors import WINDOWS, InputError
from varinet.memory import available_megabytes
from varinet.paths import ROOT
from varinet.text import atomic
from varinet.workflow.progress import QUIET, Refusal

PROFILES = ROOT / "workflow" / "profiles"
# With any other option, such as --dry-run or --report, Snakemake's output is what the user asked for.
_SILENT = {"--config", "-C", "--resources", "--keep-going", "-k", "--forceall", "-F", "--forcerun", "-R"}
_ELSEWHERE = {"--profile", "--executor", "-e"}


def read_settings(
    files: list[Path], options: dict[str, Any], context: Context
) -> RunSettings | StudySettings:
    """The settings that Snakemake will see. The extra arguments may hold its `--config key=value` entries."""
    overrides = _overrides(context) if context.args else {}
    if not files and "screen" in options and "expression" not in options:
        raise InputError("Give --configfile, or --expression and --samples. See `varinet screen --help`.")
    if not files and "screen" not in options and not {"expression", "modulators"} <= options.keys():
        raise InputError(
            "Give --configfile, or --expression, --samples and --modulator. See `varinet run --help`."
        )
    return parse_run(merge(*map(read_config, files), options, overrides))


def _overrides(context: Context) -> dict[str, Any]:
    """Also refuses what neither varinet nor Snakemake knows, which `check` would otherwise pass over."""
    from snakemake.cli import get_argument_parser, parse_config

    known, unknown = get_argument_parser().parse_known_args(context.args)
    if unknown:
        own = [name for parameter in context.command.params for name in parameter.opts]
        close = get_close_matches(unknown[0], own, n=1, cutoff=0.75)
        raise InputError(f"No such option: {unknown[0]}." + (f" Did you mean {close[0]}?" if close else ""))
    try:
        return parse_config(known.config)
    except ValueError as error:
        raise InputError(f"--config: {error}") from None


def command(files: list[Path], options: dict[str, Any], cores: str | None, extra: list[str]) -> list[str]:
    """Snakemake's arguments."""
    extra = [part for word in extra for part in (word.split("=", 1) if word.startswith("--") else [word])]
    for at, word in enumerate(extra[1:], start=1):
        if extra[at - 1] == "--profile" and not Path(word).exists() and (PROFILES / word).is_dir():
            extra[at] = str(PROFILES / word)
    arguments = list(map(str, ["--snakefile", ROOT / "Snakefile", "--configfile", *files, *_saved(options)]))
    is_local = _ELSEWHERE.isdisjoint(extra) and "SNAKEMAKE_PROFILE" not in os.environ
    if is_local and "--resources" not in extra:  # run no more jobs at once than memory holds
        arguments += ["--resources", f"mem_mb={available_megabytes()}"]
    if cores or (is_local and not any(word.startswith(("-j", "--jobs")) for word in extra)):
        arguments += ["--cores", cores or "all"]
    # The last option takes no values, so that a target in `extra` stays a target.
    return [*arguments, "--rerun-incomplete", *extra]


def _saved(options: dict[str, Any]) -> list[Path]:
    """Options travel in a file: Snakemake's --config would turn a column named 007 into a number."""
    if not options:
        return []
    text = json.dumps(options, ensure_ascii=False)
    path = Path(".snakemake", "varinet", f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.json")
    with atomic(path) as partial:
        partial.write_text(text, encoding="utf-8")
    return [path]


def launch(
    files: list[Path], options: dict[str, Any], cores: str | None, verbose: bool, context: Context
) -> None:
    if sys.platform == "win32":
        raise InputError(WINDOWS)
    gc.set_threshold(200_000)  # see workflow/job.py
    atexit.register(gc.freeze)
    settings, extra = read_settings(files, options, context), context.args
    arguments = command(files, options, cores, extra)
    is_quiet = not verbose and all(word in _SILENT for word in extra if word.startswith("-"))
    if is_quiet:
        os.environ[QUIET] = "1"
    from snakemake.cli import main

    hidden = io.StringIO()
    try:
        with redirect_stderr(hidden if is_quiet else sys.stderr):
            main(arguments)
    except Refusal:
        raise
    except SystemExit as stop:
        if stop.code:
            # No job left a message, so Snakemake's last words are all there is.
            with suppress(OSError):
                print(*hidden.getvalue().splitlines()[-25:], sep="\n", file=sys.stderr)
            raise
    if is_quiet:
        report = settings.outdir / "report.html"
        print(f"Done. Open {report}" if report.exists() else f"Done. The results are in {settings.outdir}")
