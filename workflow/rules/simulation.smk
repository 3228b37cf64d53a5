# The simulation study: the GIC paper's tables and figures, and harder scenarios.
#
# Needs: nothing but the `simulation:` section.
# Makes: simulation.md, the tables behind it (tables/) and figures/.

import math

STUDY = SETTINGS.simulation
BLOCKS = {block.start: list(block) for block in STUDY.blocks()}


wildcard_constraints:
    regulators=r"\d+",
    block=r"\d+",


repeats = lambda wildcards: BLOCKS[int(wildcards.block)]
cells = lambda wildcards: STUDY.cells(int(wildcards.regulators))
largest = lambda wildcards: int(wildcards.get("regulators", max(STUDY.timed_regulators)))
# A Gram matrix for the window and for each of its ten folds.
study_memory = lambda wildcards, attempt: attempt * math.ceil(1000 + 2e-4 * largest(wildcards) ** 2)
study_minutes = lambda wildcards, attempt: attempt * (10 + STUDY.repeats_per_job * largest(wildcards) // 200)


rule simulate_baselines:
    output:
        scores=OUT / "work/baselines/{regulators}-{block}.tsv",
    log:
        OUT / "logs/baselines/{regulators}-{block}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=study_memory,
        runtime=study_minutes,
    params:
        **script("simulate_baselines", cells=cells, seeds=repeats, bandwidth=STUDY.bandwidth),
    shell:
        JOB


rule simulate_default:
    output:
        scores=OUT / "work/default/{regulators}-{block}.tsv",
    log:
        OUT / "logs/default/{regulators}-{block}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=study_memory,
        runtime=study_minutes,
    params:
        **script("simulate_default", cells=cells, seeds=repeats),
    shell:
        JOB


rule simulate_times:
    output:
        times=OUT / "work/times.tsv",
    log:
        OUT / "logs/times.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=study_memory,
        runtime=study_minutes,
    params:
        **script("simulate_times", sizes=STUDY.timed_regulators, seed=STUDY.seed, bandwidth=STUDY.bandwidth),
    shell:
        JOB


rule simulation:
    input:
        baselines=expand(rules.simulate_baselines.output.scores, regulators=STUDY.sizes(), block=BLOCKS),
        default=expand(rules.simulate_default.output.scores, regulators=STUDY.sizes(), block=BLOCKS),
        times=rules.simulate_times.output.times,
    output:
        page=OUT / "simulation.md",
        tables=directory(OUT / "tables"),
        figures=directory(OUT / "figures"),
    log:
        OUT / "logs/simulation.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=study_memory,
        runtime=study_minutes,
    params:
        **script("simulation", settings=STUDY),
    shell:
        JOB


RESULTS += rules.simulation.output
