# Read and clean the inputs once, and take each modulator's data set from that cohort.
#
# Needs: the files that the config names.
# Makes: cohort/, and work/{modulator}/data, which refers to the cohort's matrix; or a refusal of bad gene
#        sets or groups.

import hashlib

modulator_name = lambda wildcards: MODULATORS[wildcards.modulator].name


# Everything is made again after this job, which runs when a file or a key that all modulators share changes.
rule inputs:
    input:
        RECORD,
        input_files,
    output:
        inputs=OUT / COHORT / "inputs.json",
    log:
        OUT / "logs/inputs.log",
    localrule: True
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=100,
    params:
        **script(
            "inputs",
            shared=SETTINGS.shared_inputs(),
            version=varinet.__version__,
            paths=SETTINGS.files(),
            files=SETTINGS.files(),
        ),
    shell:
        JOB


# The cohort has a marker for each modulator in it, named after its settings, which holds the cohort's size.
# A new or changed modulator lacks one, so the files are read again; the others' markers are then `ancient`,
# which leaves their results alone. The rule must track nothing itself: when a job has a reason of its own to
# run, Snakemake looks for no change in the jobs after it, even behind an ancient file.
MARKERS = {
    name: OUT / COHORT / "modulators" / hashlib.sha256(to_json(modulator)).hexdigest()[:16]
    for name, modulator in MODULATORS.items()
}
HAS_NEW_MODULATOR = not all(marker.exists() for marker in MARKERS.values())


rule cohort:
    input:
        rules.inputs.output.inputs,
    output:
        [OUT / COHORT / f"{name}.parquet" for name in ("samples", "gaps", "notes")],
        cohort=OUT / COHORT / "cohort.json",
        markers=list(MARKERS.values()),
    log:
        OUT / "logs/cohort.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("cohort"),
        runtime=minutes("cohort"),
    params:
        **script("cohort", untracked={"settings": SETTINGS.inputs()}),
    shell:
        JOB


rule dataset:
    input:
        from_the_cohort,
    output:
        data=directory(OUT / "work/{modulator}/data"),
    log:
        OUT / "logs/{modulator}/dataset.log",
    priority: CHECKS + 2  # every modulator's input is checked before any is fitted
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("dataset"),
        runtime=minutes("dataset"),
    params:
        **script("dataset", name=modulator_name),
    shell:
        JOB


rule preflight:
    input:
        SETTINGS.gene_set_files(),
        data=rules.dataset.output.data,
    output:
        passed=OUT / "work/{modulator}/preflight",
    log:
        OUT / "logs/{modulator}/preflight.log",
    priority: CHECKS + 1
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("preflight"),
        runtime=minutes("preflight"),
    params:
        **script(
            "preflight",
            gmt=SETTINGS.gene_set_files(),
            files=SETTINGS.gene_set_files(),
            summaries=SETTINGS.summaries,
        ),
    shell:
        JOB


if SETTINGS.gene_set_files() or SETTINGS.summaries.groups:
    RESULTS += each_modulator(rules.preflight.output.passed)
