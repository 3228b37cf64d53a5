# Discovery in METABRIC: what changes with oestrogen receptor status and with TP53 mutation in breast cancer.
# docs/breast.md says how to get the files, and how to test the findings in TCGA.
#
#     varinet run --cores 2 --configfile config/breast.yaml

outdir: results/breast

expression: metabric/expression.tsv.gz
samples: metabric/samples.tsv
modulators: [er, TP53_mut]
# Only genes that both cohorts measured can replicate.
regulators: shared_genes.txt
targets: shared_genes.txt

report:
  title: Breast cancer networks by ER status and TP53 mutation
