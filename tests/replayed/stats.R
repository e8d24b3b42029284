source("helper.R")
spread <- function(x, na.rm = FALSE) diff(range(x, na.rm = na.rm))
counts <- function(d) table(d$g, d$flag)
