# Tell the gearbox from the weight.
cars <- read.csv("cars.csv")
fit <- glm(am ~ wt, family = binomial, data = cars)
print(coef(fit))
cat("Deviance:", round(deviance(fit), 3), "\n")

odds_ratio <- exp(coef(fit)[["wt"]] / 10)
cat(sprintf("Odds ratio for a tenth more weight: %.3f\n", odds_ratio))

prob <- predict(fit, type = "response")
called <- as.integer(prob > 0.4)
actual <- cars$am

hits <- sum(called == 1 & actual == 1)
misses <- sum(called == 0 & actual == 1)
alarms <- sum(called == 1 & actual == 0)

recall <- hits / (hits + misses)
precision <- hits / (hits + alarms)
cat(sprintf("Recall: %.3f\n", recall))
cat(sprintf("Precision: %.3f\n", precision))
cat(sprintf("Accuracy: %.1f%%\n", 100 * mean(called == actual)))

scores <- data.frame(model = cars$model, prob = round(prob, 4), called = called)
write.csv(scores, "scores.csv", row.names = FALSE)
