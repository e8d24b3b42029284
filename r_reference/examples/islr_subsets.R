auto <- subset(ISLR::Auto, select = -name)

best <- leaps::regsubsets(mpg ~ ., auto, nvmax = 7)
scores <- summary(best)
scores$which
criteria <- data.frame(adjr2 = scores$adjr2, cp = scores$cp, bic = scores$bic)
criteria
size <- which.min(scores$bic)
cat("BIC chooses", size, "predictors\n")
coef(best, size)
plot(scores$bic, type = "b")

forward <- leaps::regsubsets(mpg ~ ., auto, nvmax = 7, method = "forward")
coef(forward, 4)
backward <- leaps::regsubsets(mpg ~ ., auto, nvmax = 7, method = "backward")
coef(backward, 4)

chosen <- step(lm(mpg ~ ., auto), trace = 0)
coef(chosen)
