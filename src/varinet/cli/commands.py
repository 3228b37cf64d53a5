"""The commands and their help."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

import varinet
from varinet.cli import options as opt
from varinet.errors import InputError
from varinet.paths import ROOT

CONFIG_NAME = "varinet.yaml"
PASS_ON = {"allow_extra_args": True, "ignore_unknown_options": True}

# Plain help: drawing it with rich would double the time that it takes.
app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        return super().parse_args(ctx, opt.spread(args))

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except (InputError, OSError) as error:
            typer.echo(f"Error: {error}", err=True)
            raise typer.Exit(1) from None


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"varinet {varinet.__version__}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A gene regulatory network for every cell line or patient, as it changes with a modulator."""


@app.command(cls=Command, context_settings=PASS_ON)
def demo(
    context: typer.Context,
    outdir: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")] = Path("results/demo"),
    cores: opt.Cores = None,
    verbose: opt.Verbose = False,
) -> None:
    """Run everything on a simulated drug screen; it needs no download."""
    from varinet.cli.launch import launch

    launch([ROOT / "config" / "demo.yaml"], opt.as_config(outdir=outdir), cores, verbose, context)


@app.command(cls=Command)
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")] = Path()) -> None:
    """Write a commented config to edit."""
    path = folder / CONFIG_NAME
    if path.exists():
        raise InputError(f"{path} exists already and was left as it is.")
    folder.mkdir(parents=True, exist_ok=True)
    path.write_bytes((ROOT / "config" / "template.yaml").read_bytes())
    typer.echo(f"Wrote {path}. Edit it, then in its folder: varinet check --configfile {CONFIG_NAME}")


def _run_or_check(
    context: typer.Context,
    configfile: opt.ConfigFiles = None,
    expression: opt.Expression = None,
    samples: opt.Samples = None,
    modulators: opt.Modulators = None,
    covariates: opt.Covariates = None,
    unit: opt.Unit = None,
    no_unit: opt.NoUnit = False,
    no_lineage: opt.NoLineage = False,
    as_classes: opt.AsClasses = None,
    as_numbers: opt.AsNumbers = None,
    transform: opt.Transform = None,
    floor: opt.Floor = None,
    layer: opt.Layer = None,
    regulators: opt.Regulators = None,
    targets: opt.Targets = None,
    sets: opt.Sets = None,
    fit: opt.Fit = None,
    prior: opt.Prior = None,
    prior_only: opt.PriorOnly = False,
    outdir: opt.Outdir = None,
    cores: opt.Cores = None,
    verbose: opt.Verbose = False,
) -> None:
    from varinet.cli.launch import launch, read_settings

    options = opt.reading_config(locals())
    options |= opt.as_config(modulators=modulators, regulators=regulators, targets=targets, outdir=outdir)
    options |= opt.as_config(enrichment={"gmt": sets}, prior=prior, prior_only=prior_only or None)
    if context.info_name == "screen" or fit is not None:
        options["screen"] = opt.as_config(fit=fit)
    if context.info_name != "check":
        launch(configfile or [], options, cores, verbose, context)
    else:
        from varinet.cli.check import check

        if context.args and not context.args[0].startswith("-"):
            raise InputError(f"Unexpected {context.args[0]!r}. For several values, repeat the option.")
        check(read_settings(configfile or [], options, context), cores)


# One function, so that `check` takes exactly the command line of `run` and of `screen`.
for _name, _help in {
    "check": "Read the inputs only: what was matched and dropped, and the time, memory and disk ahead.",
    "run": "Fit the networks and write the report. Other options, such as --profile slurm, go to Snakemake.",
    "screen": "Scan every drug or column, rank them, and fit the best few. --modulator names those to scan.",
}.items():
    app.command(
        _name,
        cls=Command,
        context_settings=PASS_ON,
        help=_help,
        short_help=_help.split(". ")[0].rstrip(".") + ".",
    )(_run_or_check)


@app.command(cls=Command, short_help="Test which findings replicate in a second cohort.")
def apply(
    model: Annotated[Path, typer.Argument(metavar="RUN", help="A finished run's folder, or a saved model.")],
    outdir: Annotated[Path, typer.Option(metavar="DIR", help="A folder for the results.")],
    configfile: opt.ConfigFiles = None,
    expression: opt.Expression = None,
    samples: opt.Samples = None,
    modulator: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which of the run's modulators, if it has several.")
    ] = None,
    columns: Annotated[
        list[str] | None,
        typer.Option("--column", metavar="COLUMN", help="The modulator's column here, if named otherwise."),
    ] = None,
    covariates: opt.Covariates = None,
    unit: opt.Unit = None,
    no_unit: opt.NoUnit = False,
    no_lineage: opt.NoLineage = False,
    as_classes: opt.AsClasses = None,
    as_numbers: opt.AsNumbers = None,
    transform: opt.Transform = None,
    floor: opt.Floor = None,
    layer: opt.Layer = None,
    no_covariates: Annotated[
        bool,
        typer.Option("--no-covariates", help="Adjust for nothing; by default, for the fit's covariates."),
    ] = False,
    ids_reused: Annotated[
        bool, typer.Option("--ids-reused", help="IDs that are also in the fit stand for other samples here.")
    ] = False,
    keep_seen: Annotated[
        bool, typer.Option("--keep-seen", help="Keep the fit's own samples, as for another assay of them.")
    ] = False,
    classes: Annotated[
        list[str] | None,
        typer.Option(
            "--class", metavar="SECOND=FIRST", help="A class that the fit names otherwise. Repeatable."
        ),
    ] = None,
) -> None:
    """Apply a fitted model to a second cohort, and test which findings and edges replicate."""
    from varinet.cli.apply import Matching, apply_model, read_classes

    options = opt.reading_config(locals())
    matching = Matching(read_classes(classes or []), ids_reused=ids_reused, keep_seen=keep_seen)
    apply_model(model, outdir, modulator, configfile or [], options, columns, not no_covariates, matching)
