# Orange juice against ascorbic acid, for the growth of teeth.
teeth <- read.csv("teeth.csv")
juice <- teeth$len[teeth$supp == "OJ"]
acid <- teeth$len[teeth$supp == "VC"]

welch <- t.test(juice, acid)
print(welch)

if (welch$p.value < 0.05) {
  cat("The supplements differ, p =", round(welch$p.value, 4), "\n")
} else {
  cat("No clear difference, p =", round(welch$p.value, 4), "\n")
}

pooled <- sqrt((var(juice) + var(acid)) / 2)
effect <- (mean(juice) - mean(acid)) / pooled
cat(sprintf("Effect size: %.3f\n", effect))

shapiro.test(acid)

trend <- cor.test(teeth$dose, teeth$len)
cat("Correlation with dose:", round(trend$estimate, 3), "\n")

counts <- table(teeth$supp, teeth$len > 20)
chi <- chisq.test(counts, correct = FALSE)
cat(sprintf("Chi-squared %.3f, p %.4f\n", chi$statistic, chi$p.value))
