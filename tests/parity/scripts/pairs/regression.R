# Does power explain mileage once weight is known?
cars <- read.csv("cars.csv")
cars$log_hp <- log(cars$hp)

small <- lm(mpg ~ wt, cars)
full <- lm(mpg ~ wt + log_hp, cars)
summary(full)
confint(full, level = 0.9)

gain <- summary(full)$r.squared - summary(small)$r.squared
cat(sprintf("Gain in R-squared: %.4f\n", gain))

rmse <- sqrt(mean(resid(full)^2))
cat("RMSE:", round(rmse, 3), "\n")

planned <- data.frame(wt = c(2.2, 3.4), log_hp = log(c(95, 180)))
planned$mpg <- predict(full, planned)
print(planned)

if (AIC(full) < AIC(small) - 2) {
  cat("Keep power in the model\n")
} else {
  cat("Weight is enough\n")
}
write.csv(planned, "planned.csv", row.names = FALSE)
