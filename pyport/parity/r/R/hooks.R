# Puts the harness's code into R's own functions, for reads.R, journal.R and reuse.R.

hooks <- list2env(list(are_compiled = FALSE))

FILE_CONNECTIONS <- intersect(c("file", "gzfile", "bzfile", "xzfile", "zstdfile"), ls(baseenv()))

rebind <- function(name, value, where = baseenv()) {
  was_locked <- bindingIsLocked(name, where)
  unlockBinding(name, where)
  assign(name, value, where)
  if (was_locked) lockBinding(name, where)
}

# Has each of these functions run `code` first.
prepend <- function(names, code, package = "base") {
  for (name in names) {
    f <- get(name, asNamespace(package))
    body(f) <- call("{", code, body(f))
    if (hooks$are_compiled) f <- compiler::cmpfun(f)
    rebind(name, f, asNamespace(package))
    # An attached package has a second binding.
    if (package == "utils") rebind(name, f, as.environment("package:utils"))
  }
}

# Runs `work` unseen by the hooks that note what R reads.
without_noting <- function(work) {
  was_noting <- inputs$is_noting
  inputs$is_noting <- FALSE
  on.exit(inputs$is_noting <- was_noting)
  work
}

# Leaves out the strings that cannot name a file.
possible_paths <- function(paths) paths[!is.na(paths) & nzchar(paths) & nchar(paths, "bytes") < 1024]
