# Test what changes with each modulator. This runs beside the fit, and `gather` joins the two.
#
# Needs: cohort/, and any GMT files that the config names; the tables need store/{modulator}.
# Makes: work/{modulator}/scan, and the tables under scan/.


# A batch of one, so that adding a modulator leaves the others' scans alone.
rule scan:
    input:
        from_the_cohort,
        gmt=SETTINGS.gene_set_files(),
    output:
        scan=directory(OUT / "work/{modulator}/scan"),
    log:
        OUT / "logs/{modulator}/scan.log",
    priority: FIT
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("scan"),
        runtime=minutes("scan"),
    params:
        **script(
            "scan",
            name=modulator_name,
            is_tested=SETTINGS.model.test_variation,
            ontologies=SETTINGS.enrichment.ontologies,
            annotations=SETTINGS.enrichment.annotations,
            files=SETTINGS.gene_set_files(),
        ),
    shell:
        JOB


rule scan_tables:
    input:
        stores=each_modulator(STORE),
    output:
        tables=[
            OUT / f"scan/{name}.tsv"
            for name in ("modulators", "genes", "sets", "pairs", "findings", "confounders")
        ],
    log:
        OUT / "logs/scan_tables.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("scan_tables"),
        runtime=minutes("scan_tables"),
    params:
        **script("scan_tables"),
    shell:
        JOB


RESULTS += rules.scan_tables.output
