example <- function() {
  years <- split(ISLR::Smarket, ifelse(ISLR::Smarket$Year < 2005, "train", "test"))
  lags <- c("Lag1", "Lag2")
  set.seed(1)
  values <- list()
  for (k in c(1, 3)) {
    predicted <- class::knn(years$train[lags], years$test[lags], years$train$Direction, k)
    labels <- paste0("k = ", k, ": ", c("predicted by true", "days right"))
    truth <- years$test$Direction
    values[labels] <- list(table(predicted, truth), sum(predicted == truth))
  }
  values
}

if (sys.nframe() == 0) values <- example()
