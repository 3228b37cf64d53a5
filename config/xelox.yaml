# The XELOX case of Park, "Computational Tactics for Precision Cancer Network Biology", section 5. Missing
# files are downloaded. See docs/cases.md.
#
#     varinet run --cores 2 --configfile config/xelox.yaml

outdir: results/xelox

expression: resources/downloads/CCLE_expression.csv  # DepMap 22Q2, current when the review took its data
samples:
  - resources/downloads/primary-screen-replicate-collapsed-logfold-change.csv  # PRISM 19Q4
  - resources/downloads/primary-screen-replicate-collapsed-treatment-info.csv
  - resources/downloads/sample_info.csv
drugs:
  several: largest  # the review does not say which screen it took; dropped.tsv does
modulators: [capecitabine]
covariates: [lineage]
regulators: {most_variable: 0.1}
targets: {most_variable: 0.1}
cleaning:
  min_expressed: 0  # so that the tenth is one of all genes

xprediction:
  outcome: oxaliplatin
  percentiles: [5, 95]
  model: network
netscca:
  parts: [all]
report:
  title: Capecitabine networks and the response to oxaliplatin

# The review's procedure runs beside the default. With other drugs or genes, change or drop the findings.
case:
  procedure: xelox
  full_search: true  # most of the time goes here; false searches only the narrowest lasso
  model:
    grid: 7  # networks between these points are interpolated
  drugs: [capecitabine, oxaliplatin, 5-fluorouracil, docetaxel, doxorubicin, mitomycin-c]
  resistant: [SYNE1 -> IFITM1]
  weaker: [SPRY2 -> ETV1, SLPI -> PTK2B]
  edges:  # its Table 1
    - MPZL2 -> SH2D3A
    - JUP -> DDR1
    - DMKN -> SH2D3A
    - DMKN -> MPP1
    - KRT16 -> S100A14
    - PRSS8 -> TMEM265
    - SLPI -> PTK2B
    - PI3 -> CALB1
    - SPRY2 -> ETV1
    - LY6K -> PKP3
    - SYTL1 -> KLK8
    - TP63 -> ITGB4
    - EHF -> C6orf132
    - PPP1R13L -> LYPD3
    - IFITM1 -> TBX2
    - JAM3 -> FMN2
    - S100A7 -> KRT14
    - KLK8 -> IFITM1
    - EYA4 -> RHOD
    - SYNE1 -> ZEB2
    - NECTIN4 -> CLDN4
