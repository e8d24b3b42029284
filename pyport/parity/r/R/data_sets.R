# Saves a package's data set, for `pyport data`.

save_data_set <- function(arguments) {
  refuse <- function(...) {
    cat(sprintf(...), file = stderr())
    quit("no", 1)
  }
  package <- arguments$package
  name <- arguments$name
  if (!nzchar(system.file(package = package))) refuse("R has no package %s installed.", package)
  # An item such as "state.x77 (state)" is loaded under the name in brackets.
  items <- utils::data(package = package)$results[, "Item"]
  item <- items[sub(" .*", "", items) == name]
  if (!length(item)) {
    refuse("The package %s has no data set %s. Name its package, as in MASS::Boston.", package, name)
  }
  loaded <- new.env(parent = globalenv())
  utils::data(list = gsub(".*\\(|\\)", "", item[1]), package = package, envir = loaded)
  saveRDS(loaded[[name]], file.path(arguments$scratch, "data.rds"))
}
