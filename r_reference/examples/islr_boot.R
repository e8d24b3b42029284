alpha <- function(data, index) {
  with(data[index, ], (var(Y) - cov(X, Y)) / (var(X) + var(Y) - 2 * cov(X, Y)))
}

fit <- function(data, degree) lm(mpg ~ poly(horsepower, degree, raw = TRUE), data)
estimates <- function(data, index, degree) unname(coef(fit(data[index, ], degree)))

example <- function(portfolio = ISLR::Portfolio, auto = ISLR::Auto) {
  set.seed(1)
  values <- list("weight on one resample" = alpha(portfolio, sample(100, replace = TRUE)))
  set.seed(1)
  b <- boot::boot(portfolio, alpha, 1000)
  values$`weight: original, bias, std. error` <- c(b$t0, mean(b$t) - b$t0, sd(b$t))
  values$`weight: 95% BCa interval` <- boot::boot.ci(b, type = "bca")$bca[4:5]
  set.seed(1)
  values$`line on two resamples` <- t(replicate(2, estimates(auto, sample(392, replace = TRUE), 1)))
  for (degree in 1:2) {
    set.seed(1)
    b <- boot::boot(auto, estimates, 1000, degree = degree)
    labels <- paste0("degree ", degree, ": ", c("coefficients", "bootstrap errors", "formula errors"))
    values[labels] <- list(b$t0, apply(b$t, 2, sd), unname(coef(summary(fit(auto, degree)))[, 2]))
  }
  values
}

if (sys.nframe() == 0) values <- example()
