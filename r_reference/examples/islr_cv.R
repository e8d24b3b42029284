example <- function(auto = ISLR::Auto) {
  fit <- function(degree, data = auto) {
    do.call(glm, list(bquote(mpg ~ poly(horsepower, .(degree))), data = quote(data)))
  }
  values <- list()
  for (seed in 1:2) {
    set.seed(seed)
    train <- sample(392, 196)
    values[[paste("validation set, seed", seed)]] <- sapply(1:3, function(degree) {
      mean((auto$mpg[-train] - predict(fit(degree, auto[train, ]), auto[-train, ]))^2)
    })
  }
  line <- glm(mpg ~ horsepower, data = auto)
  values$coefficients <- unname(coef(line))
  values$`leave-one-out delta` <- boot::cv.glm(auto, line)$delta
  values$`leave-one-out` <- sapply(1:5, function(d) boot::cv.glm(auto, fit(d))$delta[1])
  set.seed(17)
  values$`10-fold` <- sapply(1:10, function(d) boot::cv.glm(auto, fit(d), K = 10)$delta[1])
  values
}

if (sys.nframe() == 0) values <- example()
