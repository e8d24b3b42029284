# Notes the files that R code reads, so that a change to one of them can stale a recording.

inputs <- list2env(list(
  is_noting = TRUE,
  # When each file was first named, by its full path.
  named_files = new.env(),
  # The files that R has read before it wrote them, if it did.
  opened_files = character(),
  # A script that `source` cannot find is looked for here: beside the script that is loading.
  script_folders = character(),
  # A sandbox's journal changes these. There the old content of a file that grows is an input.
  is_harness_file = function(paths) logical(length(paths)), appending_reads = FALSE
))

# `kind` says which of the paths count: "file", "folder", "read" for a file that is certainly read,
# or "sought" for a file that may be absent.
note_files <- function(paths, kind = "file") {
  if (!inputs$is_noting || !is.character(paths) || length(paths) > 1000) return()
  inputs$is_noting <- FALSE
  on.exit(inputs$is_noting <- TRUE)
  paths <- possible_paths(paths)
  paths <- paths[(kind == "sought" | file.exists(paths)) & dir.exists(paths) == (kind == "folder")]
  paths <- full_paths(paths)
  for (own in c(normalizePath(c(R.home(), .libPaths(), tempdir()), "/", mustWork = FALSE), system_folders)) {
    paths <- paths[!startsWith(paths, own)]
  }
  for (path in paths) {
    if (is.null(inputs$named_files[[path]])) inputs$named_files[[path]] <- file.mtime(path)
    if (kind == "read" && is_unchanged(path)) inputs$opened_files <- union(inputs$opened_files, path)
  }
}

# Unlike normalizePath, this also completes the path of a file that does not exist.
full_paths <- function(paths) {
  is_absent <- !file.exists(paths)
  is_relative <- is_absent & !grepl("^([/\\\\~]|[A-Za-z]:)", paths)
  paths[is_relative] <- file.path(getwd(), paths[is_relative])
  folders <- normalizePath(dirname(paths[is_absent]), "/", mustWork = FALSE)
  paths[is_absent] <- file.path(folders, basename(paths[is_absent]))
  normalizePath(paths, "/", mustWork = FALSE)
}

is_unchanged <- function(path) identical(inputs$named_files[[path]], file.mtime(path))

system_folders <- c("/dev/", "/proc/", "/sys/", "/etc/", "/usr/", "/bin/",
                    file.path(dirname(dirname(R.home())), c("share", "bin", "lib")))

# A file that has changed since it was named, and was not read first, is only an output.
files_read <- function() {
  inputs$is_noting <- FALSE
  on.exit(inputs$is_noting <- TRUE)
  is_input <- function(path) dir.exists(path) || path %in% inputs$opened_files || is_unchanged(path)
  paths <- ls(inputs$named_files, all.names = TRUE)
  Filter(is_input, paths[!inputs$is_harness_file(paths)])
}

note_connection <- function(description, open) {
  if (!is.character(description) || isTRUE(inputs$is_harness_file(description[1]))) return()
  if (inputs$appending_reads && any(grepl("^a", open))) note_files(description, "read")
  if (!any(grepl("^[wa]", open))) return(note_files(description, if (any(nzchar(open))) "read" else "file"))
  # What R writes and then reads again is no input.
  for (path in full_paths(description[nzchar(description)])) inputs$named_files[[path]] <- NA
}

# Users' code may branch on whether a file exists. Packages look for many that do not matter.
note_sought <- function(paths, caller) {
  note_files(paths, if (identical(topenv(caller), globalenv())) "sought" else "file")
}

command_words <- function(command) unlist(strsplit(as.character(command), "[[:space:]'\"<>|;()=]+"))
note_command <- function(command) note_files(command_words(command))

beside_script <- function(file) {
  if (!is.character(file) || length(file) != 1 || file.exists(file)) return(file)
  candidates <- file.path(inputs$script_folders, file)
  c(candidates[file.exists(candidates)], file)[1]
}

# Packages that read a file from C, such as data.table and readr, first name it to one of these.
watch_reads <- function() {
  prepend(c(FILE_CONNECTIONS, "unz"), bquote(.(note_connection)(description, open)))
  prepend("file.exists", bquote(.(note_sought)(c(...), parent.frame())))
  prepend("file.info", bquote(.(note_files)(c(...), "read")))
  prepend("Sys.glob", bquote(.(note_files)(dirname(paths), "folder")))
  prepend("system", bquote(.(note_command)(command)))
  prepend("system2", bquote(.(note_command)(c(command, args, stdin))))
  prepend("pipe", bquote(.(note_command)(description)))
  prepend(c("normalizePath", "path.expand"), bquote(.(note_files)(path)))
  prepend(c("list.files", "dir"), bquote(.(note_files)(path, "folder")))
}

# Has `source` keep line numbers, for traces, and look beside the loading script.
extend_source <- function() {
  prepend("source", bquote({
    if (!missing(file)) file <- .(beside_script)(file)
    if (missing(keep.source)) keep.source <- TRUE # nolint: object_name_linter.
    if (missing(encoding) && !missing(file) && .(starts_with_mark)(file)) encoding <- "UTF-8-BOM"
  }))
}

starts_with_mark <- function(file) {
  is.character(file) && file.exists(file) && identical(readBin(file, "raw", 3), as.raw(c(239, 187, 191)))
}

comes_with_r <- function(package) identical(getNamespaceVersion(package)[[1]], as.character(getRversion()))

provenance <- function() {
  packages <- sort(Filter(Negate(comes_with_r), loadedNamespaces()))
  versions <- vapply(packages, function(name) getNamespaceVersion(name)[[1]], "", USE.NAMES = FALSE)
  list(as.character(getRversion()), R.version$platform, packages, versions, as.character(files_read()))
}
