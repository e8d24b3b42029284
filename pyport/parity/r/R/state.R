# The package's state lives in a few environments, each declared at the top of its file.

# Appends to a list in an environment, and returns the item's place. `where$name[[n]] <- item` would
# copy the whole list each time.
append_in <- function(where, name, item) {
  force(item)
  items <- where[[name]]
  where[[name]] <- NULL
  items[[length(items) + 1L]] <- item
  where[[name]] <- items
  length(items)
}
