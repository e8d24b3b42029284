# The R side of the worker. Its functions live in an environment that users' code cannot see.

scopes <- new.env()
limits <- NULL

configure <- function(memory, max_depth, max_items, max_elements) {
  limits <<- list(depth = max_depth, items = max_items, elements = max_elements)
  mem.maxVSize(memory)
  set.seed(NULL)
  # Strings sort as on a desktop, whatever locale this machine or its CI has.
  if (capabilities("ICU")) icuSetCollate(locale = "root")
  as.character(getRversion())
}

with_attributes <- function(x, attributes) {
  rows <- attributes[["row.names"]]
  if (identical(rows, seq_along(rows))) attributes$row.names <- .set_row_names(length(rows))
  `attributes<-`(x, attributes)
}

# Why x cannot go to Python, or NULL when it can.
refusal <- function(x, path) {
  items <- elements <- 0
  is_plain <- is.null(attributes(x)) && (is.numeric(x) || is.logical(x))
  if (is_plain && length(x) <= limits$elements) return(NULL)
  visit <- function(x, path, depth) {
    kinds <- c("NULL", "logical", "integer", "double", "character", "list")
    if (!typeof(x) %in% kinds || isS4(x))
      return(sprintf("%s is an R %s (%s), which has no Python form.", path, class(x)[1], typeof(x)))
    if (depth > limits$depth)
      return(sprintf("%s is nested more than %d deep.", path, limits$depth))
    attributes <- attributes(x)
    size <- length(if (is.object(x)) unclass(x) else x)
    if (is.list(x)) items <<- items + size else elements <<- elements + size
    if (items > limits$items || elements > limits$elements)
      return(sprintf("%s goes past the limit of %s list items or %s elements.", path,
                     format(limits$items, big.mark = ","), format(limits$elements, big.mark = ",")))
    if (is.character(x) && !all(validUTF8(x) | Encoding(x) == "latin1"))
      return(sprintf("%s holds a string that is not valid UTF-8.", path))
    step <- function(i) {
      name <- attributes[["names"]][i]
      if (isTRUE(nzchar(name))) paste0(path, "$", name) else sprintf("%s[[%d]]", path, i)
    }
    for (i in seq_len(if (is.list(x)) size else 0))
      if (!is.null(why <- visit(.subset2(x, i), step(i), depth + 1))) return(why)
    for (name in names(attributes))
      if (!is.null(why <- visit(attributes[[name]], sprintf("attr(%s, '%s')", path, name), depth + 1)))
        return(why)
    NULL
  }
  visit(x, path, 0)
}

# Evaluates `work` and reports how it went. Conditions lose their class unless caught here.
# The reply is packed into three vectors, since each costs time on its way to Python.
attempt <- function(work, seed = NULL, sample_kind = NULL, keywords = NULL) {
  before <- globalenv()$.Random.seed
  if (!is.null(seed)) {
    on.exit(assign(".Random.seed", before, globalenv()))
    suppressWarnings(set.seed(seed, "Mersenne-Twister", "Inversion", sample_kind))
  }
  warnings <- character()
  note <- function(warning) {
    if (length(warnings) < 10) warnings <<- c(warnings, conditionMessage(warning))
    tryInvokeRestart("muffleWarning")
  }
  answer <- tryCatch(
    {
      value <- withCallingHandlers(work, warning = note)
      why <- refusal(value, "R's result")
      if (is.null(why)) list("value", value) else list("unconvertible", why)
    },
    error = function(error) {
      message <- iconv(enc2utf8(paste(conditionMessage(error), collapse = " ")), sub = "byte")
      exhausted <- grepl("^(cannot allocate|vector memory|memory exhausted|cons memory)", message)
      if (exhausted) list("fault", paste("R ran out of memory:", message))
      else list("error", c(message, class(error)))
    }
  )
  drew <- !identical(before, globalenv()$.Random.seed)
  following <- if (!is.null(seed)) stats::runif(2)
  list(answer[[2]], c(answer[[1]], keywords, warnings), c(length(keywords), drew, following))
}

parsed <- function(text, name) {
  lines <- strsplit(text, "\n", fixed = TRUE)[[1]]
  parse(text = lines, srcfile = srcfilecopy(name, lines), keep.source = TRUE, encoding = "UTF-8")
}

# Gives scripts an environment of their own, and returns its names and the files they source.
load_scripts <- function(key, paths, texts) attempt({
  included <- character()
  shims <- new.env(parent = globalenv())
  scope <- new.env(parent = shims)
  shims$source <- function(file, ...) {
    beside <- file.path(dirname(path), file)
    file <- normalizePath(if (file.exists(beside)) beside else file, mustWork = TRUE)
    included <<- union(included, file)
    connection <- file(file, encoding = "UTF-8-BOM")
    on.exit(close(connection))
    eval(parsed(paste(readLines(connection, warn = FALSE), collapse = "\n"), file), scope)
  }
  for (i in seq_along(paths)) {
    path <- paths[i]
    eval(parsed(texts[i], path), scope)
  }
  scopes[[key]] <- scope
  list(ls(scope, all.names = TRUE), included)
})

load_package <- function(key, name) attempt({
  namespace <- loadNamespace(name)
  scopes[[key]] <- new.env(parent = namespace)
  list(union(ls(namespace, all.names = TRUE), getNamespaceExports(namespace)), character())
})

# The value of a name, or of code. A name is looked up, never parsed.
resolve <- function(key, text, is_code) {
  if (is_code) eval(parsed(text, "<code>"), scopes[[key]]) else get(text, scopes[[key]])
}

evaluate <- function(key, code) attempt(resolve(key, code, TRUE))

# Python's na_rm is R's na.rm, unless the function spells it otherwise.
r_spelling <- function(keywords, f) {
  formal <- names(formals(args(f)))
  plain <- function(names) tolower(gsub("[._]", "", names))
  similar <- formal[match(plain(keywords), plain(formal))]
  dotted <- ifelse(is.na(similar), gsub("_", ".", keywords, fixed = TRUE), similar)
  ifelse(keywords == "" | keywords %in% formal, keywords, dotted)
}

invoke <- function(key, f, arguments, keywords, seed, sample_kind, trace) {
  # Arguments go in as symbols, so that substitute() and error calls stay small.
  symbols <- sprintf("x%d", seq_along(arguments))
  frame <- list2env(`names<-`(arguments, symbols), parent = scopes[[key]])
  call <- lapply(symbols, as.name)
  if (any(nzchar(keywords))) names(call) <- r_spelling(keywords, f)
  run <- function(f) {
    frame$.port <- f
    eval(as.call(c(quote(.port), call)), frame)
  }
  work <- function() if (is.null(trace)) run(f) else traced(f, run, trace[1], trace[2])
  attempt(work(), seed, sample_kind, names(call))
}

# A function that cannot be found is the test's mistake, not an error for Python to match.
find_function <- function(key, text, is_code) {
  tryCatch(
    {
      f <- resolve(key, text, is_code)
      if (is.function(f)) f else sprintf("%s is an R %s, not a function.", text, class(f)[1])
    },
    error = function(error) sprintf("%s gives no R function: %s", text, conditionMessage(error))
  )
}
