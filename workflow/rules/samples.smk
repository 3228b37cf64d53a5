# What is each sample's own: its regulators' activities, its scores, and where it is unusual.
#
# Needs: store/{modulator}, and any GMT files that the config names.
# Makes: the tables under samples/{modulator}/.


rule samples:
    input:
        store=STORE,
        gmt=SETTINGS.gene_set_files(),
    output:
        tables=[
            OUT / f"samples/{{modulator}}/{name}.tsv"
            for name in ("activity", "activity_changes", "regulons", "features", "unusual", "map")
        ],
        scores=OUT / "samples/{modulator}/scores.parquet",
    log:
        OUT / "logs/{modulator}/samples.log",
    priority: REPORTED
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("samples"),
        runtime=minutes("samples"),
    params:
        **script(
            "samples",
            ontologies=SETTINGS.enrichment.ontologies,
            annotations=SETTINGS.enrichment.annotations,
            files=SETTINGS.gene_set_files(),
        ),
    shell:
        JOB


RESULTS += each_modulator(rules.samples.output)
