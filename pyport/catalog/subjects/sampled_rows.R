# dplyr takes columns as bare names, and Python as text.
with.column.names <- function(f) function(data, ..., groups = NULL) {
  options <- list(...)
  is.weight <- startsWith(names(options), "weight")
  options[is.weight] <- lapply(options[is.weight], as.name)
  if (!is.null(groups)) data <- dplyr::group_by(data, dplyr::pick(dplyr::all_of(groups)))
  drawn <- as.data.frame(do.call(f, c(list(data), options)))
  # Row labels may repeat in pandas, where dplyr has to make new ones.
  if (anyDuplicated(drawn$row)) rownames(drawn) <- NULL
  drawn
}

both.sides <- function(f) function(...) {
  split <- do.call(f, list(...))
  list(rsample::training(split), rsample::testing(split))
}

rows.of <- function(f) function(...) {
  resamples <- do.call(f, list(...))
  splits <- lapply(resamples$splits, function(x) list(x$in_id - 1L, rsample::complement(x) - 1L))
  list(id = resamples[["id"]], id2 = resamples[["id2"]], splits = splits)
}
