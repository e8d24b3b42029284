source("article_data.R")

example <- function(grid.ks = c(1, 3, 5, 7, 9)) {
  on.exit(RNGkind(sample.kind = "Rejection"))
  df <- article.data("Rounding")
  folds <- unname(split(sample(100), rep(1:4, each = 25)))
  correct <- function(df, k, index) {
    vote <- function(p, q) CountK(df[-index, ], p, q, k)$result
    1 - mean(mapply(vote, df$x1[index], df$x2[index]) == df$y[index])
  }
  errors <- function(f, ks) sapply(ks, function(k) mean(sapply(folds, f, df = df, k = k)))
  values <- list("errors as printed" = errors(kFold, c(1, 3, 5, 7, 8)),
                 "correct errors" = errors(correct, c(1, 3, 5, 7, 9)))
  for (k in grid.ks) {
    grids <- lapply(folds, function(index) article.grid(df[-index, ], k))
    values[[paste0("k = ", k, ": the four grids")]] <- do.call(cbind, grids)
  }
  values
}

if (sys.nframe() == 0) values <- example()
