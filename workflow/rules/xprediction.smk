# Predict an outcome from the edges. The folds, the removals and the permutations are each shared among jobs.
#
# Needs: store/{modulator}, and the column of the sample tables that xprediction.outcome names.
# Makes: analysis/{modulator}/xprediction_*.tsv and figures/{modulator}/xprediction_*.

XPREDICTION = SETTINGS.xprediction
XPREDICTED = list(dict.fromkeys(map(slug, XPREDICTION.modulators))) or list(MODULATORS)
if not set(XPREDICTED) <= set(MODULATORS):
    known = ", ".join(modulator.name for modulator in SETTINGS.modulators)
    raise Refusal(f"xprediction.modulators may only name the run's modulators: {known}.")
XWORK = OUT / "work/{modulator}/xprediction"

# The files of a step that has this many units of work.
in_parts = lambda pattern, parts: expand(pattern, part=range(1, parts + 1), parts=parts, allow_missing=True)
xprediction_parts = lambda pattern, units: in_parts(pattern, min(XPREDICTION.jobs, units))


wildcard_constraints:
    part=r"\d+",
    parts=r"\d+",


# Runs before the fit, so that an outcome which cannot be used costs no time.
rule xprediction_outcome:
    input:
        data=rules.dataset.output.data,
    output:
        outcome=XWORK / "outcome.parquet",
    log:
        OUT / "logs/{modulator}/xprediction_outcome.log",
    priority: CHECKS
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("cohort"),
        runtime=minutes("cohort"),
    params:
        **script(
            "xprediction_outcome",
            inputs=lambda wildcards: SETTINGS.inputs(MODULATORS[wildcards.modulator]),
            settings=XPREDICTION.for_features(),
        ),
    shell:
        JOB


rule xprediction_features:
    input:
        store=STORE,
        outcome=rules.xprediction_outcome.output.outcome,
    output:
        arrays=XWORK / "features.{part}-of-{parts}.npz",
    log:
        OUT / "logs/{modulator}/xprediction_features.{part}-of-{parts}.log",
    priority: CHAIN
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("xprediction_features"),
        runtime=minutes("xprediction_features"),
    params:
        **script("xprediction_features", settings=XPREDICTION.for_features()),
    shell:
        JOB


XFEATURES = xprediction_parts(
    rules.xprediction_features.output.arrays,
    XPREDICTION.folds if XPREDICTION.preset == "default" else 1,
)


rule xprediction_removals:
    input:
        features=XFEATURES,
    output:
        arrays=XWORK / "removals.{part}-of-{parts}.npz",
    log:
        OUT / "logs/{modulator}/xprediction_removals.{part}-of-{parts}.log",
    priority: CHAIN
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("xprediction_removals"),
        runtime=minutes("xprediction_removals"),
    params:
        **script("xprediction_removals", settings=XPREDICTION),
    shell:
        JOB


rule xprediction_permutations:
    input:
        features=XFEATURES,
    output:
        arrays=XWORK / "permutations.{part}-of-{parts}.npz",
    log:
        OUT / "logs/{modulator}/xprediction_permutations.{part}-of-{parts}.log",
    priority: CHAIN
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("xprediction_permutations"),
        runtime=minutes("xprediction_permutations"),
    params:
        **script("xprediction_permutations", settings=XPREDICTION),
    shell:
        JOB


rule xprediction:
    input:
        store=STORE,
        outcome=rules.xprediction_outcome.output.outcome,
        done=XFEATURES
        + xprediction_parts(rules.xprediction_removals.output.arrays, XPREDICTION.keep)
        + xprediction_parts(rules.xprediction_permutations.output.arrays, XPREDICTION.permutations),
    output:
        tables=[
            OUT / f"analysis/{{modulator}}/xprediction_{name}.tsv"
            for name in ("importance", "performance", "predictions", "permutations", "summary")
        ],
        skill=figure_files("xprediction_skill"),
        importance=figure_files("xprediction_importance"),
    log:
        OUT / "logs/{modulator}/xprediction.log",
    priority: CHAIN
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("xprediction"),
        runtime=minutes("xprediction"),
    params:
        **script("xprediction", settings=XPREDICTION, label=SETTINGS.report.label),
    shell:
        JOB


XPREDICTION_OUTPUTS = expand(rules.xprediction.output, modulator=XPREDICTED if XPREDICTION.outcome else [])
RESULTS += XPREDICTION_OUTPUTS
