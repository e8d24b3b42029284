# Runs one statement of a script as Rscript would, for `pyport compare` and `pyport capture` alike.

# `evaluate` runs the statement, and `show` prints its value. `place` returns the file and the line of
# each statement that is running, outermost first. An error ends the process, unless it `may_fail`.
evaluate_statement <- function(code, may_fail, evaluate, show = show_value, place) {
  noted <- new.env()
  tryCatch(
    withCallingHandlers(
      {
        result <- withVisible(evaluate(code))
        rebind(".Last.value", result$value)
        if (result$visible && !is_updated_in_place(code)) show(result$value)
      },
      warning = function(warning) noted$warning <- conditionMessage(warning),
      error = function(error) noted$places <- unique(c(place(), places_of(sys.calls())))
    ),
    error = function(error) {
      # After a stack overflow, the handler above has had no room to run.
      if (!may_fail) fail_within(if (is.null(noted$places)) place() else noted$places, error, noted$warning)
    }
  )
}

show_value <- function(value) as_users_code(eval(call("print", call("quote", value)), globalenv()))

# data.table prints nothing after :=, but only if it sees that R itself is asking.
is_updated_in_place <- function(code) head_of(code) == "[" && ":=" %in% vapply(as.list(code)[-1], head_of, "")

place_of <- function(srcref) {
  file <- attr(srcref, "srcfile")
  if (is.null(file$path)) file$path <- without_noting(normalizePath(file$filename, "/", mustWork = FALSE))
  list(file = file$path, line = srcref[[1]])
}

# Only the user's own files have been given a path.
places_of <- function(calls) {
  srcrefs <- lapply(calls, attr, "srcref")
  lapply(Filter(function(srcref) !is.null(attr(srcref, "srcfile")$path), srcrefs), place_of)
}

fail_at <- function(line, error, file = job$path) fail_within(list(list(file = file, line = line)), error)

fail_within <- function(places, error, warning = NULL) {
  message <- conditionMessage(error)
  # R names a file that it cannot open only in a warning.
  if (any(startsWith(c(warning, ""), "cannot open"))) message <- paste0(message, ": ", warning)
  is_missing_file <- grepl("No such file|does not exist", message)
  last <- places[[length(places)]]
  callers <- places[-length(places)]
  append_to("failure", list(
    as.integer(last$line), enc2utf8(message), last$file,
    vapply(callers, `[[`, "", "file"), vapply(callers, function(place) as.integer(place$line), 0L),
    if (is_missing_file) getwd() else character()
  ))
  quit("no", 1)
}

# Gives the blocks that rewriting has added the place of the statement that they stand for.
with_srcrefs <- function(code, srcref = NULL) {
  if (!is.call(code) || head_of(code) %in% QUOTING) return(code)
  is_block <- head_of(code) == "{"
  is_added <- is_block && is.null(attr(code, "srcref"))
  if (is_added && !is.null(srcref)) attr(code, "srcref") <- rep(list(srcref), length(code))
  if (head_of(code) == "function" && length(code) > 3) srcref <- code[[4]]
  for (i in inner_calls(code)) code[[i]] <- with_srcrefs(code[[i]], if (is_block) attr(code, "srcref")[[i]] else srcref)
  code
}
