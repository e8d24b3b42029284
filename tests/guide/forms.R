# Each test has a fork of this R, and would otherwise load these anew.
slow_to_load <- c(
  "broom", "caret", "data.table", "dplyr", "e1071", "forcats", "glmnet", "lubridate", "purrr", "readr", "stringr",
  "survival", "tidyr"
)
for (package in slow_to_load) suppressMessages(loadNamespace(package))

scope_of <- function(package) {
  new.env(parent = if (nzchar(package)) asNamespace(package) else globalenv())
}

evaluate <- function(code, values, package = "") {
  suppressMessages(suppressWarnings(eval(str2expression(code), list2env(values, scope_of(package)))))
}

reseed <- function(seed) set.seed(seed, "Mersenne-Twister", "Inversion", "Rejection")

# For each size, the data behind each argument and the value of the code.
run_form <- function(code, package, kinds, sizes, first_seed) {
  on.exit(reseed(1))
  lapply(seq_along(sizes), function(case) {
    reseed(first_seed + case)
    data <- lapply(kinds, function(kind) {
      drawn <- evaluate(kind$draw, list(n = sizes[case]))
      if (kind$is_integer[case]) as.integer(ceiling(drawn)) else drawn
    })
    arguments <- Map(function(kind, data) evaluate(kind$r, list(data = data)), kinds, data)
    reseed(1)
    list(data = unname(data), value = evaluate(code, arguments, package))
  })
}

draws_na <- function(draw, sizes) {
  reseed(1)
  anyNA(lapply(sizes, function(n) evaluate(draw, list(n = n))), recursive = TRUE)
}

# `names(x) <- y` calls `names<-`.
called_in <- function(code) {
  if (!is.call(code) && !is.expression(code)) {
    return(character())
  }
  inner <- unlist(lapply(Filter(is.call, as.list(code)), called_in))
  if (is.expression(code)) {
    return(inner)
  }
  head <- tail(all.names(code[[1]]), 1)
  target <- if (identical(head, "<-")) code[[2]]
  while (is.call(target)) {
    head <- c(head, paste0(tail(all.names(target[[1]]), 1), "<-"))
    target <- target[[2]]
  }
  c(head, inner)
}

calls <- function(code, name) {
  # The parser rewrites the pipe.
  if (name == "|>") grepl(name, code, fixed = TRUE) else name %in% called_in(str2expression(code))
}

is_exported <- function(package, name) {
  at_start <- c("base", "stats", "utils", "methods", "graphics", "grDevices")
  name %in% c("|>", unlist(lapply(if (nzchar(package)) package else at_start, getNamespaceExports)))
}
