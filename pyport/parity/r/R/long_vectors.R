# Writes long vectors to files, as stored.py reads them.

# The long vectors in each variable's latest value, with their files.
held <- new.env()
vector_files <- list2env(list(count = 0L))

write_vector <- function(x, folder) {
  vector_files$count <- vector_files$count + 1L
  name <- sprintf("vector-%d", vector_files$count)
  if (!is.null(attributes(x))) attributes(x) <- NULL
  connection <- file(file.path(folder, name), "wb")
  on.exit(close(connection))
  if (is.character(x)) {
    x <- as_utf8(x, "A variable")
    x[is.na(x)] <- `Encoding<-`(rawToChar(as.raw(255)), "bytes")
  }
  writeBin(x, connection, useBytes = TRUE)
  structure(c(name, typeof(x)), class = "pyport_stored")
}

# Reduces a value as `portable` does. A long vector that is already in a file is not written again.
with_vectors_stored <- function(x, holder, folder, stored_from) {
  # Newest first, since a variable's last value is the likeliest to share its vectors.
  holders <- union(holder, ls(held, all.names = TRUE))
  known <- unlist(unname(mget(holders, held, ifnotfound = list(NULL))), recursive = FALSE)
  own <- list2env(list(entries = list()))
  changes_in_place <- inherits(x, "data.table")
  store <- function(vector) {
    if (length(unclass_of(vector)) < stored_from) return(NULL)
    # `identical` returns at once for the very same vector, and nearly so for another.
    is_same <- function(entry) identical(entry$vector, vector, single.NA = FALSE)
    likely <- length(own$entries) + 1
    entry <- if (likely <= length(known) && is_same(known[[likely]])) known[[likely]] else Find(is_same, known)
    if (is.null(entry)) {
      entry <- list(vector = if (changes_in_place) data.table::copy(vector) else vector,
                    note = write_vector(vector, folder))
    }
    own$entries[[likely]] <- entry
    entry$note
  }
  reduced <- tryCatch(portable(x, holder, store), error = function(error) {
    structure(c("value", conditionMessage(error)), class = "pyport_opaque")
  })
  held[[holder]] <- own$entries
  if (!length(own$entries)) rm(list = holder, envir = held)
  reduced
}

unclass_of <- function(x) if (is.object(x) && !is.factor(x)) unclass(x) else x
