# One 10-fold cv.glmnet for each column of y, with the same column of weights and of lambdas.
# Out: coefficients (intercept first) at the best penalty, seconds.
suppressMessages(library(glmnet))
x <- read_matrix("x")
y <- read_matrix("y")
weights <- read_matrix("weights")
lambdas <- read_matrix("lambdas")

set.seed(0)
invisible(cv.glmnet(x[, 1:5], y[, 1])) # the first call loads code
start <- cpu()
fits <- lapply(seq_len(ncol(y)), function(k) cv.glmnet(x, y[, k], weights[, k], lambda = lambdas[, k]))
write_values("seconds", cpu() - start)
write_values("coefficients", sapply(fits, function(fit) as.vector(coef(fit, s = "lambda.min"))))
