# Installs a package from its source folder, where no other R finds it.

# The namespaces that have been loaded from source, by name. Traces follow into them.
own_namespaces <- new.env()

is_own_namespace <- function(where) identical(own_namespaces[[environmentName(where)]], where)

# The workers of one session share a library for each `digest`, beside their temporary folders.
namespace_from <- function(folder, parts, digest) {
  library <- file.path(normalizePath(dirname(tempdir())), digest)
  if (!dir.exists(library)) {
    # An installation that is cut short must not be taken for a whole one.
    draft <- tempfile()
    # The package's digest stands for the files that installing reads.
    without_noting(install_into(draft, folder, parts))
    file.rename(draft, library)
  }
  .libPaths(c(library, .libPaths()))
  name <- list.files(library)
  namespace <- loadNamespace(name)
  if (dirname(getNamespaceInfo(namespace, "path")) != library) {
    stop(sprintf("This R has already loaded another copy of %s.", name))
  }
  own_namespaces[[name]] <- namespace
  namespace
}

# Installs a source folder for this process alone, and returns the package's name.
installed_from <- function(folder) {
  library <- in_scratch("library")
  without_noting(install_into(library, folder))
  .libPaths(c(library, .libPaths()))
  read.dcf(file.path(folder, "DESCRIPTION"), "Package")[[1]]
}

# Its functions keep their files and lines, for traces.
install_into <- function(library, folder, parts = list.files(folder)) {
  copy <- tempfile()
  on.exit(unlink(copy, recursive = TRUE))
  for (each in c(library, copy)) dir.create(each, showWarnings = FALSE, recursive = TRUE)
  # Installing leaves compiled files in the folder.
  file.copy(Filter(file.exists, file.path(folder, parts)), copy, recursive = TRUE)
  arguments <- c("CMD INSTALL --preclean --install-tests --with-keep.source -l", shQuote(c(library, copy)))
  log <- suppressWarnings(system2(file.path(R.home("bin"), "R"), arguments, TRUE, TRUE))
  if (!is.null(attr(log, "status"))) {
    stop(paste(c("Installing the package failed:", utils::tail(log, 5)), collapse = "\n"))
  }
}
