# Cross-validation by R's own lm, which shares no algorithm with the Python.
cv.by.lm <- function(X, y, k) {
  fold <- sort(rep_len(seq_len(k), length(y)))
  errors <- lapply(seq_len(k), function(j) {
    fit <- lm.fit(X[fold != j, , drop = FALSE], y[fold != j], tol = 1e-12)
    y[fold == j] - X[fold == j, , drop = FALSE] %*% fit$coefficients
  })
  mean(unlist(errors)^2)
}
