# A varinet config. Edit it, then, from the folder that its paths start in:
#
#     varinet check --configfile varinet.yaml          # what was matched, and the time, memory and disk ahead
#     varinet run --cores 2 --configfile varinet.yaml
#
# Lines that start with # are examples: remove the # to use one. config/README.md explains every key.

# A table of log expression values, with genes in rows or in columns: CSV, TSV, xlsx, Parquet, GCT or h5ad.
expression: expression.tsv

# One or more tables with a row per sample.
samples: samples.tsv

# What the networks change with: columns of the sample tables. Each is fitted on its own.
modulators:
  - response
  # - {name: platinum, kind: module, columns: [cisplatin, oxaliplatin]}
  # - {name: survival, kind: survival, columns: [time, event]}

# Columns to adjust for, so that a difference between tissues or batches is not taken for an edge.
# covariates: [batch]

# GDSC's and DepMap's own tables add their lineage as a covariate. This declines it.
# lineage: false

# The donor, patient or line that several samples share.
# unit: donor

# Every gene by default. Give a file, a list, or the most variable genes.
# regulators: {most_variable: 2000}
# targets: [SPI1, CEBPA, RUNX1]

# Known edges: regulator, target and, if known, a sign. This file is downloaded.
# prior: resources/downloads/CollecTRI_regulons.csv

outdir: results

# The papers' method in place of the default one.
# model:
#   preset: published

# Which edges predict an outcome? It must be another column than the modulator.
# xprediction:
#   outcome: relapse

# report:
#   title: Networks along drug response
