# Writes the bundled data sets beside this script: python3 run.py Rscript data/export.R

# The shortest of two forms that reads back as the same double.
exact <- function(x) {
  short <- sprintf("%.15g", x)
  ifelse(as.numeric(short) == x, short, sprintf("%.17g", x))
}

sets <- list(
  iris = datasets::iris,
  USArrests = cbind(State = rownames(datasets::USArrests), datasets::USArrests),
  Portfolio = ISLR::Portfolio,
  Auto = ISLR::Auto,
  Smarket = ISLR::Smarket
)

script <- sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))
folder <- c(commandArgs(trailingOnly = TRUE), dirname(script))[1]
# These levels are in an order of their own, and some have no row.
writeLines(levels(sets$Auto$name), file.path(folder, "Auto-names.txt"))
for (name in names(sets)) {
  frame <- sets[[name]]
  doubles <- vapply(frame, is.double, NA)
  frame[doubles] <- lapply(frame[doubles], exact)
  write.csv(frame, file.path(folder, paste0(name, ".csv")), row.names = FALSE, quote = FALSE)
}
