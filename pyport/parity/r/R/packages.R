# Installs a package from its source folder, where no other R finds it.

# Installs a source folder for this process alone, and returns the package's name.
installed_from <- function(folder) {
  library <- in_scratch("library")
  install_into(library, folder)
  .libPaths(c(library, .libPaths()))
  package_name(folder)
}

package_name <- function(folder) read.dcf(file.path(folder, "DESCRIPTION"), "Package")[[1]]

# Its functions keep their files and lines, for traces.
install_into <- function(library, folder) {
  copy <- tempfile()
  on.exit(unlink(copy, recursive = TRUE))
  for (each in c(library, copy)) dir.create(each, showWarnings = FALSE, recursive = TRUE)
  # Installing leaves compiled files in the folder.
  file.copy(folder, copy, recursive = TRUE)
  paths <- shQuote(c(library, list.files(copy, full.names = TRUE)))
  arguments <- c("CMD INSTALL --install-tests --with-keep.source -l", paths)
  log <- suppressWarnings(system2(file.path(R.home("bin"), "R"), arguments, TRUE, TRUE))
  if (!is.null(attr(log, "status"))) {
    stop(paste(c("Installing the package failed:", utils::tail(log, 5)), collapse = "\n"))
  }
}
