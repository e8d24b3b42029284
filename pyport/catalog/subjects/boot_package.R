intervals <- function(ci) {
  lapply(list(norm = ci$normal, basic = ci$basic, perc = ci$percent, bca = ci$bca), function(x) {
    tail(c(x), 2)
  })
}

boot.intervals <- function(..., conf = 0.95) {
  intervals(boot::boot.ci(boot::boot(...), conf, c("norm", "basic", "perc", "bca")))
}

# BCa's influence values from the resamples that simple = TRUE really drew.
boot.ci.of.drawn <- function(data, statistic, R, ...) {
  n <- nrow(data)
  b <- boot::boot(data, function(d, i) c(statistic(d, i), tabulate(i, n)), R, ...)
  influence <- c(0, coef(lm(b$t[, 1] ~ I(b$t[, -(1:2)] / n)))[-1])
  intervals(boot::boot.ci(b, type = c("norm", "basic", "perc", "bca"), index = 1,
                          L = influence - mean(influence)))
}
