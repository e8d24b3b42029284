# Principal components and clustering, after the lab on unsupervised learning in ISLR.

# Assault varies far more than the other columns, so each is scaled first.
print(apply(USArrests, 2, mean))
print(apply(USArrests, 2, var))
pca <- prcomp(USArrests, scale. = TRUE)
print(pca)
print(summary(pca))
print(pca$x[1:5, ])
explained <- pca$sdev^2 / sum(pca$sdev^2)
print(cumsum(explained))

# Fifty points, of which the first half are moved away from the rest.
set.seed(2)
x <- matrix(rnorm(100), ncol = 2)
x[1:25, ] <- x[1:25, ] + rep(c(3, -4), each = 25)
two <- kmeans(x, 2, nstart = 20)
print(two$cluster)

# One start can end in a worse partition than the best of twenty.
set.seed(4)
one_start <- kmeans(x, 3, nstart = 1)
many_starts <- kmeans(x, 3, nstart = 20)
print(many_starts)
cat("Within-cluster sums of squares:", one_start$tot.withinss, many_starts$tot.withinss, "\n")

# Single linkage leaves a lone point as a cluster, where the others find the two halves.
distances <- dist(x)
complete <- hclust(distances, "complete")
average <- hclust(distances, "average")
single <- hclust(distances, "single")
print(cutree(complete, 2))
print(cutree(average, 2))
print(cutree(single, 2))
print(cutree(single, 4))

# Rows can also count as near when they are correlated.
profiles <- matrix(rnorm(90), ncol = 3)
by_correlation <- hclust(as.dist(1 - cor(t(profiles))))
print(cutree(by_correlation, 3))

# The states, clustered both ways on their scaled columns.
scaled <- scale(USArrests)
state_tree <- hclust(dist(scaled))
print(state_tree)
state_means <- kmeans(scaled, 4, nstart = 20)
print(table(cutree(state_tree, 4), state_means$cluster))
