source("../resampling.R")

example <- function(n = 1000, p = 5) {
  set.seed(1)
  beta <- rnorm(p + 1)
  X <- cbind(1, matrix(rnorm(n * p), n))
  y <- X %*% beta + rnorm(n)
  ks <- Filter(function(k) n %% k == 0, 10:n)
  errors <- lapply(c(cv.linear, cv.fast), function(cv) sapply(ks, function(k) cv(X, y, k)))
  layers <- rep(c("pyport.faithful.", "pyport."), each = 2)
  setNames(rep(errors, 2), paste0(layers, c("cv_linear", "cv_fast")))
}

if (sys.nframe() == 0) values <- example()
