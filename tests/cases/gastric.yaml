# An analogue of config/gastric.yaml, on data kept beside the checkout. No one assay there has all five drugs.
#
#     varinet run --cores 2 --configfile config/gastric.yaml tests/cases/gastric.yaml

outdir: results/gastric
downloads: {offline: true}

expression: ../shared/data/depmap/ccle_expression.tsv.gz
samples:
  - ../shared/data/depmap/six_drugs.tsv.gz
  - ../shared/data/depmap/Model.csv.gz
modulators:
  - name: module-analogue
    kind: module
    columns:
      - 5-fluorouracil|GDSC1_AUC
      - capecitabine|PRISMsecondary_AUC
      - docetaxel|GDSC1_AUC
      - doxorubicin|GDSC1_AUC#1
      - mitomycin-c|GDSC1_AUC
regulators: ../shared/data/genes/kegg_hsa05226.txt
targets: ../shared/data/genes/kegg_hsa05226.txt

report:
  label: "Analogue, not the paper's data: other assays (GDSC1, PRISM secondary) and 46 of its 148 genes."

case:
  full_search: true  # affordable with these 46 genes
