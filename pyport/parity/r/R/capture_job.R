# Runs a script, or a package's examples and tests, while functions are watched. r_side.py reads
# what it writes.

# The functions that have been found, with the package of each or "".
homes <- character()
# The lines of the script's statements that define functions or load code.
definitions <- integer()

unwatched <- function(work) {
  is_capturing <<- TRUE
  on.exit(is_capturing <<- FALSE)
  work
}

watch_in_package <- function(package, name, label) {
  f <- get0(name, asNamespace(package), "function")
  if (is.null(f)) stop(sprintf("The package %s has no function %s.", package, name))
  homes[label] <<- package
  watch_function(f, name, label)
}

# A script may define a function, or load its package, at any point.
watch_what_has_appeared <- function() unwatched({
  for (name in grep("::", job$functions, fixed = TRUE, value = TRUE, invert = TRUE)) {
    f <- get0(name, globalenv(), "function")
    if (is.null(f) || is_watched(f)) next
    homes[name] <<- if (is.primitive(f)) "base" else sub("R_GlobalEnv", "", environmentName(topenv(environment(f))))
    watch_function(f, name, name)
  }
})

# A file that is sourced may define a function and call it.
watch_within_source <- function() {
  between <- function(x) {
    result <- withVisible(x)
    watch_what_has_appeared()
    result
  }
  f <- source
  body(f) <- do.call(substitute, list(body(f), list(withVisible = between)))
  replace_in_base("source", f)
}

exported_functions <- function(package) {
  is_plain <- function(name) {
    f <- get0(name, asNamespace(package))
    is.function(f) && !isS4(f)
  }
  Filter(is_plain, sort(getNamespaceExports(package)))
}

watch_chosen <- function() unwatched({
  for (package in job$packages) {
    own <- exported_functions(package)
    if (length(job$functions)) own <- intersect(job$functions, ls(asNamespace(package)))
    for (name in setdiff(own, names(homes))) watch_in_package(package, name, name)
  }
  for (label in grep("::", job$functions, fixed = TRUE, value = TRUE)) {
    parts <- strsplit(label, ":::?")[[1]]
    watch_in_package(parts[1], parts[2], label)
  }
})

run_captured <- function(code, srcref, may_fail) {
  writeLines(as.character(srcref[[1]]), in_scratch("progress"))
  is_definition <- is_assignment(code) && head_of(code[[3]]) == "function"
  if (is_definition || head_of(code) %in% c("library", "require", "source")) {
    definitions <<- c(definitions, srcref[[1]]:srcref[[3]])
  }
  tryCatch(
    {
      result <- withVisible(as_users_code(eval(as_main(code), globalenv())))
      replace_in_base(".Last.value", result$value)
      if (result$visible) show_value(result$value)
    },
    error = function(error) if (!may_fail) fail_at(srcref[[1]], error)
  )
  watch_what_has_appeared()
}

# Runs one help page or one package's tests. If that stops, the others still run.
run_part <- function(label, work) {
  writeLines(label, in_scratch("progress"))
  set.seed(1, "default", "default", "default")
  settings <- options()
  folder <- getwd()
  tryCatch(as_users_code(work), error = function(error) {
    unwatched(append_to("stopped", c(label, enc2utf8(conditionMessage(error)[1]))))
  })
  options(settings)
  setwd(folder)
  grDevices::graphics.off()
  rm(list = ls(globalenv()), envir = globalenv())
}

run_package <- function(package) {
  library(package, character.only = TRUE)
  watch_what_has_appeared()
  pages <- unwatched(tools::Rd_db(package))
  for (page in names(pages)) {
    file <- tempfile(fileext = ".R")
    unwatched(tools::Rd2ex(pages[[page]], file, commentDonttest = TRUE))
    if (file.exists(file)) run_part(sprintf("%s's %s", package, basename(page)), source(file, print.eval = TRUE))
  }
  tests <- system.file("tests", "testthat", package = package)
  if (!nzchar(tests)) return()
  # Tests write files beside themselves.
  dir.create(package)
  file.copy(tests, package, recursive = TRUE)
  Sys.setenv(TESTTHAT_PARALLEL = "false")
  run_part(sprintf("%s's tests", package), testthat::test_dir(
    file.path(package, "testthat"), "silent", filter = NULL, stop_on_failure = FALSE, package = package,
    load_package = "installed"
  ))
}

capture_calls <- function(arguments) {
  list2env(arguments, job)
  extend_source()
  watch_within_source()
  reg.finalizer(globalenv(), onexit = TRUE, function(env) unwatched({
    append_to("ending", list(provenance(), portable(homes), portable(as.list(tallies)), definitions))
  }))
  tryCatch(
    {
      job$packages <- c(job$packages, vapply(job$folders, installed_from, ""))
      watch_chosen()
    },
    error = function(error) fail_at(0, error)
  )
  set.seed(1)
  if (!is.null(job$path)) {
    watch_what_has_appeared()
    run_chunks(run_captured)
  }
  setwd(tempdir())
  for (package in job$packages) run_package(package)
}
