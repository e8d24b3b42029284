# Loading caret takes seconds. Done here, it is done once for all the ports.
loadNamespace("caret")

# pyport takes any vectors, where caret wants factors and the positive class as text.
caret.confusion <- function(data, reference = NULL, positive = NULL, ...) {
  if (!is.null(positive)) positive <- as.character(positive)
  if (is.data.frame(data)) data <- `rownames<-`(as.matrix(data), names(data))
  if (is.null(reference)) return(caret::confusionMatrix(data, positive, ...))
  if (!is.factor(reference)) reference <- factor(reference)
  caret::confusionMatrix(as.factor(data), reference, positive, ...)
}

# pyport gives a single resample as a vector, and several as a matrix without names.
caret.unlabelled <- function(f) function(...) {
  drawn <- f(...)
  if (is.matrix(drawn)) unname(drop(drawn)) else drawn
}

# Equal numbers have one quantile, which `cut` takes for a count of intervals and refuses below 2.
# pyport makes one group of them, as caret does of equal numbers from 2 up.
caret.one.group <- function(f) function(y, ...) {
  if (is.numeric(y) && all(y == y[1]) && y[1] < 2) y <- factor(y)
  f(y, ...)
}

# A fold's number is no position, so it is raised by the 1 that the comparison takes off positions.
caret.folds <- function(y, k, list, return_train) {
  dealt <- caret::createFolds(y, k, list, return_train)
  if (list) dealt else dealt + 1L
}

# Looking a method up by its name loads every method, which takes longer than a small case.
caret.methods <- caret::getModelInfo("^(knn|lm|glm|lda|qda)$")

caret.fit <- function(x, y, method, pre_process = NULL, control = list(), tune_grid = NULL,
                      tune_length = NULL, na_action = NULL, ...) {
  if (is.character(x)) x <- as.formula(x)
  if (!is.null(control$index)) control$index <- lapply(control$index, function(rows) rows + 1L)
  given <- list(
    preProcess = pre_process, trControl = do.call(caret::trainControl, control),
    tuneGrid = tune_grid, tuneLength = tune_length, na.action = na_action, ...
  )
  given <- Filter(Negate(is.null), given)
  do.call(caret::train, c(list(x, y, method = caret.methods[[method]]), given))
}

caret.train <- function(x, y, newdata, ...) {
  fit <- caret.fit(x, y, ...)
  list(
    results = fit$results,
    best_tune = fit$bestTune,
    resample = fit$resample,
    coefficients = fit$finalModel$coefficients,
    raw = unname(predict(fit, newdata)),
    prob = if (fit$modelType == "Classification") unname(as.matrix(predict(fit, newdata, "prob")))
  )
}
