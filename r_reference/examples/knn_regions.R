source("article_data.R")

example <- function() {
  ks <- c(1, 3, 5)
  setNames(lapply(ks, article.grid, df = article.data()), paste0("k = ", ks, ": grid"))
}

if (sys.nframe() == 0) values <- example()
