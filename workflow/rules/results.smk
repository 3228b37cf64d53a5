# The run's main tables, and its record of itself.
#
# Needs: cohort/ and store/{modulator}.
# Makes: edges.tsv, effects/, dropped.tsv, config.yaml and provenance.json.


rule edges:
    input:
        stores=each_modulator(STORE),
    output:
        edges=OUT / "edges.tsv",
    log:
        OUT / "logs/edges.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("edges"),
        runtime=minutes("edges"),
    params:
        **script("edges"),
    shell:
        JOB


rule effects:
    input:
        store=STORE,
    output:
        effects=OUT / "effects/{modulator}.parquet",
        changes=OUT / "effects/{modulator}_changes.tsv",
    log:
        OUT / "logs/{modulator}/effects.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("effects"),
        runtime=minutes("effects"),
    params:
        **script("effects", settings=SETTINGS.effects),
    shell:
        JOB


rule record:
    input:
        stores=each_modulator(STORE),
        inputs=rules.inputs.output.inputs,
        cohort=rules.cohort.output.cohort,
    output:
        config=OUT / "config.yaml",
        provenance=OUT / "provenance.json",
        dropped=OUT / "dropped.tsv",
    log:
        OUT / "logs/record.log",
    priority: REPORTED
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("record"),
        runtime=minutes("record"),
    params:
        **script("record", settings=SETTINGS),
    shell:
        JOB


RESULTS += [*rules.cohort.output]
RESULTS += [*rules.edges.output, *each_modulator(rules.effects.output), *rules.record.output]
