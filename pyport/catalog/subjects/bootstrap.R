# func.2 reads j from outside.
func.2.for <- function(data, index, j) {
  environment(func.2) <- list2env(list(j = j), parent = environment(func.2))
  func.2(data, index)
}

# bt once for each element of the statistic, each time on the same resamples.
bt.each <- function(df, f, r) {
  start <- .Random.seed
  results <- sapply(seq_along(f(df, seq_len(nrow(df)))), function(j) {
    assign(".Random.seed", start, globalenv())
    unlist(bt(df, function(df, index) unname(f(df, index)[j]), r))
  })
  apply(results, 1, identity, simplify = FALSE)
}

bt.lm <- function(X, y, r) {
  bt.each(X, function(X, index) lm.fit(X[index, , drop = FALSE], y[index])$coefficients, r)
}

bt.named <- function(data, name, r, ...) {
  of.rows <- function(df, index) unname(do.call(name, c(unname(df[index, , drop = FALSE]), ...)))
  suppressWarnings(bt(data.frame(data), of.rows, r))
}
