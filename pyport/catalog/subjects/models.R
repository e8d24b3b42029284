# Code stands in the call as code, and positions count from 0.
fitted.by <- function(fitter, formula, data, options, ...) {
  if (is.numeric(options$subset)) options$subset <- options$subset + 1
  options <- lapply(options, function(x) if (is.character(x)) str2lang(x) else x)
  do.call(fitter, c(list(as.formula(formula), data = quote(data), ...), options))
}

family.of <- function(family) get(family[1])(link = family[2])

shared.report <- function(fit, parts) {
  c(
    fit[c("coefficients", "fitted.values", "residuals", "rank", "df.residual")],
    list(vcov = vcov(fit), deviance = deviance(fit), aic = AIC(fit), bic = BIC(fit), nobs = nobs(fit)),
    list(summary = unclass(summary(fit))[parts])
  )
}

lm.report <- function(formula, data, options, newdata = data) {
  fit <- fitted.by("lm", formula, data, options)
  parts <- c("coefficients", "residuals", "sigma", "df", "r.squared", "adj.r.squared", "fstatistic")
  report <- shared.report(fit, parts)
  names(report$summary) <- parts
  c(report, list(
    confint = confint(fit, level = 0.9),
    confidence = predict(fit, newdata, se.fit = TRUE, interval = "confidence", rankdeficient = "simple"),
    prediction = predict(fit, newdata, interval = "prediction", level = 0.8, rankdeficient = "simple")
  ))
}

glm.report <- function(formula, family, data, options, newdata = data) {
  fit <- fitted.by("glm", formula, data, options, family = family.of(family))
  parts <- c("coefficients", "dispersion", "null.deviance", "df.null", "iter")
  c(shared.report(fit, parts), fit[c("y", "weights", "prior.weights", "converged")], list(
    shares = residuals(fit) * abs(residuals(fit)),
    pearson = residuals(fit, "pearson"),
    link = predict(fit, newdata),
    response = predict(fit, newdata, "response", se.fit = TRUE)[c("fit", "se.fit")]
  ))
}

glm.of.factor <- function(formula, family, data, options) {
  glm.report(formula, family, transform(data, y = factor(y)), options)
}

lm.of.x <- function(formula, ...) lm.report("log(x) ~ x", ...)
