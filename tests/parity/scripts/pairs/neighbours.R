# Choose k for the irises on held-out rows.
library(class)

features <- scale(iris[, 1:4])
species <- iris$Species

set.seed(12)
rows <- sample(nrow(iris), 90)
train_x <- features[rows, ]
test_x <- features[-rows, ]
train_y <- species[rows]
test_y <- species[-rows]

ks <- c(1, 5, 15, 45)
errors <- numeric(length(ks))
for (i in seq_along(ks)) {
  guess <- knn(train_x, test_x, train_y, k = ks[i])
  errors[i] <- mean(guess != test_y)
  cat("k =", ks[i], "error =", round(errors[i], 4), "\n")
}

best_k <- ks[which.min(errors)]
cat("Best k:", best_k, "\n")

final <- knn(train_x, test_x, train_y, k = best_k)
print(table(final, test_y))
