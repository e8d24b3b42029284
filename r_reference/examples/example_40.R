source("../resampling.R")

example <- function(n = 100, p = 5) {
  set.seed(1)
  ks <- Filter(function(k) n %% k == 0, 2:n)
  sapply(paste("data set", 1:10), simplify = FALSE, function(name) {
    X <- cbind(1, matrix(rnorm(n * p), n))
    y <- X %*% rnorm(p + 1) + rnorm(n)
    sapply(ks, function(k) cv.linear(X, y, k))
  })
}

if (sys.nframe() == 0) values <- example()
