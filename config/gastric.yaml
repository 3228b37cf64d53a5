# The gastric case of Park, Imoto and Konishi, "Generalized information criteria for personalized gene
# network inference", section 4.2. Missing files are downloaded. See docs/cases.md.
#
#     varinet run --cores 2 --configfile config/gastric.yaml

outdir: results/gastric

expression: resources/downloads/OmicsExpressionProteinCodingGenesTPMLogp1.csv  # DepMap 24Q4
samples:
  - resources/downloads/primary-screen-replicate-collapsed-logfold-change.csv  # PRISM 19Q4
  - resources/downloads/primary-screen-replicate-collapsed-treatment-info.csv
  - resources/downloads/Model.csv
drugs:
  several: largest  # the paper does not say which screen it took; dropped.tsv does
modulators:
  - name: module
    kind: module
    columns: [5-fluorouracil, capecitabine, docetaxel, doxorubicin, mitomycin-c]
covariates: [lineage]
# Any human KEGG pathway can be named like this.
regulators: resources/downloads/kegg_hsa05226.tsv
targets: resources/downloads/kegg_hsa05226.tsv
cleaning:
  min_expressed: 0  # the paper keeps barely expressed genes; remove this for your own study

netscca:
  enabled: false
report:
  title: The gastric cancer pathway along a module of five drugs

# The paper's procedure runs beside the default. With other drugs or genes, change or drop the findings.
case:
  procedure: gastric
  repeats: 50
  markers: [FGF16, FGF6, CSNK1A1L, WNT1]
  terms:
    - GO:0016055  # Wnt signaling pathway
    - GO:0060070  # canonical Wnt signaling pathway
    - GO:0010628  # positive regulation of gene expression
    - GO:0001934  # positive regulation of protein phosphorylation
