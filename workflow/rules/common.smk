# The validated settings, and the few helpers from which every rule is written.
#
# `script(name, **values)` calls main() of scripts/<name>.py with whichever of these it names: the job's
# named inputs and outputs, its wildcards, the values, threads, outdir and progress.

import json
import os
import shlex
import sys
from pathlib import Path

from pydantic_core import to_json, to_jsonable_python
from snakemake.settings.types import DeploymentMethod

import varinet
from varinet import cost
from varinet.config.files import merge, read_config
from varinet.config.model import ModelSettings
from varinet.config.run import ScreenRun, StudySettings, parse_run
from varinet.errors import WINDOWS, InputError
from varinet.paths import COHORT, ROOT
from varinet.text import slug
from varinet.workflow.folder import fingerprint
from varinet.workflow.forecast import forecast
from varinet.workflow.layout import Layout
from varinet.workflow.progress import Refusal
from varinet.workflow.reading import reading

if sys.platform == "win32":
    raise Refusal(WINDOWS)

from varinet.workflow.hooks import Hooks
from varinet.workflow.workers import JOB as NEW_PROCESS

IS_MODULE = (
    Path(workflow.main_snakefile).resolve() != Path(workflow.snakefile).resolve().parents[2] / "Snakefile"
)

# Under Slurm a job's Snakemake starts another from inside outdir, where relative paths would mean other files.
if not IS_MODULE and workflow.is_main_process:
    os.environ.update(VARINET_STARTED_IN=os.getcwd())
elif not IS_MODULE:
    os.chdir(os.environ.setdefault("VARINET_STARTED_IN", os.getcwd()))

try:
    if not IS_MODULE:
        for path in workflow.configfiles:
            read_config(Path(path))  # Snakemake lets a repeated key pass
        # Not `configfile:`, which would mix the demo's keys into every user's config.
        if not workflow.configfiles and not config.keys() & {"expression", "simulation"}:
            config = merge(read_config(ROOT / "config" / "demo.yaml"), config)
    SETTINGS = parse_run(config)
except InputError as error:
    raise Refusal(error) from None

IS_STUDY, IS_SCREEN = isinstance(SETTINGS, StudySettings), isinstance(SETTINGS, ScreenRun)
HOOKS = Hooks(workflow, SETTINGS.outdir, lambda: list(filter(None, map(layout, MODULATORS))))

if not IS_MODULE:
    if workflow.is_main_process:
        HOOKS.clear_stale_lock()

    # Snakemake's record of what each file was made from then stays with the files.
    workdir: SETTINGS.outdir

    onstart:
        HOOKS.start()

    onsuccess:
        HOOKS.succeed()

    onerror:
        HOOKS.fail()


OUT = Path(os.path.relpath(SETTINGS.outdir))
ENV = str(ROOT / "envs" / "varinet.yaml")
MODULATORS = {} if IS_STUDY or IS_SCREEN else {slug(own.name): own for own in SETTINGS.modulators}
STORE = OUT / "store/{modulator}"
RESULTS = []  # the default targets
SECTIONS = []  # further sections of the report
JOB = "{params.job} {log:q}"
# Priorities. The longest chain of jobs starts first, and what the report does not need runs beside it.
CHECKS, FIT, CHAIN, REPORTED = 40, 30, 20, 10

# Snakemake trusts any output of which it has no record. This file is as old as the record: if that was
# deleted, the file is newer than the results, and they are made again.
RECORD = Path(".snakemake", "varinet_record")
if not RECORD.exists():
    RECORD.parent.mkdir(exist_ok=True)
    RECORD.touch()


wildcard_constraints:
    modulator="[A-Za-z0-9_-]+",


def each_modulator(pattern):
    return expand(pattern, modulator=MODULATORS)


def layout(modulator):
    """The modulator's shards and sizes, or None until its inputs have been read."""
    try:
        return Layout.read(SETTINGS.outdir / "work" / modulator, SETTINGS.model, SETTINGS.shards)
    except FileNotFoundError:
        return None


def estimate(stage, wildcards):
    """CPU seconds and megabytes of one job. Snakemake asks again once the job's inputs exist."""
    if stage == "cohort":
        return reading(SETTINGS)
    own = wildcards.get("modulator")
    if stage in cost.FROM_THE_COHORT and MARKERS[own].exists():
        job = stage, cost.Size(**json.loads(MARKERS[own].read_text())), SETTINGS.model
        return cost.seconds(*job), cost.megabytes(*job)
    spans = (wildcards.get("targets"), wildcards.get("points")) if stage in cost.SHARDED else ()
    layouts = [found for found in map(layout, [own] if own in MODULATORS else MODULATORS) if found]
    jobs = [(stage, found.part(*spans), found.model) for found in layouts]
    jobs = jobs or [(stage, cost.Size(1, 1, 1, 1), ModelSettings())]
    combine = sum if stage in cost.ALL_AT_ONCE else max
    return sum(cost.seconds(*job) for job in jobs), combine(cost.megabytes(*job) for job in jobs)


def memory(stage):
    return lambda wildcards, attempt: cost.megabytes_to_request(estimate(stage, wildcards)[1]) * attempt


def minutes(stage):
    return lambda wildcards, attempt: cost.minutes_to_request(estimate(stage, wildcards)[0]) * attempt


def memory_checks(stage, wildcards, resources):
    """Pairs of megabytes needed and granted, on which a job refuses to start."""
    if stage not in ("cohort", *cost.FIT):
        return []
    checks = [(estimate(stage, wildcards)[1], resources.get("mem_mb"))]
    found = stage == "tune_dataset" and layout(wildcards.modulator)
    if found and workflow.local_exec and not workflow.remote_exec:
        # All later jobs will run on this machine too, so refuse now and not after the fit.
        ahead = forecast(SETTINGS, {MODULATORS[wildcards.modulator].name: found.size}, cores=1)
        limit = workflow.global_resources.get("mem_mb")
        checks.insert(0, (ahead.megabytes, getattr(limit, "value", limit)))  # a plain number in early 9.x
    return checks


def interpreter(threads):
    """The command that runs a job's file."""
    methods = workflow.deployment_settings.deployment_method
    if DeploymentMethod.CONDA in methods:  # its Python sees only varinet itself from outside
        return ["env", f"PYTHONPATH={HOOKS.folder.link_package()}", "python", *NEW_PROCESS[1:]]
    return NEW_PROCESS if methods or threads > 1 else HOOKS.worker


def script(name, /, files=(), untracked=None, **values):
    """A rule's params. The values may be functions of the wildcards.

    Snakemake reruns a job when `tracked` changes: a value, the version, the content of one of the user's
    `files`, or a table that the job wrote. It does not track `job`, which depends on the job's files.
    A rule that gives its values as `untracked` tracks nothing.
    """

    def given(wildcards):
        return {key: value(wildcards) if callable(value) else value for key, value in values.items()}

    def job_file(wildcards):
        return HOOKS.folder.jobs / slug(" ".join([name, *wildcards]))

    def tracked(wildcards):
        if not workflow.is_main_process:  # only it decides what runs
            return ""
        edits = 0 if IS_MODULE else HOOKS.folder.edits(job_file(wildcards).name)
        return to_json([given(wildcards), varinet.__version__, list(map(fingerprint, files)), edits]).decode()

    def command(wildcards, input, output, threads, resources):
        own, file = MODULATORS.get(wildcards.get("modulator")), str(job_file(wildcards))
        named = dict(wildcards.items()) | dict(input.items()) | dict(output.items())
        job = {
            "script": str(ROOT / "scripts" / f"{name}.py"),
            "arguments": named
            | {"threads": threads, "outdir": str(OUT)}
            | to_jsonable_python(given(wildcards) | (untracked or {})),
            "label": name.replace("_", " ") + (f" ({own.name})" if own else ""),
            "outputs": list(map(os.path.abspath, output)),
            "memory": memory_checks(name, wildcards, resources),
            "is_module": IS_MODULE,
            "is_locked": HOOKS.is_locked,
        }
        # printf is part of the shell, so the system's limit on a command's length does not apply to it.
        write = f"printf %s {shlex.quote(json.dumps(job))} > {shlex.quote(file)}"
        return f"{write} && {shlex.join([*interpreter(threads), file])}"

    return {"job": command} | ({} if untracked else {"tracked": tracked})


def input_files(wildcards):
    """The config's files, spelt as the rule that makes one spells it, such as the demo or a download."""
    paths = []
    for path in SETTINGS.files():
        names = (path, os.path.relpath(path))
        made = [name for name in names for rule in workflow.rules if rule.is_producer(str(name))]
        if not made and not path.exists():
            raise Refusal(f"{path}: no such file.")
        # Snakemake takes braces for wildcards; its checksum still shows when such a file changes.
        paths += made[:1] or ([] if "{" in str(path) else [path])
    return paths


def from_the_cohort(wildcards):
    """The inputs of a job that reads one modulator from the cohort; prepare.smk explains them."""
    marker = str(MARKERS[wildcards.modulator])
    return [str(OUT / COHORT / "inputs.json"), ancient(marker) if HAS_NEW_MODULATOR else marker]


def shard_files(wildcards):
    """The plan and every shard of a modulator, which are known once its checkpoint has run."""
    checkpoints.layout.get(**wildcards)
    found = layout(wildcards.modulator)
    return [OUT / path.relative_to(SETTINGS.outdir) for path in [found.plan, *found.files()]]


def captioned(paths):
    """Mark each figure's PNG for `snakemake --report`, under its modulator."""

    def mark(path):
        caption = CAPTIONS / f"{path.stem}.rst"
        group = "{modulator}" if "{" in str(path) else path.parent.name.replace("figures", "consensus")
        if path.suffix != ".png" or not caption.exists():
            return path
        return report(str(path), caption=str(caption), category=group, labels={"figure": path.stem})

    return list(map(mark, paths))
