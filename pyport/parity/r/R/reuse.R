# Notes all that a script's run depends on, for dependencies.py. A recording needs only the data
# that reads.R finds, but a run that is reused must also miss no absent file, variable or clock.

reuse <- list2env(list(noted = new.env(), is_seeded = FALSE))

# These read the clock only to show progress or to space their warnings.
TIMING_PACKAGES <- c("cli", "evaluate", "knitr", "lifecycle", "progress", "readr", "rlang", "vroom", "xfun")

run_script_for_reuse <- function(arguments) {
  list2env(arguments, job)
  reuse$is_seeded <- !is.null(job$seed)
  watch_paths()
  watch_the_outside()
  prepend("Sys.getenv", bquote(.(depend_on)("variable", if (length(x)) x else "*")))
  prepend("set.seed", bquote(.(note_seeding)(seed, parent.frame())))
  reg.finalizer(globalenv(), function(env) note_installation(), onexit = TRUE)
  run_script(arguments)
}

depend_on <- function(kind, names) {
  if (!inputs$is_noting || !is.character(names)) return()
  names <- names[!is.na(names) & nzchar(names) & nchar(names, "bytes") < 4096]
  keys <- sprintf("%s %s", kind, names)
  is_new <- !vapply(keys, exists, TRUE, envir = reuse$noted, inherits = FALSE)
  for (key in keys[is_new]) reuse$noted[[key]] <- TRUE
  if (any(is_new)) append_to("dependencies", list(kind, enc2utf8(names[is_new])))
}

depend_on_paths <- function(kind, paths) {
  if (!inputs$is_noting || !is.character(paths)) return()
  paths <- sub("^file://", "", paths[!is.na(paths) & nzchar(paths) & nchar(paths, "bytes") < 4096], useBytes = TRUE)
  if (any(grepl("^[a-z0-9]+://", paths, useBytes = TRUE))) return(depend_on("obstacle", "uses the network"))
  paths <- without_noting(path.expand(paths))
  is_relative <- !grepl("^([/\\\\]|[A-Za-z]:)", paths, useBytes = TRUE)
  paths[is_relative] <- paste(getwd(), paths[is_relative], sep = "/")
  depend_on(kind, paths)
}

note_opening <- function(description, open) {
  if (!is.character(description) || !inputs$is_noting) return()
  # What is overwritten does not matter, but its folder must be there.
  if (any(grepl("^w", open))) depend_on_paths("path", dirname(description)) else depend_on_paths("path", description)
}

watch_paths <- function() {
  watch <- function(names, kind, paths, package = "base") {
    prepend(names, bquote(.(depend_on_paths)(.(kind), .(paths))), package)
  }
  prepend(c(FILE_CONNECTIONS, "unz"), bquote(.(note_opening)(description, open)))
  watch(c("file.exists", "file.info", "file.remove"), "path", quote(c(...)))
  watch(c("dir.exists", "Sys.readlink"), "path", quote(paths))
  watch(c("normalizePath", "path.expand", "readRenviron", "dir.create"), "path", quote(path))
  watch("file.access", "path", quote(names))
  watch("file.append", "path", quote(c(file1, file2)))
  watch("setwd", "path", quote(dir))
  watch("dyn.load", "path", quote(x))
  watch("unzip", "path", quote(zipfile), "utils")
  watch(c("file.copy", "file.rename", "file.symlink", "file.link"), "contents", quote(from))
  watch("Sys.glob", "pattern", quote(paths))
  watch(c("list.files", "dir", "list.dirs"), quote(if (isFALSE(recursive)) "listing" else "tree"), quote(path))
}

watch_the_outside <- function() {
  forbid <- function(names, reason, package = "base") {
    prepend(names, bquote(.(depend_on)("obstacle", .(reason))), package)
  }
  forbid(c("url", "socketConnection", "serverSocket", "curlGetHeaders"), "uses the network")
  forbid(c("download.file", "make.socket"), "uses the network", "utils")
  prepend(c("system", "system2", "pipe", "fifo"), bquote(.(note_program)()))
  if (.Platform$OS.type == "unix") {
    setHook(packageEvent("parallel", "onLoad"), function(...) forbid("mcfork", "runs another program", "parallel"))
  }
  prepend(c("Sys.time", "date"), bquote(.(note_clock)(parent.frame())))
}

is_called_within <- function(names) any(names %in% vapply(sys.calls(), function_of, ""))

# To tell packages such as readr the time zone and the number of cores, R asks a program. The host's
# name, TZ and /etc/localtime stand for its answers.
note_program <- function() {
  if (!is_called_within(c("Sys.timezone", "detectCores"))) depend_on("obstacle", "runs another program")
}

note_clock <- function(caller) {
  # Parsing stamps each source with the time.
  if (is_called_within(c("loadNamespace", "srcfilecopy"))) return()
  if (!environmentName(topenv(caller)) %in% TIMING_PACKAGES) depend_on("obstacle", "reads the clock")
}

# A package that sets a seed may put the old stream back, so only the script's own seed counts.
note_seeding <- function(seed, caller) {
  note_draws()
  if (is.null(seed)) depend_on("obstacle", "draws random numbers without a seed")
  if (identical(topenv(caller), globalenv())) reuse$is_seeded <- TRUE
}

# Some packages make a seed and draw nothing. Each word of such a state follows from the one before.
note_draws <- function() {
  state <- as.numeric(globalenv()$.Random.seed)
  if (reuse$is_seeded || !length(state)) return()
  is_untouched <- isTRUE(state[2] == 624 && (69069 * state[4] + 1 - state[5]) %% 2^32 == 0)
  if (!is_untouched) depend_on("obstacle", "draws random numbers without a seed")
}

note_installation <- function() {
  note_draws()
  packages <- setdiff(loadedNamespaces(), "base")
  folders <- vapply(packages, getNamespaceInfo, "", "path")
  depend_on("package", packages)
  depend_on("compiled", intersect(Filter(Negate(comes_with_r), packages), names(getLoadedDLLs())))
  depend_on_paths("path", c(file.path(folders, "DESCRIPTION"), La_library(), extSoftVersion()[["BLAS"]]))
  depend_on_paths("contents", R.home("etc"))
  libraries <- strsplit(Sys.getenv(c("R_LIBS", "R_LIBS_USER", "R_LIBS_SITE")), .Platform$path.sep, fixed = TRUE)
  depend_on_paths("listing", c(.libPaths(), unlist(libraries)))
  depend_on("end", "reached")
}
