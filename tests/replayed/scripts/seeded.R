set.seed(7)
x <- rnorm(5)
print(mean(x) + runif(1))
