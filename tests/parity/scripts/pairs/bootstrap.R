# An interval for the ratio of mean mileages, manual over automatic.
cars <- read.csv("cars.csv")
manual <- cars$mpg[cars$am == 1]
automatic <- cars$mpg[cars$am == 0]

ratio <- function(a, b) mean(a) / mean(b)
observed <- ratio(manual, automatic)

set.seed(99)
draws <- numeric(200)
for (b in seq_along(draws)) {
  first <- sample(manual, replace = TRUE)
  second <- sample(automatic, replace = TRUE)
  draws[b] <- ratio(first, second)
}

bias <- mean(draws) - observed
se <- sd(draws)
limits <- quantile(draws, c(0.025, 0.975), names = FALSE)

cat("Ratio:", observed, "\n")
cat("Bias:", bias, "\n")
cat("Standard error:", se, "\n")
cat(sprintf("Interval: %.3f to %.3f\n", limits[1], limits[2]))
write.csv(data.frame(draw = seq_along(draws), ratio = draws), "draws.csv", row.names = FALSE)
