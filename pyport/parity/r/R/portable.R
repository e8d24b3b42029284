# Reduces any R value to vectors and lists, which Python can read, and the other way round.

limits <- list(depth = 50, items = 1e5, elements = 5e7)

unconvertible <- function(...) {
  stop(errorCondition(sprintf(...), class = "pyport_unconvertible"))
}

opaque <- function(x) {
  kind <- switch(typeof(x), language = "call", builtin = , special = , closure = "function",
                 externalptr = "pointer", typeof(x))
  text <- if (is.language(x)) substr(deparse(x, 200, nlines = 1), 1, 200) else ""
  structure(c(kind, text), class = "pyport_opaque")
}

# Types that are easier to convert as another.
simplified <- function(x) {
  if (inherits(x, "formula")) return(structure(deparse1(`attributes<-`(x, NULL)), class = "formula"))
  if (inherits(x, "POSIXlt")) return(as.POSIXct(x))
  if (is.pairlist(x) && !is.null(x)) return(as.list(x))
  if (typeof(x) == "S4") {
    slots <- attributes(x)
    return(structure(slots[names(slots) != "class"], class = as.vector(class(x))))
  }
  if (isS4(x) && (is.atomic(x) || is.list(x))) return(asS4(x, FALSE, FALSE))
  x
}

# `store` may replace a long vector by a note of where it was put.
portable <- function(x, path = "R's result", store = NULL) {
  is_plain <- is.null(attributes(x)) && (is.numeric(x) || is.logical(x))
  if (is_plain && is.null(store) && length(x) <= limits$elements) return(x)
  seen <- list2env(list(items = 0, elements = 0))

  count <- function(x, path) {
    if (is.list(x)) seen$items <- seen$items + length(x)
    else if (is.null(store)) seen$elements <- seen$elements + length(x)
    if (seen$items > limits$items || seen$elements > limits$elements || length(x) > limits$elements) {
      unconvertible("%s goes past the limit of %s list items or %s elements.", path,
                    format(limits$items, big.mark = ",", scientific = FALSE),
                    format(limits$elements, big.mark = ",", scientific = FALSE))
    }
  }

  visit_items <- function(x, names, path, depth) {
    step <- function(i) {
      if (isTRUE(nzchar(names[i]))) paste0(path, "$", names[i]) else sprintf("%s[[%d]]", path, i)
    }
    # An item may be the empty symbol, which can be passed on but not assigned.
    lapply(seq_along(x), function(i) {
      if (is.symbol(x[[i]])) opaque(as.name("symbol")) else visit(x[[i]], step(i), depth + 1)
    })
  }

  visit <- function(x, path, depth) {
    if (depth > limits$depth) unconvertible("%s is nested more than %d deep.", path, limits$depth)
    if (is.null(x)) return(NULL)
    x <- simplified(x)
    if (!is.atomic(x) && typeof(x) != "list") return(opaque(x))
    attributes <- attributes(x)
    if (!is.null(attributes[["row.names"]])) attributes[["row.names"]] <- .row_names_info(x, 0L)
    bare <- if (!is.null(store) && is.atomic(x)) store(x)
    if (is.null(bare)) {
      bare <- if (is.null(attributes)) x else `attributes<-`(x, NULL)
      count(bare, path)
      if (is.character(bare)) bare <- as_utf8(bare, path)
      if (is.list(bare)) bare <- visit_items(bare, attributes[["names"]], path, depth)
    }
    # Pointers and environments in attributes are a package's bookkeeping.
    is_bookkeeping <- vapply(attributes, typeof, "") %in% c("externalptr", "environment", "weakref")
    attributes <- attributes[!is_bookkeeping]
    for (name in names(attributes)) {
      attributes[[name]] <- visit(attributes[[name]], sprintf("attr(%s, '%s')", path, name), depth + 1)
    }
    # They travel beside the value, since R would check them against what it has been reduced to.
    if (length(attributes)) structure(list(bare, attributes), class = "pyport_attributed") else bare
  }

  visit(x, path, 0)
}

as_utf8 <- function(x, path) {
  if (!all(validUTF8(x) | Encoding(x) == "latin1")) {
    unconvertible("%s holds a string that is not valid UTF-8.", path)
  }
  enc2utf8(x)
}

# Makes a value from Python what R expects. `resolve` turns a reference into its value.
revived <- function(x, resolve) {
  attributes <- attributes(x)
  if (is.null(attributes) && !is.list(x)) return(x)
  if (inherits(x, "pyport_reference")) return(resolve(unclass(x)))
  if (inherits(x, "formula")) return(stats::as.formula(unclass(x), globalenv()))
  if (!is.null(attributes[["row.names"]])) attributes[["row.names"]] <- .row_names_info(x, 0L)
  attributes(x) <- NULL
  if (is.list(x)) x <- lapply(x, revived, resolve)
  # Setting the attributes again has R check them.
  attributes(x) <- attributes
  # These classes work only with their package's methods.
  if (inherits(x, "integer64")) loadNamespace("bit64")
  if (inherits(x, "tbl_df")) requireNamespace("tibble", quietly = TRUE)
  if (inherits(x, "data.table")) x <- data.table::setalloccol(x)
  x
}
