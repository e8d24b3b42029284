source("../resampling.R")

islr.weight <- function(data, index) {
  with(data[index, ], (var(Y) - cov(X, Y)) / (var(X) + var(Y) - 2 * cov(X, Y)))
}

example <- function() {
  results <- lapply(list(func.1, islr.weight), function(statistic) {
    set.seed(1)
    unlist(bt(ISLR::Portfolio, statistic, 1000), use.names = FALSE)
  })
  setNames(results, paste0(c("func.1", "ISLR's weight"), ": original, bias, stderr"))
}

if (sys.nframe() == 0) values <- example()
