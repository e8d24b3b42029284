bs <- splines::bs

# A family is its name, and perhaps its link. `options` are code.
glm.of <- function(data, formula, family, options = list()) {
  family <- do.call(family[1], as.list(family[-1]))
  do.call("glm", c(list(as.formula(formula), family, data = quote(data)), lapply(options, str2lang)))
}

cv.glm.as.published <- function(data, formula, family, cost, K, options = list()) {
  boot::cv.glm(data, glm.of(data, formula, family, options), cost, K)[c("delta", "K")]
}

# cv.glm itself, except that where an empty fold gives NaN, or fails in a spline, the other folds
# are used.
cv.glm.skipping <- function(data, formula, family, cost, K, options = list()) {
  start <- .Random.seed
  n <- nrow(data)
  counts <- round(n / seq_len(n %/% 2))
  failed <- list(delta = NA, K = counts[which.min(abs(counts - K))])
  result <- tryCatch(cv.glm.as.published(data, formula, family, cost, K, options), error = function(e) failed)
  if (!anyNA(result$delta)) return(result)
  assign(".Random.seed", start, globalenv())
  whole <- glm.of(data, formula, family, options)
  fold <- sample(rep(seq_len(result$K), ceiling(n / result$K)), n)
  costs <- sapply(unique(fold), function(j) {
    fit <- glm.of(data[fold != j, ], formula, family, options)
    cost.on <- function(rows) cost(whole$y[rows], predict(fit, data[rows, ], type = "response"))
    mean(fold == j) * c(cost.on(fold == j), cost.on(TRUE))
  })
  if (anyNA(costs)) stop("A fold has no prediction.")
  adjustment <- cost(whole$y, fitted(whole)) - sum(costs[2, ])
  list(delta = sum(costs[1, ]) + c(0, adjustment), K = result$K)
}

cv.glm.of.lm <- function(data, formula, family, cost, K) {
  fit <- do.call("lm", list(as.formula(formula), data = quote(data)))
  boot::cv.glm(data, fit, cost, K)[c("delta", "K")]
}

# Which of NA and NaN an empty fold gives depends on the processor.
cv.glm.with.nan <- function(...) {
  result <- cv.glm.as.published(...)
  result$delta[is.na(result$delta)] <- NaN
  result
}
