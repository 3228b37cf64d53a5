# The demo: a simulated screen of two drugs, with a planted network that partly changes with response.
# `demo` writes the input files to <outdir>/demo/. To start from your own data, run `varinet init`.
outdir: results/demo
demo:
  seed: 0

modulators: [palbociclib, gemcitabine]
covariates: [lineage]

xprediction:
  outcome: relapse
  modulators: [palbociclib]
  jobs: 2

report:
  title: varinet demo
  ends: {palbociclib: [sensitive, resistant], gemcitabine: [sensitive, resistant]}
  label: "Simulated data: real gene and drug names, made-up numbers and edges"
