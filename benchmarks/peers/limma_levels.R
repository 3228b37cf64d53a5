# limma's moderated t for each column of u, on the genes y (samples x genes) with the covariates z.
# Out: t and p (genes x columns of u).
suppressMessages(library(limma))
y <- t(read_matrix("y"))
z <- read_matrix("z")
u <- read_matrix("u")

fits <- lapply(seq_len(ncol(u)), function(k) eBayes(lmFit(y, cbind(u[, k], z))))
write_values("t", sapply(fits, function(fit) fit$t[, 1]))
write_values("p", sapply(fits, function(fit) fit$p.value[, 1]))
