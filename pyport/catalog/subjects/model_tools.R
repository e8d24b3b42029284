# The data stands in the call itself, so that update() and step() find it from any frame.
tool.fit <- function(formula, family, data, weights) {
  arguments <- list(as.formula(formula), data = data, weights = weights)
  if (family %in% c("lm", "aov")) do.call(family, arguments) else do.call("glm", c(arguments, family = family))
}

tool.table <- function(table) list(rows = as.list(trimws(rownames(table))), cells = lapply(table, as.numeric))

anova.report <- function(formula, family, data, weights, change, test) {
  fit <- tool.fit(formula, family, data, weights)
  other <- update(fit, change)
  list(
    terms = tool.table(anova(fit, test = test)),
    models = tool.table(anova(fit, other, test = test)),
    dropped = tool.table(drop1(fit, test = if (test == "Cp") "none" else test)),
    updated = coef(other)
  )
}

influence.report <- function(...) {
  fit <- tool.fit(...)
  list(hat = hatvalues(fit), standard = rstandard(fit), student = rstudent(fit), cook = cooks.distance(fit))
}

confint.report <- function(formula, family, data, weights, level) {
  suppressMessages(confint(tool.fit(formula, family, data, weights), c(2, 1), level))
}

step.report <- function(formula, family, data, weights, upper, direction, k) {
  fit <- step(tool.fit(formula, family, data, weights), as.formula(upper), direction = direction, trace = 0, k = k)
  list(coefficients = coef(fit), steps = as.list(unclass(fit$anova$Step)), path = as.list(fit$anova[-1]))
}

aov.report <- function(formula, data, weights, level) {
  fit <- tool.fit(formula, "aov", data, weights)
  list(summary = tool.table(summary(fit)[[1]]), tukey = c(unclass(TukeyHSD(fit, conf.level = level))))
}
