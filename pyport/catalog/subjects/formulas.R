matrix.of <- function(formula, data, contrasts = NULL) {
  model.matrix(as.formula(formula), data, contrasts)
}

# The eigenvectors of the matrix of their recurrence hold the values of Gram's polynomials.
matrix.of.ranks <- function(formula, data) {
  n <- nrow(data)
  k <- seq_len(n - 1)
  recurrence <- matrix(0, n, n)
  recurrence[cbind(k + 1, k)] <- sqrt(k^2 * (n^2 - k^2) / (4 * (4 * k^2 - 1)))
  values <- t(eigen(recurrence, symmetric = TRUE)$vectors)[n:1, ]
  design <- matrix.of(formula, data)
  design[, -1] <- values[, -1] * sign(values[, 1])
  design
}
