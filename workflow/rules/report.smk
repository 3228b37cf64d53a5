# The standard figures, and the report.
#
# Needs: store/{modulator} and the analyses' tables; the report also needs SECTIONS and provenance.json.
# Makes: figures/{modulator}/<name>.{png,svg,pdf,tsv} and report.html.

CAPTIONS = ROOT / "workflow" / "report"
POOLED = [name for name, modulator in MODULATORS.items() if modulator.kind == "none"]
ANALYSED = [Path(path) for path in [*ANALYSIS_OUTPUTS, *XPREDICTION_OUTPUTS]]


report: str(CAPTIONS / "workflow.rst")


rule figures:
    input:
        store=STORE,
        hubs=rules.summarise.output.hubs,
        change=rules.summarise.output.change,
    output:
        files=captioned(
            figure_files("summary", "markers", "network", "difference", "hubs", "regulator_change")
            + figure_files("edges", "scatter", "modulator", "kernel", "tuning")
        ),
    log:
        OUT / "logs/{modulator}/figures.log",
    wildcard_constraints:
        modulator="|".join(name for name in MODULATORS if name not in POOLED) or "(?!)",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("figures"),
        runtime=minutes("figures"),
    params:
        **script("figures", settings=SETTINGS.report, summaries=SETTINGS.summaries),
    shell:
        JOB


use rule figures as pooled_figures with:
    output:
        files=captioned(figure_files("network", "hubs")),
    wildcard_constraints:
        modulator="|".join(POOLED) or "(?!)",


rule report:
    input:
        captioned(path for path in ANALYSED if path.suffix == ".png"),
        stores=each_modulator(STORE),
        tables=[path for path in ANALYSED if path.is_relative_to(OUT / "analysis")]
        + each_modulator(rules.samples.output.tables),
        sections=SECTIONS,
        provenance=rules.record.output.provenance,
    output:
        page=report(OUT / "report.html", caption=str(CAPTIONS / "report.rst"), category="Report"),
    log:
        OUT / "logs/report.log",
    priority: REPORTED
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("report"),
        runtime=minutes("report"),
    params:
        **script("report", settings=SETTINGS),
    shell:
        JOB


RESULTS += [*each_modulator(OUT / "figures/{modulator}/network.png"), rules.report.output.page]
