# kFold itself, with the bound of its loop put right.
kFold.over.index <- kFold
environment(kFold.over.index) <- list2env(list(nrow = function(df) length(parent.frame()$index)))

CountK.grid <- function(df, p, q, k) {
  outer(p, q, Vectorize(function(p, q) CountK(df, p, q, k)$result))
}
