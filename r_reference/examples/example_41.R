source("../resampling.R")

example <- function(ks = 1:10) {
  set.seed(1)
  df <- iris[sample(150), ]
  wrong <- function(test, k) {
    sum(knn(df[-test, 1:4], df$Species[-test], df[test, 1:4], k) != df$Species[test])
  }
  folds <- split(1:150, rep(1:10, each = 15))
  list("error rates" = sapply(ks, function(k) sum(sapply(folds, wrong, k = k)) / 150))
}

if (sys.nframe() == 0) values <- example()
