# The AML case of Park, Imoto and Konishi, "Generalized information criteria for personalized gene network
# inference", section 4.1. Missing files are downloaded. See docs/cases.md.
# KEGG's service is for academic users only, and commercial use of Sanger's data needs its consent.
#
#     varinet run --cores 2 --configfile config/aml.yaml

outdir: results/aml

# The paper used GDSC's arrays, which Sanger's FTP site no longer serves. This is RNA-seq of the same lines,
# a download of 1.3 GB. If you have Cell_line_RMA_proc_basalExp.txt, name it here to use the paper's data.
expression: resources/downloads/rnaseq_merged_rsem_tpm_20260323.csv
samples:
  - resources/downloads/GDSC1_fitted_dose_response_27Oct23.xlsx
  - resources/downloads/model_list_latest.csv.gz  # gives the lineage, and links Sanger to COSMIC IDs
drugs:
  measure: Z_SCORE
modulators:
  - {name: doxorubicin, columns: doxorubicin@GDSC1:133}  # it has two screens; the paper does not say which
  - {name: midostaurin, columns: midostaurin@GDSC1}
  - {name: quizartinib, columns: quizartinib@GDSC1}
  - {name: cytarabine, columns: cytarabine@GDSC1}
covariates: [lineage]
# Any human KEGG pathway can be named like this.
regulators: resources/downloads/kegg_hsa05221.tsv
targets: resources/downloads/kegg_hsa05221.tsv

netscca:
  enabled: false
report:
  title: The AML pathway along four drugs

# The paper's procedure runs beside the default. With other drugs or genes, change or drop the findings.
case:
  procedure: aml
  repeats: 50
  pair: [LEF1, RUNX1]
  hubs: [CSF1R, SPI1, PPARD]
  sensitive: [PIK3CD]
  resistant: [RARA, RELA]
  sensitive_terms:
    - GO:0010628  # positive regulation of gene expression
    - GO:0048009  # insulin-like growth factor receptor signaling pathway
    - GO:0038084  # vascular endothelial growth factor signaling pathway
    - GO:0043066  # negative regulation of apoptotic process
    - GO:0045893  # positive regulation of DNA-templated transcription
  resistant_terms:
    - GO:0005829  # cytosol
    - GO:0007165  # signal transduction
    - GO:0008285  # negative regulation of cell population proliferation
    - GO:0043066
    - GO:0045893
