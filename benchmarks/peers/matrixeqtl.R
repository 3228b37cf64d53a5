# MatrixEQTL's interaction model for every pair of genes. It crosses each gene with the last of the terms.
# In: genes and terms, each with a column per sample.  Out: seconds.
suppressMessages(library(MatrixEQTL))
genes <- read_matrix("genes")
terms <- read_matrix("terms")

scan <- function(rows) {
  sliced <- function() SlicedData$new(genes[rows, ])
  inputs <- list(sliced(), sliced(), SlicedData$new(terms))
  start <- cpu()
  suppressMessages(Matrix_eQTL_engine(
    inputs[[1]], inputs[[2]], inputs[[3]],
    output_file_name = NULL, pvOutputThreshold = 1e-5, useModel = modelLINEAR_CROSS, verbose = FALSE
  ))
  cpu() - start
}
invisible(scan(1:20)) # the first call loads code
write_values("seconds", scan(seq_len(nrow(genes))))
