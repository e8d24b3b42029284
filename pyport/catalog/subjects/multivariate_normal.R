# A labelled matrix of Python's is a data frame, and the eigenvectors are for Python alone.
mass.draws <- function(n, mu, sigma, vectors = NULL, ...) {
  MASS::mvrnorm(n, mu, as.matrix(sigma), ...)
}

mvtnorm.draws <- function(n, ..., method = "eigen", pre0_9_9994 = FALSE) {
  moments <- lapply(list(...), function(x) if (is.data.frame(x)) as.matrix(x) else x)
  draw <- mvtnorm::rmvnorm
  if (method == "chol") environment(draw) <- list2env(list(chol = chol.to.rank), parent = baseenv())
  do.call(draw, c(n, moments, method = method, pre0.9_9994 = pre0_9_9994))
}

# R's chol leaves parts of the matrix itself in the rows past the rank.
chol.to.rank <- function(...) {
  root <- chol(...)
  root[seq_len(nrow(root)) > attr(root, "rank"), ] <- 0
  root
}
