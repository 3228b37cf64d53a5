# GDSC's best-known mutations, in the copy beside the checkout.
#
#     varinet screen --cores 2 --configfile tests/configs/gdsc_mutations.yaml

outdir: results/mutations
expression: ../shared/data/gdsc/expression_rma.tsv.gz
samples: ../shared/data/gdsc/mutations.tsv
covariates: [TISSUE]
regulators: {most_variable: 2000}
targets: {most_variable: 2000}
enrichment:
  gmt: [../shared/data/genes/hallmark_v7.0.gmt.gz]
screen:
  fit: 0
  ends: [unaltered, altered]
