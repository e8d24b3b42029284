# Runs a function with every assignment in its body reported.

# The assignments in f's source, in order, each with its code and line.
written_assignments <- function(f) {
  data <- utils::getParseData(f, includeText = NA)
  span <- attr(f, "srcref")
  operators <- data[data$token %in% c("LEFT_ASSIGN", "RIGHT_ASSIGN", "EQ_ASSIGN"), ]
  operators <- operators[operators$line1 >= span[1] & operators$line1 <= span[3], ]
  text <- utils::getParseText(data, operators$parent)
  list(text = text, line = data[as.character(operators$parent), "line1"],
       key = vapply(text, function(code) deparse1(str2lang(code)), ""))
}

traced <- function(f, run, max_events, max_bytes) {
  if (is.primitive(f)) return(list(events = list(), subscripts = character(), complete = TRUE))
  if (is.null(attr(f, "srcref")) || is.null(utils::getParseData(f)))
    f <- eval(parsed(paste(deparse(f), collapse = "\n"), "<deparsed>"), environment(f))
  written <- written_assignments(f)
  file <- basename(utils::getSrcFilename(f))
  events <- list()
  passes <- integer()
  subscripts <- character()
  bytes <- 0
  complete <- TRUE

  report <- function(result, value, name, site, depth, indexed) {
    force(result)
    complete <<- complete && length(events) < max_events && bytes < max_bytes
    if (!complete) stop("The trace is full.")
    known <- is.null(refusal(value, name))
    if (known) bytes <<- bytes + utils::object.size(value)
    events[[length(events) + 1]] <<- list(
      name, if (known) list(value), file, written$line[site], written$text[site],
      passes[seq_len(depth)], indexed
    )
    invisible(result)
  }
  count_pass <- function(depth, step) passes[depth] <<- if (step) passes[depth] + 1L else 0L

  instrument <- function(code, depth) {
    head <- if (is.name(code[[1]])) as.character(code[[1]]) else ""
    if (head %in% c("function", "quote", "bquote", "substitute", "expression", "~", "local"))
      return(code)
    if (head %in% c("[", "[[")) subscripts <<- union(subscripts, all.vars(code[-2]))
    is_loop <- head %in% c("for", "while", "repeat")
    site <- if (head %in% c("<-", "=")) match(deparse1(code), written$key) else NA
    if (!is.na(site)) written$key[site] <<- ""
    target <- if (!is.na(site)) code[[2]]
    last <- length(code)
    for (i in seq_len(last)[-1])
      if (is.call(code[[i]])) code[[i]] <- instrument(code[[i]], depth + (is_loop && i == last))
    if (is_loop) {
      code[[last]] <- call("{", as.call(list(count_pass, depth + 1, TRUE)), code[[last]])
      return(call("{", as.call(list(count_pass, depth + 1, FALSE)), code))
    }
    if (is.na(site)) return(code)
    indexed <- is.call(target)
    while (is.call(target)) target <- target[[2]]
    as.call(list(report, code, as.name(target), as.character(target), site, depth, indexed))
  }

  if (is.call(body(f))) body(f) <- instrument(body(f), 0)
  # Whatever ran before an error is still worth comparing.
  try(run(f), silent = TRUE)
  list(events = events, subscripts = subscripts, complete = complete)
}
