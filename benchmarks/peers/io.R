# Matrices from and to bench.py: doubles in column order, those coming in led by their two dimensions.

read_matrix <- function(name) {
  path <- paste0(name, ".in")
  values <- readBin(path, "double", file.size(path) / 8)
  matrix(values[-(1:2)], values[1], values[2])
}

write_values <- function(name, values) writeBin(as.double(values), paste0(name, ".out"))

cpu <- function() sum(proc.time()[c("user.self", "sys.self")])
