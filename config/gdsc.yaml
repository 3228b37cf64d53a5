# Every drug screen of GDSC1 and GDSC2, about 700 in all. Missing files are downloaded. See docs/screen.md.
# Commercial use of Sanger's data needs its consent.
#
#     varinet screen --cores 2 --configfile config/gdsc.yaml

outdir: results/gdsc

# RNA-seq, a download of 1.3 GB. If you have Cell_line_RMA_proc_basalExp.txt, you may name it here instead.
expression: resources/downloads/rnaseq_merged_rsem_tpm_20260323.csv
samples:
  - resources/downloads/GDSC1_fitted_dose_response_27Oct23.xlsx
  - resources/downloads/GDSC2_fitted_dose_response_27Oct23.xlsx
  - resources/downloads/model_list_latest.csv.gz  # gives the lineage, and links Sanger to COSMIC IDs
covariates: [lineage]
regulators: {most_variable: 2000}
targets: {most_variable: 2000}

screen:
  fit: 3
report:
  title: Every drug screen of GDSC
