auto <- ISLR::Auto
degrees <- 1:4

set.seed(1)
train <- sample(392, 196)
validation <- loocv <- tenfold <- numeric(4)
for (degree in degrees) {
  fit <- lm(mpg ~ poly(horsepower, degree), auto[train, ])
  validation[degree] <- mean((auto$mpg - predict(fit, auto))[-train]^2)
  whole <- glm(mpg ~ poly(horsepower, degree), data = auto)
  loocv[degree] <- boot::cv.glm(auto, whole)$delta[1]
  tenfold[degree] <- boot::cv.glm(auto, whole, K = 10)$delta[1]
}
errors <- data.frame(degree = degrees, validation, loocv, tenfold)
errors
matplot(degrees, errors[-1], type = "b")

coefficients <- function(data, index) coef(lm(mpg ~ horsepower, data[index, ]))
set.seed(1)
resampled <- boot::boot(auto, coefficients, 500)
resampled
boot::boot.ci(resampled, type = c("norm", "perc"), index = 2)
