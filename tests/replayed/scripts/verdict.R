p <- 2 * pnorm(-1.3)
if (p < 0.05) cat("significant\n") else cat("not significant\n")
