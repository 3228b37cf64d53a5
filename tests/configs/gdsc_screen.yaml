# Every drug screen of the copy of GDSC beside the checkout, as config/gdsc.yaml does with the official files.
#
#     varinet screen --cores 2 --configfile tests/configs/gdsc_screen.yaml

outdir: results/gdsc
expression: ../shared/data/gdsc/expression_rma.tsv.gz
samples:
  - ../shared/data/gdsc/dose_response.tsv.gz
  - ../shared/data/gdsc/Cell_Lines_Details.xlsx
covariates: [lineage]
regulators: {most_variable: 2000}
targets: {most_variable: 2000}
enrichment:
  gmt: [../shared/data/genes/hallmark_v7.0.gmt.gz]
screen:
  fit: 0
report:
  title: Every drug screen of GDSC
