set.seed(3)
x <- c(1, 1.5, 2, 8, 9, 9.5)
groups <- kmeans(x, 2)$cluster
size <- sum(x[groups == 1]) + runif(1)
largest <- which.max(x)
total <- sum(x)
label <- R.version$language
