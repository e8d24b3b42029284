bs <- splines::bs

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
  whole <- glm.of(data, formula, family)
  fold <- sample(rep(seq_len(result$K), ceiling(n / result$K)), n)
  costs <- sapply(unique(fold), function(j) {
    fit <- glm.of(data[fold != j, ], formula, family)
    cost.on <- function(rows) cost(whole$y[rows], predict(fit, data[rows, ], type = "response"))
    mean(fold == j) * c(cost.on(fold == j), cost.on(TRUE))
  })
  adjustment <- cost(whole$y, fitted(whole)) - sum(costs[2, ])
  list(delta = sum(costs[1, ]) + c(0, adjustment), K = result$K)
}

# Which of NA and NaN an empty fold gives depends on the processor.
cv.glm.with.nan <- function(...) {
  result <- cv.glm.as.published(...)
  result$delta[is.na(result$delta)] <- NaN
  result
}
