source("article_data.R")

example <- function() {
  values <- list(data = article.data())
  for (k in c(3, 5)) {
    near <- CountK(values$data, p = -3.5, q = -0.75, k = k)
    labels <- paste0("k = ", k, ": ", c("rows, counted from 1", "distances", "vote"))
    values[labels] <- list(as.integer(rownames(near$df)), near$df$ED, near$result)
  }
  values
}

if (sys.nframe() == 0) values <- example()
