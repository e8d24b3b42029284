# FNN leaves a row out by dropping the first of its k + 1 neighbours, which may be a duplicate.
knn.reg.without.self <- function(train, test, y, k, algorithm = "kd_tree") {
  fit <- FNN::knn.reg(train, test, y, k, algorithm)
  if (!is.null(test) || !anyDuplicated(train)) return(fit)
  listed <- FNN::get.knnx(train, train, k + 1, algorithm)$nn.index
  others <- lapply(seq_along(y), function(i) setdiff(listed[i, ], i)[1:k])
  fit$pred <- rowMeans(matrix(y[unlist(others)], ncol = k, byrow = TRUE))
  fit$residuals <- y - fit$pred
  fit$PRESS <- sum(fit$residuals^2)
  fit$R2Pred <- 1 - fit$PRESS / sum((y - mean(y))^2)
  fit
}
