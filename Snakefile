# varinet: a gene regulatory network for every sample, as it changes with a modulator.
#
#     snakemake --cores 2 --configfile my.yaml    # the keys are in config/README.md; no file means the demo
#
# Each rule file opens with what it needs and makes, and adds its results to RESULTS.


include: "workflow/rules/common.smk"


if IS_STUDY:

    include: "workflow/rules/simulation.smk"

elif IS_SCREEN:

    include: "workflow/rules/downloads.smk"
    include: "workflow/rules/screen.smk"

else:

    include: "workflow/rules/downloads.smk"
    include: "workflow/rules/prepare.smk"
    include: "workflow/rules/scan.smk"
    include: "workflow/rules/fit.smk"
    include: "workflow/rules/results.smk"
    include: "workflow/rules/analysis.smk"
    include: "workflow/rules/samples.smk"
    include: "workflow/rules/xprediction.smk"

    if SETTINGS.demo:

        include: "workflow/rules/demo.smk"

    if SETTINGS.case:

        include: "workflow/rules/cases.smk"
    include: "workflow/rules/report.smk"


rule all:
    default_target: not IS_MODULE
    input:
        RESULTS,
