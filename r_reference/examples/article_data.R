source("../knn_article.R")

# The kNN article's simulated points. The stream is left where the article's folds are drawn.
article.data <- function(sample.kind = "Rejection") {
  suppressWarnings(set.seed(19861008, sample.kind = sample.kind))
  df <- data.frame(x1 = runif(100, -5, 5), x2 = runif(100, -5, 5))
  latent <- with(df, 1 - 0.8 * x1 + 2 * x1^2 - 3 * x2 + 0.2 * x2^2) + rnorm(100, 0, 10)
  cbind(df, y = as.numeric(latent >= 30))
}

article.grid <- function(df, k) {
  axis <- seq(-5, 5, 0.1)
  outer(axis, axis, Vectorize(function(p, q) as.integer(CountK(df, p, q, k)$result)))
}
