best.subsets <- function(x, y, force_in = NULL, ...) {
  if (is.numeric(force_in)) force_in <- force_in + 1
  if (is.character(x)) x <- as.formula(x)
  fit <- do.call(leaps::regsubsets, list(x, y, force.in = force_in, ...))
  parts <- summary(fit)
  last <- length(parts$rss)
  c(
    list(which = unname(parts$which), names = colnames(parts$which), coef = coef(fit, last)),
    parts[c("rsq", "rss", "adjr2", "cp", "bic")]
  )
}

inflation <- function(formula, data, family) {
  formula <- as.formula(formula)
  suppressMessages(car::vif(if (is.null(family)) lm(formula, data) else glm(formula, family, data)))
}
