# Runs the examples of the `statistical` functions' own help pages, with their slow parts, and
# before them every other page of base and stats that names one of the `everyday` functions.
run_help_pages <- function(packages, statistical, everyday) {
  # The page of anova has no examples.
  topics <- c(statistical, "anova.lm", "anova.glm")
  is_own <- function(page) any(unlist(page[vapply(page, attr, "", "Rd_tag") == "\\alias"]) %in% topics)
  pages <- sapply(packages, tools::Rd_db, simplify = FALSE)

  attach(sapply(Filter(exists, statistical), unseen), name = "unseen", warn.conflicts = FALSE)
  for (page in Filter(Negate(is_own), c(pages$base, pages$stats))) run_page(page, everyday, FALSE)
  detach("unseen")

  for (package in packages) {
    library(package, character.only = TRUE)
    for (page in Filter(is_own, pages[[package]])) run_page(page, c(statistical, everyday), TRUE)
  }
}

# The same function, called as if from a package, which a direct capture passes over.
unseen <- function(name) {
  package <- list2env(list(.packageName = "unseen", f = match.fun(name)), parent = globalenv())
  evalq(function(...) f(...), package)
}

run_page <- function(page, functions, with_slow_parts) {
  file <- tempfile(fileext = ".R")
  tools::Rd2ex(page, file, commentDonttest = !with_slow_parts)
  if (!file.exists(file) || !any(all.names(parse(file)) %in% functions)) return()
  set.seed(1, "default", "default", "default")
  settings <- options()
  try(source(file, print.eval = TRUE))
  options(settings)
  grDevices::graphics.off()
  rm(list = ls(globalenv()), envir = globalenv())
}
