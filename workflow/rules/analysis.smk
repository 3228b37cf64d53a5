# From a network per sample to short lists: summaries, their consensus, NetSCCA and enrichment.
#
# Needs: store/{modulator}, and any GMT files that the config names.
# Makes: tables under analysis/{modulator}/ and figures under figures/{modulator}/. With several modulators,
#        their consensus goes directly under analysis/ and figures/.

FIGURE_FORMATS = (".png", ".svg", ".pdf", ".tsv")
CONSENSUS = list(dict.fromkeys(map(slug, SETTINGS.summaries.consensus or []))) or list(MODULATORS)
if not set(CONSENSUS) <= set(MODULATORS):
    known = ", ".join(modulator.name for modulator in SETTINGS.modulators)
    raise Refusal(f"summaries.consensus may only name the run's modulators: {known}.")

figure_files = lambda *names: [
    OUT / f"figures/{{modulator}}/{name}{suffix}" for name in names for suffix in FIGURE_FORMATS
]
summary_files = lambda folder: {
    **{name: folder / f"{name}.tsv" for name in ("medians", "strongest", "hubs", "gene_lists")},
    "graphml": folder / "network.graphml",
}


rule summarise:
    input:
        store=STORE,
    output:
        **summary_files(OUT / "analysis/{modulator}"),
        groups=OUT / "analysis/{modulator}/groups.tsv",
        change=OUT / "analysis/{modulator}/regulator_change.tsv",
    log:
        OUT / "logs/{modulator}/summarise.log",
    priority: CHAIN
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("summarise"),
        runtime=minutes("summarise"),
    params:
        **script("summarise", settings=SETTINGS.summaries),
    shell:
        JOB


rule consensus:
    input:
        each=expand(rules.summarise.output.medians, modulator=CONSENSUS),
        lists=expand(rules.summarise.output.gene_lists, modulator=CONSENSUS),
    output:
        **summary_files(OUT / "analysis"),
    log:
        OUT / "logs/consensus.log",
    priority: CHAIN
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("consensus"),
        runtime=minutes("consensus"),
    params:
        **script("consensus", settings=SETTINGS.summaries),
    shell:
        JOB


rule netscca:
    input:
        store=STORE,
    output:
        tables=[
            OUT / f"analysis/{{modulator}}/netscca_{name}.tsv"
            for name in ("components", "loadings", "scores")
        ],
        figure=figure_files("netscca"),
    log:
        OUT / "logs/{modulator}/netscca.log",
    priority: REPORTED + 1  # the longest job after the fit
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("netscca"),
        runtime=minutes("netscca"),
    params:
        **script("netscca", settings=SETTINGS.netscca, label=SETTINGS.report.label),
    shell:
        JOB


rule enrich:
    input:
        lists=rules.summarise.output.gene_lists,
        gmt=list(SETTINGS.enrichment.gmt),
    output:
        table=OUT / "analysis/{modulator}/enrichment.tsv",
        figure=figure_files("enrichment"),
    log:
        OUT / "logs/{modulator}/enrich.log",
    priority: REPORTED
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("enrich"),
        runtime=minutes("enrich"),
    params:
        **script(
            "enrich",
            settings=SETTINGS.enrichment,
            label=SETTINGS.report.label,
            files=SETTINGS.enrichment.gmt,
        ),
    shell:
        JOB


use rule enrich as enrich_consensus with:
    input:
        lists=rules.consensus.output.gene_lists,
        gmt=list(SETTINGS.enrichment.gmt),
    output:
        table=OUT / "analysis/enrichment.tsv",
        figure=[OUT / f"figures/enrichment{suffix}" for suffix in FIGURE_FORMATS],
    log:
        OUT / "logs/enrich.log",


ANALYSIS_OUTPUTS = each_modulator(rules.summarise.output)
if len(CONSENSUS) > 1:
    ANALYSIS_OUTPUTS += rules.consensus.output
if SETTINGS.netscca.enabled:
    ANALYSIS_OUTPUTS += each_modulator(rules.netscca.output)
if SETTINGS.enrichment.enabled:
    ANALYSIS_OUTPUTS += each_modulator(rules.enrich.output)
if SETTINGS.enrichment.enabled and len(CONSENSUS) > 1:
    ANALYSIS_OUTPUTS += rules.enrich_consensus.output
RESULTS += ANALYSIS_OUTPUTS
