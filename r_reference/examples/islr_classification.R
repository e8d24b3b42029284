smarket <- ISLR::Smarket
past <- smarket[smarket$Year < 2005, ]
future <- smarket[smarket$Year == 2005, ]

logistic <- glm(Direction ~ Lag1 + Lag2, binomial, past)
summary(logistic)
confint(logistic)
rises <- predict(logistic, future, type = "response") > 0.5
cat("Logistic regression:", mean(rises == (future$Direction == "Up")), "\n")

linear <- MASS::lda(Direction ~ Lag1 + Lag2, past)
linear
by.lda <- predict(linear, future)
table(by.lda$class, future$Direction)
cat("Linear discriminant:", mean(by.lda$class == future$Direction), "\n")
hist(by.lda$posterior[, "Up"])

quadratic <- MASS::qda(Direction ~ Lag1 + Lag2, past)
quadratic
by.qda <- predict(quadratic, future)
cat("Quadratic discriminant:", mean(by.qda$class == future$Direction), "\n")

lags <- c("Lag1", "Lag2")
set.seed(1)
for (k in c(1, 3)) {
  by.knn <- class::knn(past[lags], future[lags], past$Direction, k)
  cat("kNN with k =", k, "neighbours:", mean(by.knn == future$Direction), "\n")
}
