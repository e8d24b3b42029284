source("../resampling.R")

example <- function(df = with(USArrests, data.frame(V1 = Murder, V3 = UrbanPop, V4 = Rape))) {
  set.seed(1)
  values <- list()
  environment(func.2) <- environment()
  for (j in 1:3) {
    label <- paste0(c("Intercept", "V3", "V4")[j], ": original, bias, stderr")
    values[[label]] <- unlist(bt(df, func.2, 1000), use.names = FALSE)
  }
  fit <- summary(lm(V1 ~ V3 + V4, df))
  table <- unname(coef(fit))
  c(values, list("lm: standard errors" = table[, 2], "lm: t" = table[, 3], "lm: p" = table[, 4],
                 "lm: R squared, F" = c(fit$r.squared, fit$fstatistic[[1]])))
}

# The script's argument, if it has one, is the book's crime.txt.
if (sys.nframe() == 0) values <- do.call(example, lapply(commandArgs(TRUE), read.table))
