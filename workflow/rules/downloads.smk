# Fetch the public files that the config names and the data folder lacks.
#
# Needs: the network, so it runs on the machine that starts the run.
# Makes: <downloads.folder>/<official name>.

import re

from varinet.inputs.official.catalogue import source, terms
from varinet.workflow.progress import tell

PUBLIC_FILES = [
    path for path in SETTINGS.files() if path.parent == SETTINGS.downloads.folder and source(path.name)
]
# Snakemake deletes a rule's outputs when told to rerun it, so a file that is there must have no rule.
MISSING_FILES = [path.name for path in PUBLIC_FILES if not path.exists()]

if workflow.is_main_process:
    for sentence in terms(MISSING_FILES):
        tell(sentence)

if MISSING_FILES:

    rule download:
        output:
            SETTINGS.downloads.folder / "{file}",
        log:
            OUT / "logs/downloads/{file}.log",
        wildcard_constraints:
            file="|".join(map(re.escape, MISSING_FILES)),
        retries: 0
        localrule: True
        conda:
            ENV
        threads: 1
        resources:
            mem_mb=200,
            runtime=120,
        params:
            **script("download", settings=SETTINGS.downloads),
        shell:
            JOB
