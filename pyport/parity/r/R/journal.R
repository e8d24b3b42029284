# Backs up what R is about to change beyond its copy, in the log that journal.py describes and undoes.

journal <- new.env()
# Only so many files are watched for further growth, so that a statement's cost stays fixed.
MOST_WATCHED <- 32
# A larger file that a package merely names is taken for an input.
MOST_BYTES_IN_DOUBT <- 5e7
MOST_PAGES <- 200

start_journal <- function() {
  scratch <- Sys.getenv("PYPORT_SANDBOX")
  exempt <- strsplit(Sys.getenv("PYPORT_SANDBOX_EXEMPT"), "\n", fixed = TRUE)[[1]]
  journal$folder <- file.path(scratch, "journal")
  # On Windows file.path would drop the last slash.
  journal$copy <- paste0(scratch, "/copy/")
  journal$scratch <- paste0(scratch, "/")
  journal$exempt <- c(journal$scratch, exempt, paste0(normalizePath(c(R.home(), .libPaths()), "/"), "/"))
  journal$backups <- new.env()
  journal$in_doubt <- journal$watched <- character()
  journal$is_busy <- FALSE
  inputs$is_harness_file <- function(paths) startsWith(paths, journal$scratch) & !startsWith(paths, journal$copy)
  inputs$appending_reads <- TRUE

  prepend(FILE_CONNECTIONS, bquote(.(journal_connection)(description, open)))
  prepend("file.create", bquote(.(journaled)(.(will_write), c(...))))
  prepend("file.append", bquote(.(journaled)(.(will_write), file1)))
  prepend("file.copy", bquote(.(journaled)(.(will_copy), from, to)))
  prepend("file.remove", bquote(.(journaled)(.(will_remove), c(...))))
  prepend("unlink", bquote(.(journaled)(.(will_unlink), x, recursive, expand)))
  prepend("file.rename", bquote(.(journaled)(.(will_rename), from, to)))
  prepend("dir.create", bquote(.(journaled)(.(will_make_folder), path)))
  prepend(c("file.symlink", "file.link"), bquote(.(journaled)(.(will_link), from, to)))
  prepend(c("normalizePath", "path.expand"), bquote(.(journal_named)(path, parent.frame())))
  for (name in c("system", "system2", "pipe")) {
    command <- switch(name, system = quote(command), system2 = quote(c(args, stdout)), pipe = quote(description))
    prepend(name, bquote(.(journaled)(.(may_write), .(command_words)(.(command)))))
  }
  # Each of R's devices has this function check the name of its file.
  check_name <- grDevices:::checkIntFormat
  rebind("checkIntFormat", where = asNamespace("grDevices"), function(s) {
    is_valid <- check_name(s)
    if (is_valid) journaled(will_plot, s)
    is_valid
  })
}

# The files that were written since the last call.
recent_writes <- function() {
  if (!length(journal$watched)) return(character())
  journaled(function(paths) {
    stamps <- file_stamps(paths)
    has_changed <- stamps != journal$watched
    # What a package only read must not be put back, as the user may be editing it.
    for (path in intersect(journal$in_doubt, paths[!has_changed])) {
      unlink(journal$backups[[path]], recursive = TRUE)
      journal$backups[[path]] <- NULL
    }
    journal$in_doubt <- character()
    journal$watched <- utils::tail(stamps[order(has_changed)], MOST_WATCHED)
    paths[has_changed & file.exists(paths) & !dir.exists(paths)]
  }, names(journal$watched))
}

# Runs `action` unseen by the hooks. The arguments are the user's code, and so are run first.
journaled <- function(action, paths, ...) {
  list(paths, ...)
  if (journal$is_busy || !is.character(paths)) return()
  journal$is_busy <- TRUE
  on.exit(journal$is_busy <- FALSE)
  without_noting(action(possible_paths(paths), ...))
}

journal_connection <- function(description, open) {
  if (!is.character(description) || !is.character(open) || open[1] %in% c("r", "rt", "rb")) return()
  if (isTRUE(inputs$is_harness_file(description[1]))) return()
  # Without a mode, a connection may be opened later for either.
  journaled(will_write, sub("^file://", "", description), is_certain = nzchar(open[1]))
}

# Packages that write from C, such as data.table and writexl, first complete the path in R.
journal_named <- function(paths, caller) {
  package <- topenv(caller)
  if (!isNamespace(package) || isBaseNamespace(package)) return()
  journaled(function(paths) {
    callers <- unlist(lapply(sys.calls(), function(call) if (!is.function(call[[1]])) all.names(call[[1]])))
    is_writing <- any(grepl("write|save|export|^agg_", callers, ignore.case = TRUE))
    if (is_writing) will_write(paths, is_certain = FALSE) else may_write(paths)
  }, paths)
}

may_write <- function(paths) {
  paths <- full_paths(paths[!dir.exists(paths)])
  paths <- paths[!file.exists(paths) | file.size(paths) <= MOST_BYTES_IN_DOUBT]
  journal$in_doubt <- c(journal$in_doubt, will_change(paths, is_certain = FALSE))
}

will_write <- function(paths, is_certain = TRUE) {
  paths <- full_paths(paths[!dir.exists(paths)])
  journal$in_doubt <- setdiff(journal$in_doubt, paths)
  # What R creates and then reads again is no input.
  for (path in paths[!file.exists(paths)]) inputs$named_files[[path]] <- NA
  will_change(paths, is_certain)
}

will_plot <- function(file) {
  if (any(grepl("%", file, fixed = TRUE))) file <- unique(suppressWarnings(sprintf(file, seq_len(MOST_PAGES))))
  will_write(file, is_certain = FALSE)
}

will_copy <- function(from, to) {
  if (length(to) != 1 || !dir.exists(to)) return()
  for (source in from) {
    target <- file.path(to, basename(source))
    within <- list.files(source, all.files = TRUE, recursive = TRUE, include.dirs = TRUE)
    will_write(c(target, file.path(target, within)))
  }
}

will_link <- function(from, to) {
  if (length(to) == 1 && dir.exists(to)) to <- file.path(to, basename(from))
  will_change(entry_paths(to))
}

will_remove <- function(paths, recursive = FALSE) {
  paths <- entry_paths(paths)
  will_change(paths)
  if (!isTRUE(as.logical(recursive))) return()
  for (folder in paths[dir.exists(paths) & !is_link(paths) & !is_exempt(paths)]) {
    will_remove(list.files(folder, all.files = TRUE, full.names = TRUE, no.. = TRUE), TRUE)
  }
}

will_unlink <- function(paths, recursive, expand) will_remove(c(paths, if (expand) Sys.glob(paths)), recursive)

will_rename <- function(from, to) {
  will_remove(from, recursive = TRUE)
  will_change(entry_paths(to))
}

will_make_folder <- function(path) {
  if (length(path) != 1 || file.exists(path)) return()
  while (!file.exists(dirname(path)) && dirname(path) != path) path <- dirname(path)
  will_change(entry_paths(path))
}

# Watches these paths, and returns those of them that it had to back up.
will_change <- function(paths, is_certain = TRUE) {
  paths <- unique(paths[!is_exempt(paths)])
  if (is_certain) journal$watched[paths] <- ""
  unwatched <- setdiff(paths, names(journal$watched))
  journal$watched[unwatched] <- file_stamps(unwatched)
  paths <- Filter(function(path) is.null(journal$backups[[path]]), paths[!startsWith(paths, journal$copy)])
  for (path in paths) back_up(path)
  paths
}

back_up <- function(path) {
  folder <- tempfile(tmpdir = journal$folder)
  dir.create(folder)
  if (dir.exists(path) && !is_link(path)) {
    dir.create(file.path(folder, basename(path)))
  } else if (file.exists(path) || is_link(path)) {
    is_saved <- copy_with_time(path, folder)
    if (!is_saved) stop("pyport cannot back up ", path, ", which the script may change.", call. = FALSE)
  }
  log <- file(file.path(journal$folder, "log"), "ab")
  on.exit(close(log))
  writeBin(c("backup", path, folder), log)
  journal$backups[[path]] <- folder
}

# A change is later told by the time, which file.copy rounds on the systems that have cp.
copy_with_time <- function(path, folder) {
  if (.Platform$OS.type == "windows") return(file.copy(path, folder, copy.date = TRUE))
  system2("cp", c("-pPR", shQuote(c(path, folder)))) == 0
}

is_exempt <- function(paths) {
  is_within <- function(path) any(startsWith(paste0(path, "/"), journal$exempt))
  vapply(paths, is_within, TRUE, USE.NAMES = FALSE) & !startsWith(paths, journal$copy)
}

is_link <- function(paths) !Sys.readlink(paths) %in% c("", NA)

# Resolves every link but the last, which is what gets removed or replaced.
entry_paths <- function(paths) file.path(full_paths(dirname(paths)), basename(paths))

file_stamps <- function(paths) {
  info <- file.info(paths, extra_cols = FALSE)
  structure(sprintf("%.6f %.0f", as.numeric(info$mtime), info$size), names = paths)
}
