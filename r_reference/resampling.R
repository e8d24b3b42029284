# The functions of the resampling chapter of Joe Suzuki's book on statistical learning, written
# afresh with the same names, arguments, steps and results. Their faults are kept on purpose: see
# docs/differences.md.

# The commonest label among the k rows of x nearest to z. While the vote is tied, k shrinks.
knn.1 <- function(x, y, z, k) {
  x <- as.matrix(x)
  n <- dim(x)[1]
  p <- dim(x)[2]
  dis <- array(NA_real_, n)
  for (i in seq(1, n)) {
    dis[i] <- norm(z - x[i, ], type = "2")
  }
  S <- order(dis)[seq(1, k)]
  u <- sort(table(y[S]), TRUE)
  while (length(u) > 1 && u[[1]] == u[[2]]) {
    k <- k - 1
    S <- order(dis)[seq(1, k)]
    u <- sort(table(y[S]), TRUE)
  }
  names(u)[[1]]
}

# knn.1 for each row of z.
knn <- function(x, y, z, k) {
  n <- dim(z)[1]
  w <- array(NA, n)
  for (i in seq(1, n)) {
    w[i] <- knn.1(x, y, z = z[i, ], k = k)
  }
  w
}

# The mean squared error of least squares over k contiguous folds. k must divide n.
cv.linear <- function(X, y, k) {
  n <- length(y)
  m <- n / k
  S <- 0
  for (j in seq(1, k)) {
    test <- seq((j - 1) * m + 1, j * m)
    beta <- solve(t(X[-test, ]) %*% X[-test, ]) %*% t(X[-test, ]) %*% y[-test]
    e <- y[test] - X[test, ] %*% beta
    S <- S + drop(crossprod(e))
  }
  S / n
}

# The same error from one fit, through the hat matrix H.
cv.fast <- function(X, y, k) {
  n <- length(y)
  m <- n / k
  H <- X %*% solve(t(X) %*% X) %*% t(X)
  I <- diag(nrow = n)
  e <- (I - H) %*% y
  I <- diag(nrow = m)
  S <- 0
  for (j in seq(1, k)) {
    test <- seq((j - 1) * m + 1, j * m)
    S <- S + norm(solve(I - H[test, test]) %*% e[test], type = "2")^2
  }
  S / n
}

# The statistic f on df, with its bias and standard error over r resamples of the rows.
bt <- function(df, f, r) {
  m <- nrow(df)
  org <- f(df, seq(1, m))
  u <- array(NA_real_, r)
  for (j in seq(1, r)) {
    index <- sample(seq(1, m), size = m, replace = TRUE)
    u[j] <- f(df, index)
  }
  list(original = org, bias = mean(u) - org, stderr = sd(u))
}

# The chapter's statistic of two returns. It is not ISLR's minimum-variance weight.
func.1 <- function(data, index) {
  X <- data[["X"]][index]
  Y <- data[["Y"]][index]
  (var(Y) - var(X)) / (var(X) + var(Y) - 2 * cov(X, Y))
}

# Coefficient j of a regression on the rows in index. As published, j is not an argument.
func.2 <- function(data, index) {
  coef(lm(V1 ~ V3 + V4, data, subset = index))[j]
}

j <- 1
