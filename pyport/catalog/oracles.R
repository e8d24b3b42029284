# The right answers, in R, where the published R has a fault or no counterpart. They use the
# published functions and R's own lm, so they share no algorithm with the Python.

# kFold itself, with the bound of its loop put right.
kFold.over.index <- kFold
environment(kFold.over.index) <- list2env(list(nrow = function(df) length(parent.frame()$index)))

func.2.for <- function(data, index, j) {
  environment(func.2) <- list2env(list(j = j), parent = environment(func.2))
  func.2(data, index)
}

contiguous.folds <- function(n, k) sort(rep_len(seq_len(k), n))

cv.by.lm <- function(X, y, k) {
  fold <- contiguous.folds(length(y), k)
  errors <- lapply(seq_len(k), function(j) {
    fit <- lm.fit(X[fold != j, , drop = FALSE], y[fold != j], tol = 1e-12)
    y[fold == j] - X[fold == j, , drop = FALSE] %*% fit$coefficients
  })
  mean(unlist(errors)^2)
}

cohen.kappa <- function(tab) {
  if (is.data.frame(tab)) {
    classes <- union(rownames(tab), colnames(tab))
    aligned <- matrix(0, length(classes), length(classes), dimnames = list(classes, classes))
    aligned[rownames(tab), colnames(tab)] <- as.matrix(tab)
    tab <- aligned
  }
  chance <- Reduce(`+`, rowSums(tab) / sum(tab) * (colSums(tab) / sum(tab)))
  round((sum(diag(tab)) / sum(tab) - chance) / (1 - chance), 3)
}

CountK.grid <- function(df, p, q, k) {
  outer(p, q, Vectorize(function(p, q) CountK(df, p, q, k)$result))
}

cv.knn <- function(x, y, ks, folds) {
  if (length(folds) == 1) folds <- contiguous.folds(nrow(x), folds)
  wrong <- function(k, test) {
    sum(c(knn(x[!test, , drop = FALSE], y[!test], x[test, , drop = FALSE], k)) != y[test])
  }
  sapply(ks, function(k) sum(sapply(unique(folds), function(j) wrong(k, folds == j))) / nrow(x))
}

# bt once for each element of the statistic, each time on the same resamples.
bt.each <- function(df, f, r) {
  start <- .Random.seed
  results <- sapply(seq_along(f(df, seq_len(nrow(df)))), function(j) {
    assign(".Random.seed", start, globalenv())
    unlist(bt(df, function(df, index) unname(f(df, index)[j]), r))
  })
  apply(results, 1, identity, simplify = FALSE)
}

bt.lm <- function(X, y, r) {
  bt.each(X, function(X, index) lm.fit(X[index, , drop = FALSE], y[index])$coefficients, r)
}

with.prob <- function(f) function(...) {
  predicted <- f(...)
  shares <- attr(predicted, "prob")
  if (is.null(shares)) predicted else list(`attr<-`(predicted, "prob", NULL), shares)
}

intervals <- function(ci) {
  lapply(list(norm = ci$normal, basic = ci$basic, perc = ci$percent, bca = ci$bca), function(x) {
    tail(c(x), 2)
  })
}

# BCa's influence values from the resamples that simple = TRUE really drew.
boot.ci.of.drawn <- function(data, statistic, R, ...) {
  n <- nrow(data)
  b <- boot::boot(data, function(d, i) c(statistic(d, i), tabulate(i, n)), R, ...)
  influence <- c(0, coef(lm(b$t[, 1] ~ I(b$t[, -(1:2)] / n)))[-1])
  intervals(boot::boot.ci(b, type = c("norm", "basic", "perc", "bca"), index = 1,
                          L = influence - mean(influence)))
}

glm.of <- function(data, formula, family) {
  do.call(glm, list(as.formula(formula), family = family, data = quote(data)))
}

cv.glm.as.published <- function(data, formula, family, cost, K) {
  boot::cv.glm(data, glm.of(data, formula, family), cost, K)[c("delta", "K")]
}

# cv.glm itself, except that where an empty fold gives NaN the other folds are used.
cv.glm.skipping <- function(data, formula, family, cost, K) {
  start <- .Random.seed
  result <- cv.glm.as.published(data, formula, family, cost, K)
  if (!anyNA(result$delta)) return(result)
  assign(".Random.seed", start, globalenv())
  n <- nrow(data)
  fold <- sample(rep(seq_len(result$K), ceiling(n / result$K)), n)
  costs <- sapply(unique(fold), function(j) {
    fit <- glm.of(data[fold != j, ], formula, family)
    cost.on <- function(rows) cost(rows$y, predict(fit, rows, type = "response"))
    mean(fold == j) * c(cost.on(data[fold == j, ]), cost.on(data))
  })
  whole <- cost(data$y, fitted(glm.of(data, formula, family)))
  list(delta = sum(costs[1, ]) + c(0, whole - sum(costs[2, ])), K = result$K)
}
