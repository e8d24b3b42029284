source("../resampling.R")

example <- function(n = 100, p = 5, true.columns = c(1, 4, 5, 6)) {
  set.seed(1)
  model <- function() {
    list(X = cbind(1, matrix(rnorm(n * p), n)), beta = replace(rnorm(p + 1), 2:3, 0))
  }
  respond <- function(m) m$X %*% m$beta + rnorm(n)
  first <- model()
  y <- respond(first)
  second <- model()
  responses <- replicate(100, respond(second), simplify = FALSE)
  errors <- function(X) sapply(responses, function(y) cv.linear(X, y, 10))
  list("the true variables" = cv.linear(first$X[, true.columns], y, 10),
       "the first three variables" = cv.linear(first$X[, 1:4], y, 10),
       "all variables" = cv.linear(first$X, y, 10),
       "100 repeats: true" = errors(second$X[, true.columns]),
       "100 repeats: all" = errors(second$X))
}

if (sys.nframe() == 0) values <- example()
