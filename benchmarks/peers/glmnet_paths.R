# Lasso paths at each convergence threshold.
# In: x, y (a column per target), lambdas (the same), tolerances.  Out: coefficients, seconds.
suppressMessages(library(glmnet))
x <- read_matrix("x")
y <- read_matrix("y")
lambdas <- read_matrix("lambdas")

fit <- function(k, tolerance) {
  glmnet(x, y[, k], lambda = lambdas[, k], standardize = FALSE, intercept = FALSE, thresh = tolerance)
}
fit(1, 1e-7) # the first call loads code
coefficients <- list()
seconds <- c()
for (tolerance in read_matrix("tolerances")) {
  start <- cpu()
  fits <- lapply(seq_len(ncol(y)), fit, tolerance)
  seconds <- c(seconds, cpu() - start)
  coefficients <- c(coefficients, lapply(fits, function(one) as.matrix(one$beta)))
}
write_values("coefficients", unlist(coefficients))
write_values("seconds", seconds)
