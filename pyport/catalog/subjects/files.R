# Saves a text as a file, reads it with one of R's readers, and describes the table.

# pyport reads integers with missing values as doubles.
class_of <- function(column) if (is.integer(column) && anyNA(column)) "numeric" else class(column)

# The harness takes an integer for the same double, so the classes are listed as well.
described <- function(table) {
  rows <- rownames(table)
  rownames(table) <- NULL
  list(table = table, names = names(table), rows = rows,
       classes = unname(vapply(table, class_of, "")))
}

# Spells col_classes as colClasses, and na_strings as na.strings.
with_r_names <- function(options) {
  bare <- function(names) tolower(gsub("[._]", "", names))
  known <- names(formals(utils::read.table))
  names(options) <- known[match(bare(names(options)), bare(known))]
  lapply(options, unlist)
}

read_saved <- function(reader, content, saved, options) {
  saved <- utils::modifyList(list(encoding = "UTF-8", packer = "", suffix = ""), as.list(saved))
  path <- tempfile(fileext = saved$suffix)
  on.exit(unlink(path))
  open <- switch(saved$packer, gzip = gzfile, bz2 = bzfile, lzma = xzfile, file)
  connection <- open(path, "wb")
  writeBin(iconv(content, "UTF-8", saved$encoding, toRaw = TRUE)[[1]], connection)
  close(connection)
  described(suppressWarnings(do.call(reader, c(list(path), with_r_names(options)))))
}

saving <- function(reader) {
  function(content, saved = NULL, ...) read_saved(reader, content, saved, list(...))
}

saved_table <- saving(utils::read.table)
saved_csv <- saving(utils::read.csv)
saved_csv2 <- saving(utils::read.csv2)
saved_delim <- saving(utils::read.delim)
