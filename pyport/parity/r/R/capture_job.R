# Runs a script, or a package's examples and tests, while functions are watched. r_side.py reads
# what it writes.

unwatched <- function(work) {
  capturing$is_busy <- TRUE
  on.exit(capturing$is_busy <- FALSE)
  work
}

watch_in_package <- function(package, name, label) {
  f <- get0(name, asNamespace(package), "function")
  if (is.null(f)) stop(sprintf("The package %s has no function %s.", package, name))
  capturing$homes[label] <- package
  watch_function(f, name, label)
}

# A script may define a function, or load its package, at any point.
watch_what_has_appeared <- function() {
  unwatched({
    for (name in grep("::", job$functions, fixed = TRUE, value = TRUE, invert = TRUE)) {
      f <- get0(name, globalenv(), "function")
      if (is.null(f) || is_watched(f)) next
      home <- if (is.primitive(f)) "base" else environmentName(topenv(environment(f)))
      capturing$homes[name] <- sub("R_GlobalEnv", "", home)
      watch_function(f, name, name)
    }
  })
}

# A file that is sourced may define a function and call it.
watch_within_source <- function() {
  between <- function(x) {
    result <- withVisible(x)
    watch_what_has_appeared()
    result
  }
  f <- source
  body(f) <- do.call(substitute, list(body(f), list(withVisible = between)))
  rebind("source", f)
}

exported_functions <- function(package) {
  is_plain <- function(name) {
    f <- get0(name, asNamespace(package))
    is.function(f) && !isS4(f)
  }
  Filter(is_plain, sort(getNamespaceExports(package)))
}

watch_chosen <- function() {
  unwatched({
    for (package in job$packages) {
      own <- exported_functions(package)
      if (length(job$functions)) own <- intersect(job$functions, ls(asNamespace(package)))
      for (name in setdiff(own, names(capturing$homes))) watch_in_package(package, name, name)
    }
    for (label in grep("::", job$functions, fixed = TRUE, value = TRUE)) {
      parts <- strsplit(label, ":::?")[[1]]
      watch_in_package(parts[1], parts[2], label)
    }
  })
}

run_captured <- function(code, srcref, may_fail) {
  without_noting(writeLines(as.character(srcref[[1]]), in_scratch("progress")))
  is_definition <- is_assignment(code) && head_of(code[[3]]) == "function"
  if (is_definition || head_of(code) %in% c("library", "require", "source")) {
    capturing$definitions <- c(capturing$definitions, srcref[[1]]:srcref[[3]])
  }
  evaluate <- function(code) as_users_code(eval(as_main(code), globalenv()))
  evaluate_statement(code, may_fail, evaluate, place = function() list(place_of(srcref)))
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

append_ending <- function() {
  coverage <- lapply(capturing$coverage, described_coverage)
  append_to("ending", list(provenance(), portable(capturing$homes), portable(as.list(tallies)), capturing$definitions,
                           coverage))
}

capture_calls <- function(arguments) {
  list2env(arguments, job)
  reg.finalizer(globalenv(), onexit = TRUE, function(env) unwatched(append_ending()))
  setting_up <- function(work) tryCatch(work, error = function(error) fail_at(0, error))
  job$packages <- c(job$packages, setting_up(vapply(job$folders, installed_from, "")))
  if (!is.null(job$path)) {
    watch_reads()
    start_journal()
  }
  extend_source()
  watch_within_source()
  setting_up(watch_chosen())
  set.seed(1)
  if (!is.null(job$path)) {
    watch_what_has_appeared()
    run_chunks(run_captured)
  }
  inputs$is_noting <- FALSE
  setwd(tempdir())
  for (package in job$packages) run_package(package)
}
