# Fit the networks: tune the data set, tune each shard of targets, fit each shard of samples, and gather.
#
# Needs: work/{modulator}/data, and for `gather` work/{modulator}/scan.
# Makes: store/{modulator}, the sparse network store.

# The key is a checksum of the data, the settings and the version. So shards outlive a data set that was
# made again and came out the same, which is why that input is `ancient`.
SHARDS = OUT / "work/{modulator}/{key}"
DATA = ancient(OUT / "work/{modulator}/data")


wildcard_constraints:
    key="[0-9a-f]+",
    targets=r"\d+-\d+",
    points=r"\d+-\d+",


# A checkpoint: the shards depend on how many targets are left, and at how many points they are fitted.
checkpoint layout:
    input:
        data=rules.dataset.output.data,
    output:
        layout=OUT / "work/{modulator}/layout.json",
    log:
        OUT / "logs/{modulator}/layout.log",
    priority: CHECKS
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("layout"),
        runtime=minutes("layout"),
    params:
        **script("layout", settings=SETTINGS.model, shards=SETTINGS.shards),
    shell:
        JOB


rule tune_dataset:
    input:
        data=DATA,
    output:
        plan=SHARDS / "plan.shard",
    log:
        OUT / "logs/{modulator}/{key}/tune_dataset.log",
    priority: FIT + 1
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("tune_dataset"),
        runtime=minutes("tune_dataset"),
    params:
        **script("tune_dataset", settings=SETTINGS.model),
    shell:
        JOB


rule tune_targets:
    input:
        data=DATA,
        plan=SHARDS / "plan.shard",
    output:
        tuned=SHARDS / "tuned/{targets}.shard",
    log:
        OUT / "logs/{modulator}/{key}/tune_targets.{targets}.log",
    priority: FIT
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("tune_targets"),
        runtime=minutes("tune_targets"),
    params:
        **script("tune_targets"),
    shell:
        JOB


rule fit_samples:
    input:
        data=DATA,
        plan=SHARDS / "plan.shard",
        tuned=SHARDS / "tuned/{targets}.shard",
    output:
        fitted=SHARDS / "fitted/{targets}.{points}.shard",
    log:
        OUT / "logs/{modulator}/{key}/fit_samples.{targets}.{points}.log",
    priority: FIT
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("fit_samples"),
        runtime=minutes("fit_samples"),
    params:
        **script("fit_samples"),
    shell:
        JOB


rule gather:
    input:
        shard_files,
        rules.layout.output.layout,
        scan=rules.scan.output.scan,
        data=rules.dataset.output.data,
    output:
        store=directory(STORE),
    log:
        OUT / "logs/{modulator}/gather.log",
    priority: FIT
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=memory("gather"),
        runtime=minutes("gather"),
    params:
        **script("gather", settings=SETTINGS.model, shards=SETTINGS.shards),
    shell:
        JOB
