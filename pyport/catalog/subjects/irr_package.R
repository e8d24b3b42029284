# irr orders all ratings as text. Where that is the wrong order for weights, it gets their ranks.
kappa2.in.order <- function(ratings, weight = "unweighted", sort.levels = FALSE) {
  raters <- as.data.frame(ratings)
  has.order <- is.numeric(raters[[1]]) || (is.factor(raters[[1]]) && !sort.levels)
  if (has.order && !identical(weight, "unweighted")) {
    scale <- sort(unique(c(raters[[1]], raters[[2]])))
    ratings <- sapply(raters, match, scale)
  }
  irr::kappa2(ratings, weight, sort.levels)
}
