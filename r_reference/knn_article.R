# The functions of a Japanese tutorial on k-nearest neighbours, written afresh with the same names,
# arguments, steps and results. Their faults are kept on purpose: see docs/differences.md.

# The straight-line distance from (x, y) to (p, q).
Calc_ED <- function(x, y, p, q) {
  sqrt((x - p)^2 + (y - q)^2)
}

# The k rows of df nearest to (p, q), and their vote. An even split counts as 1.
CountK <- function(df, p, q, k) {
  D.vec <- rep(NA_real_, times = nrow(df))
  for (i in seq(1, nrow(df))) {
    D.vec[i] <- Calc_ED(x = df$x1[i], y = df$x2[i], p, q)
  }
  df <- cbind(df, data.frame(ED = D.vec))
  df <- df[order(df[["ED"]]), , drop = FALSE]
  df <- df[seq(1, k), , drop = FALSE]
  list(df = df, result = as.numeric(mean(df$y) >= 0.5))
}

# Cohen's kappa of a 2 x 2 table: agreement p0 beyond the agreement pe that chance would give.
Calc_Kappa <- function(tab) {
  p0 <- sum(diag(tab)) / sum(tab)
  pe1 <- sum(tab[, 2]) / sum(tab) * (sum(tab[2, ]) / sum(tab))
  pe2 <- sum(tab[, 1]) / sum(tab) * (sum(tab[1, ]) / sum(tab))
  pe <- pe1 + pe2
  k <- (p0 - pe) / (1 - pe)
  round(k, digits = 3)
}

# The share of the rows in index that the other rows misclassify.
kFold <- function(df, k, index) {
  temp.Pred <- rep(NA_real_, times = length(index))
  # The published fault: i should stop at length(index).
  for (i in seq(1, nrow(df))) {
    temp.Pred[i] <- CountK(df[-index, ], df$x1[index][i], df$x2[index][i], k)[["result"]]
  }
  temp.Error <- 1 - mean(temp.Pred == df[["y"]][index])
  temp.Error
}
