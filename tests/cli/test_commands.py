import json
import subprocess
import sys

import pytest
from runs import ROOT, snakemake
from screens import DRUG, Run, tables
from typer.testing import CliRunner

from varinet.cli import app, launch
from varinet.cli.options import spread
from varinet.config.files import read_config


def invoke(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments])


def test_help_loads_nothing_heavy():
    code = "import sys, varinet.cli as c; c.app(['run', '-h'], standalone_mode=False); print(*sys.modules)"
    *shown, loaded = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert "--modulator" in "".join(shown)
    assert not set(loaded.split()) & {"numpy", "pandas", "snakemake", "rich"}


def test_init_writes_a_config_once(tmp_path):
    assert invoke("init", tmp_path / "new").exit_code == 0
    path = tmp_path / "new" / "varinet.yaml"
    assert read_config(path)["modulators"] == ["response"]
    path.write_text("mine")
    again = invoke("init", tmp_path / "new")
    assert (again.exit_code, path.read_text()) == (1, "mine")
    assert "exists already" in again.output


def test_check_tells_what_was_dropped_and_what_lies_ahead_and_writes_nothing(tmp_path):
    expression, samples = tables()
    run = Run.new(tmp_path, expression.assign(FLAT=1.0), samples.iloc[3:])
    files = ["--expression", run.config["expression"], "--samples", run.config["samples"]]
    result = invoke("check", *files, "--modulator", DRUG, "--modulator", "dose", "--outdir", run.out, "-c", 2)
    assert result.exit_code == 0, result.output
    for words in ("77 samples, 6 regulators, 6 targets", "3 samples ('line 0.0x'", "gene 'FLAT' dropped"):
        assert result.output.count(words) == 2
    assert all(words in result.output for words in ("on 2 cores", "Memory:", "Disk:"))
    assert not run.out.exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run"], "Give --configfile"),
        (["check", "--covariates", "lineage"], "Did you mean --covariate?"),
        (["check", "--modulator", "a", "b"], "repeat the option"),
        (["run", "--configfile", "nowhere.yaml"], "nowhere.yaml: No such file"),
        (["check", "--expression", "nowhere.tsv", "--samples", "s.tsv", "--modulator", "x"], ".tsv"),
        (
            ["check", "--configfile", ROOT / "config" / "demo.yaml", "--config", "sead=1"],
            "unknown key 'sead'",
        ),
    ],
)
def test_mistakes_get_one_line(arguments, message):
    result = invoke(*arguments)
    assert result.exit_code == 1
    assert result.output.startswith("Error: ")
    assert message in result.output
    assert len(result.output.splitlines()) == 1


def test_several_config_files_follow_one_option():
    assert spread(["--configfile", "a", "b", "-c", "2", "x"]) == [
        "--configfile",
        "a",
        "--configfile",
        "b",
        "-c",
        "2",
        "x",
    ]


def test_options_reach_snakemake_as_they_were_typed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = {"modulators": ["007", "no", "a: b"]}
    arguments = launch.command([], options, None, ["--profile=slurm", "--keep-going"])
    assert json.loads((tmp_path / arguments[arguments.index("--configfile") + 1]).read_text()) == options
    assert arguments[-3:] == ["--profile", str(ROOT / "workflow" / "profiles" / "slurm"), "--keep-going"]
    assert not {"--resources", "--cores"} & set(arguments)  # this machine's would cap the cluster's


def test_no_config_means_the_demo_and_a_users_config_inherits_none_of_it(tmp_path):
    words = ["palbociclib", '["lineage"]', "relapse", "Simulated", "simulate_demo"]
    planned = snakemake("-s", ROOT / "Snakefile", "-np", cwd=tmp_path).stdout
    assert [word for word in words if word in planned] == words
    Run.new(tmp_path).arguments()
    planned = snakemake("-s", ROOT / "Snakefile", "-np", "--configfile", "run.yaml", cwd=tmp_path).stdout
    assert "report.html" in planned
    assert [word for word in words if word in planned] == []
