# The error rate of the book's knn for each of ks, one fold at a time.
cv.knn <- function(x, y, ks, folds) {
  if (length(folds) == 1) folds <- sort(rep_len(seq_len(folds), nrow(x)))
  wrong <- function(k, test) {
    sum(c(knn(x[!test, , drop = FALSE], y[!test], x[test, , drop = FALSE], k)) != y[test])
  }
  sapply(ks, function(k) sum(sapply(unique(folds), function(j) wrong(k, folds == j))) / nrow(x))
}
