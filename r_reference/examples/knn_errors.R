source("article_data.R")

example <- function() {
  df <- article.data()
  ks <- c(1, 3, 5, 7, 9)
  tables <- lapply(ks, function(k) {
    table(df$y, mapply(function(p, q) CountK(df, p, q, k)$result, df$x1, df$x2))
  })
  c(setNames(tables, paste0("k = ", ks, ": true by predicted")),
    list("error rates" = sapply(tables, function(counts) 1 - sum(diag(counts)) / sum(counts)),
         kappas = sapply(tables, Calc_Kappa)))
}

if (sys.nframe() == 0) values <- example()
