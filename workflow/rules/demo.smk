# The demo: a simulated drug screen, and the fit's score against the network that was planted in it.
#
# Needs: the `demo:` section; the score needs store/{modulator}.
# Makes: the screen's files and demo/truth.tsv, then demo/{score,kinds}.tsv and their section of the report.

DEMO = OUT / SETTINGS.demo.FOLDER


rule simulate_demo:
    input:
        RECORD,
    output:
        expression=DEMO / "expression.tsv",
        samples=DEMO / "samples.tsv",
        regulators=DEMO / "regulators.txt",
        targets=DEMO / "targets.txt",
        truth=DEMO / "truth.tsv",
    log:
        OUT / "logs/simulate_demo.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("simulate_demo"),
        runtime=minutes("simulate_demo"),
    params:
        **script("simulate_demo", settings=SETTINGS.demo),
    shell:
        JOB


rule score_demo:
    input:
        edges=rules.edges.output.edges,
        stores=each_modulator(STORE),
        truth=DEMO / "truth.tsv",
    output:
        score=DEMO / "score.tsv",
        kinds=DEMO / "kinds.tsv",
        section=DEMO / "section.json",
    log:
        OUT / "logs/score_demo.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("score_demo"),
        runtime=minutes("score_demo"),
    params:
        **script("score_demo"),
    shell:
        JOB


SECTIONS += [DEMO / "section.json"]
RESULTS += rules.score_demo.output
