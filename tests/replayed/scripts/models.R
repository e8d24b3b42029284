plots <- read.csv("plots.csv")
fit <- lm(crop ~ rain, plots)
summary(fit)
t.test(plots$crop[plots$soil == "clay"], plots$crop[plots$soil == "sand"])
