# Scan many modulators in batches, compare them, and hand the best to a run of their own.
#
# Needs: the files that the config names.
# Makes: cohort/, work/batches/{number}, scan/, the screen's tables, report.html and networks/.

from varinet.config.screen import NETWORKS
from varinet.workflow.batches import Batches
from varinet.workflow.screen import networks_command

BATCHES = OUT / COHORT / "batches.json"

# CPU seconds and megabytes of one job. Snakemake asks again once the job's inputs exist.
needs = lambda stage: Batches.read(BATCHES).needs(stage) if BATCHES.exists() else (1, 500)
screen_memory = lambda stage: lambda wildcards, attempt: cost.megabytes_to_request(needs(stage)[1]) * attempt
# A modulator with very many findings takes several times as long as the estimate.
screen_minutes = (
    lambda stage: lambda wildcards, attempt: cost.minutes_to_request(4 * needs(stage)[0]) * attempt
)
batch_count = lambda: len(Batches.read(Path(checkpoints.screen_cohort.get().output.batches)).names)


rule screen_inputs:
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
            shared=SETTINGS.inputs().model_dump() | {"batch": SETTINGS.screen.batch},
            version=varinet.__version__,
            paths=SETTINGS.files(),
            files=SETTINGS.files(),
        ),
    shell:
        JOB


# Which modulators there are is known only once the files have been read.
checkpoint screen_cohort:
    input:
        rules.screen_inputs.output.inputs,
    output:
        [OUT / COHORT / f"{name}.parquet" for name in ("samples", "gaps", "notes")],
        cohort=OUT / COHORT / "cohort.json",
        batches=BATCHES,
    log:
        OUT / "logs/cohort.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("cohort"),
        runtime=minutes("cohort"),
    params:
        **script("screen_cohort", untracked={"settings": SETTINGS.inputs(), "batch": SETTINGS.screen.batch}),
    shell:
        JOB


rule screen_batch:
    input:
        rules.screen_inputs.output.inputs,  # other data may well give the same batches
        batches=BATCHES,
        gmt=SETTINGS.gene_set_files(),
    output:
        scan=directory(OUT / "work/batches/{number}"),
    log:
        OUT / "logs/batches/{number}.log",
    wildcard_constraints:
        number=r"\d+",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=screen_memory("batch"),
        runtime=screen_minutes("batch"),
    params:
        **script(
            "screen_batch",
            ontologies=SETTINGS.enrichment.ontologies,
            annotations=SETTINGS.enrichment.annotations,
            files=SETTINGS.gene_set_files(),
        ),
    shell:
        JOB


# False discoveries are controlled across all modulators here, one batch at a time.
rule screen_join:
    input:
        batches=lambda wildcards: expand(rules.screen_batch.output.scan, number=range(1, batch_count() + 1)),
    output:
        scan=directory(OUT / "scan"),
        modulators=OUT / "modulators.tsv",
        skipped=OUT / "skipped.tsv",
        findings=OUT / "findings.tsv",
        neighbours=OUT / "neighbours.tsv",
    log:
        OUT / "logs/join.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=screen_memory("join"),
        runtime=screen_minutes("join"),
    params:
        **script("screen_join"),
    shell:
        JOB


rule screen_report:
    input:
        scan=rules.screen_join.output.scan,
        modulators=rules.screen_join.output.modulators,
        neighbours=rules.screen_join.output.neighbours,
        inputs=rules.screen_inputs.output.inputs,
    output:
        **({"networks": OUT / "networks.yaml"} if SETTINGS.screen.fit else {}),
        page=OUT / "report.html",
        config=OUT / "config.yaml",
        provenance=OUT / "provenance.json",
        dropped=OUT / "dropped.tsv",
    log:
        OUT / "logs/report.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=screen_memory("report"),
        runtime=screen_minutes("report"),
    params:
        **script("screen_report", settings=SETTINGS),
    shell:
        JOB


RESULTS += [*rules.screen_join.output, *rules.screen_report.output]

if SETTINGS.screen.fit:
    FITTED, HITS = OUT / "work/networks", SETTINGS.outdir / "networks.yaml"
    if HITS.exists() and HITS.stat().st_size and not (OUT / NETWORKS / "report.html").exists():
        FITTED.unlink(missing_ok=True)

    # A run of its own, since a run's modulators must be known when its graph is built. It has its own logs,
    # and resumes as any run does.
    rule screen_networks:
        input:
            rules.screen_report.output.networks,
            rules.screen_join.output.scan,  # or the same hits
        output:
            touch(FITTED),
        log:
            OUT / "logs/networks.log",
        handover: True
        conda:
            ENV
        params:
            run=lambda wildcards, threads: networks_command(HITS, threads, sys.argv[1:]),
        shell:
            'printf "%s\\n" {params.run:q} > {log:q} && (cd "${{VARINET_STARTED_IN:-.}}" && ({params.run}))'

    RESULTS.append(FITTED)
