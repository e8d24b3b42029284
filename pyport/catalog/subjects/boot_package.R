# The last two columns of each interval's matrix, which has a row for each level.
intervals <- function(ci) {
  found <- list(norm = ci$normal, basic = ci$basic, stud = ci$student, perc = ci$percent,
                bca = ci$bca)
  lapply(found, function(x) if (!is.null(x)) unname(x[, ncol(x) - 1:0]))
}

boot.intervals <- function(..., conf = 0.95, type = "all", index = NULL) {
  b <- boot::boot(...)
  if (is.null(index)) index <- seq_len(min(2, length(b$t0))) - 1
  ci <- boot::boot.ci(b, conf, type, index + 1)
  c(ci[c("R", "t0")], intervals(ci))
}

boot.resamples <- function(..., indices = FALSE) {
  b <- boot::boot(...)
  boot::boot.array(b, indices) - indices
}

# The resamples that simple = TRUE really drew.
boot.counts.of.drawn <- function(data, statistic, R, ...) {
  boot::boot(data, function(d, i) tabulate(i, nrow(d)), R, ...)$t
}

# BCa's influence values from the resamples that simple = TRUE really drew.
boot.ci.of.drawn <- function(data, statistic, R, ...) {
  n <- nrow(data)
  b <- boot::boot(data, function(d, i) c(statistic(d, i), tabulate(i, n)), R, ...)
  influence <- c(0, coef(lm(b$t[, 1] ~ I(b$t[, -(1:2)] / n)))[-1])
  intervals(boot::boot.ci(b, type = c("norm", "basic", "perc", "bca"), index = 1,
                          L = influence - mean(influence)))
}

boot.parametric <- function(data, statistic, R, ran.gen, ...,
                            type = c("norm", "basic", "stud", "perc")) {
  b <- boot::boot(data, statistic, R, sim = "parametric", ran.gen = ran.gen, ...)
  list(t0 = b$t0, t = b$t, intervals = intervals(boot::boot.ci(b, 0.8, type)))
}

boot.one.permutation <- function(data, statistic, R, sim) {
  list(t = statistic(data, sample(nrow(data))))
}
