# How many directions hold most of the variation among the cars?
cars <- read.csv("cars.csv")
x <- as.matrix(cars[, c("mpg", "hp", "wt")])

print(colMeans(x))
correlations <- cor(x)
print(round(correlations, 3))

variances <- eigen(correlations)$values
explained <- variances / sum(variances)
print(explained)

needed <- sum(cumsum(explained) < 0.95) + 1
cat("Components needed:", needed, "\n")

distance <- mahalanobis(x, colMeans(x), cov(x))
farthest <- cars$model[which.max(distance)]
cat("Most unusual car:", farthest, "\n")
cat("Its distance:", round(max(distance), 2), "\n")

if (max(distance) > qchisq(0.99, df = 3)) {
  cat("It is an outlier\n")
} else {
  cat("It is not an outlier\n")
}
