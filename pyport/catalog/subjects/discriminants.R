# A fit's parts, and its predictions. Labels are left to the tests of `compare`.
discriminated <- function(f) function(x, grouping, newdata, cv = FALSE, ...) {
  if (is.character(x)) x <- as.formula(x)
  fit <- f(x, grouping, CV = cv, ...)
  found <- if (cv) fit else predict(fit, newdata)
  parts <- list(class = found$class, posterior = unname(found$posterior))
  if (cv) return(parts)
  own <- c(fit[intersect(c("prior", "counts", "means", "scaling", "svd", "ldet"), names(fit))], x = list(found$x))
  c(parts, lapply(Filter(Negate(is.null), own), unname))
}
