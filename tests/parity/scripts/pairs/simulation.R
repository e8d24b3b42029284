# How often does a normal interval cover the mean of skewed data?
set.seed(2024)
rate <- 0.5
truth <- 1 / rate
runs <- 60
sizes <- c(5, 15, 40)

coverage <- numeric(length(sizes))
for (i in seq_along(sizes)) {
  n <- sizes[i]
  covered <- 0
  width <- 0
  for (run in 1:runs) {
    x <- rexp(n, rate)
    margin <- 1.96 * sd(x) / sqrt(n)
    if (abs(mean(x) - truth) <= margin) covered <- covered + 1
    width <- width + 2 * margin
  }
  coverage[i] <- covered / runs
  cat(sprintf("n = %d: coverage %.3f, mean width %.3f\n", n, coverage[i], width / runs))
}

cat("Worst coverage:", round(min(coverage), 3), "\n")
if (min(coverage) < 0.9) {
  cat("The interval is too short for small samples\n")
} else {
  cat("The interval holds up\n")
}
