printed_summary <- function(...) {
  sub(" +$", "", utils::capture.output(print(summary(...))))
}

density_of <- function(x, ..., start = NULL) {
  result <- suppressWarnings(do.call(stats::density, c(list(x, ...), from = start)))
  unclass(result)[c("x", "y", "bw", "n")]
}

hist_of <- function(x, ...) graphics::hist(x, ..., plot = FALSE)
