auto <- ISLR::Auto

line <- lm(mpg ~ horsepower, auto)
summary(line)
confint(line)
predict(line, data.frame(horsepower = c(70, 98, 150)), interval = "prediction")

leverage <- hatvalues(line)
studentized <- rstudent(line)
cat("Largest leverage:", max(leverage), "\n")
cat("Studentized residuals beyond 3:", sum(abs(studentized) > 3), "\n")
cat("Largest Cook's distance:", max(cooks.distance(line)), "\n")
plot(fitted(line), studentized)

curve <- update(line, . ~ . + I(horsepower^2))
anova(line, curve)

full <- lm(mpg ~ cylinders + displacement + horsepower + weight + acceleration + year, auto)
summary(full)
car::vif(full)
drop1(full, test = "F")

by.origin <- lm(mpg ~ weight * factor(origin) + year, auto)
anova(by.origin)
