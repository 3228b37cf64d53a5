# A paper's own procedure beside the run's default networks, and a verdict on each of its findings.
#
# Needs: work/{modulator}/data and store/{modulator}; for XELOX also the run's Xprediction.
# Makes: claims.tsv, case/tables/, figures/case/ and a section of the report. The slow steps leave their
#        results under case/steps/; XELOX's published networks there open with load().

CASE = SETTINGS.case
STEPS = OUT / "case/steps"
if CASE.procedure != "aml" and len(MODULATORS) != 1:
    raise Refusal(f"case: the {CASE.procedure} procedure takes one modulator, not {len(MODULATORS)}.")
if CASE.procedure == "xelox" and not (XPREDICTION.outcome and XPREDICTION.percentiles):
    raise Refusal("case: the xelox procedure needs xprediction.outcome and xprediction.percentiles.")
if CASE.procedure == "xelox" and XPREDICTION.preset != "default":
    raise Refusal(
        "case: the published Xprediction is set under case.xprediction. Leave the run's as default."
    )


rule case_networks:
    input:
        data=each_modulator(OUT / "work/{modulator}/data"),
    output:
        folder=directory(STEPS / "networks"),
    log:
        OUT / "logs/case/networks.log",
    priority: FIT + 1
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=lambda wildcards, attempt: (2500 if CASE.procedure == "xelox" else 1200) * attempt,
        runtime=lambda wildcards, attempt: (600 if CASE.full_search else 45) * attempt,
    params:
        **script("case_networks", case=CASE),
    shell:
        JOB


PAGE = {
    "claims": OUT / "claims.tsv",
    "section": OUT / "case/section.json",
    "tables": directory(OUT / "case/tables"),
    "figures": directory(OUT / "figures/case"),
}

if CASE.procedure == "xelox":

    use rule case_networks as case_prediction with:
        input:
            networks=rules.case_networks.output.folder,
            outcome=each_modulator(rules.xprediction_outcome.output.outcome)[0],
        output:
            folder=directory(STEPS / "prediction"),
        log:
            OUT / "logs/case/prediction.log",
        params:
            **script("case_prediction", case=CASE, default=XPREDICTION),

    use rule case_networks as case_components with:
        input:
            networks=rules.case_networks.output.folder,
        output:
            folder=directory(STEPS / "components"),
        log:
            OUT / "logs/case/components.log",
        params:
            **script("case_components"),

    use rule case_networks as case_page with:
        input:
            stores=each_modulator(STORE),
            networks=rules.case_networks.output.folder,
            steps=[STEPS / "prediction", STEPS / "components"],
            predicted=each_modulator(rules.xprediction.output.tables),
        output:
            **PAGE,
        log:
            OUT / "logs/case/page.log",
        params:
            **script(
                "case_xelox_page",
                case=CASE,
                inputs=SETTINGS.inputs(),
                drugs=CASE.drugs or [*SETTINGS.modulators[0].columns, XPREDICTION.outcome],
                label=SETTINGS.report.label,
            ),

else:

    use rule case_networks as case_repeats with:
        output:
            folder=directory(STEPS / "repeats-{part}"),
        log:
            OUT / "logs/case/repeats-{part}.log",
        params:
            **script("case_repeats", case=CASE, default=SETTINGS.model),

    use rule case_networks as case_page with:
        input:
            stores=each_modulator(STORE),
            steps=[
                STEPS / "networks",
                *expand(STEPS / "repeats-{part}", part=range(min(CASE.jobs, CASE.repeats))),
            ],
        output:
            **PAGE,
        log:
            OUT / "logs/case/page.log",
        params:
            **script("case_page", case=CASE, label=SETTINGS.report.label),


RESULTS += [PAGE["claims"]]
SECTIONS += [PAGE["section"]]
