# Notes each call of a watched function: its arguments, the random stream, and how it ended.
#
# An argument in R is a promise, which is evaluated only when the function first uses it. So nothing
# is evaluated here. The promises are copied on entry, and read on exit if they have been kept.

capturing <- list2env(list(
  # The calls that have begun and not ended, innermost last.
  open_calls = list(),
  # While this is set, calls come from these helpers themselves.
  is_busy = FALSE,
  # How many calls have been looked at.
  clock = 0,
  # The functions that have been found, with the package of each or "", and with their marked lines.
  homes = character(), coverage = list(),
  # The lines of the script's statements that define functions or load code.
  definitions = integer()
))
# For each function, how many calls there were, and for each reason, how many were left out.
tallies <- new.env()
# For each line of code that calls a watched function, how often it has.
call_sites <- new.env()
NO_VALUE <- new.env()

leave_out <- function(...) stop(errorCondition(sprintf(...), class = "pyport_left_out"))

count_call <- function(name, reason = "calls") {
  tally <- tallies[[name]]
  tally[reason] <- sum(tally[reason], 1, na.rm = TRUE)
  tallies[[name]] <- tally
}

# A line in a loop is looked at less and less often.
is_sampled <- function(name, call) {
  site <- substr(paste(name, deparse(call, 200, nlines = 1)), 1, 300)
  count <- call_sites[[site]] <- sum(call_sites[[site]], 1)
  count <= job$calls_a_site || count %% 2^floor(log2(count) - 4) == 0
}

enter_call <- function(watched, frame, call, caller) {
  if (capturing$is_busy || isTRUE(journal$is_busy)) return()
  if (job$direct && !identical(topenv(caller), globalenv())) return()
  capturing$is_busy <- TRUE
  on.exit(capturing$is_busy <- FALSE)
  count_call(watched$name)
  if (!is_sampled(watched$name, call)) return(count_call(watched$name, "they repeat a line in a loop"))
  capturing$clock <- capturing$clock + 1
  state <- list2env(list(watched = watched, frame = frame, seed = globalenv()$.Random.seed,
                         held = new.env(parent = baseenv()), clock = capturing$clock))
  # Under a sink, what the call prints cannot be seen.
  if (sink.number() == 0) state$output <- output_size()
  state$tags <- tryCatch(names(match.call(function(...) NULL, call, envir = caller)), error = function(e) NULL)
  is_given <- function(name) name == "..." || !eval(call_of(missing, as.name(name)), frame)
  state$given <- as.character(Filter(is_given, watched$formals))
  .Internal(importIntoEnv(state$held, state$given, frame, state$given))
  if (!watched$reads_code) for (name in setdiff(state$given, "...")) watch_promise(state, name)
  append_in(capturing, "open_calls", state)
}

output_size <- function() {
  was_busy <- capturing$is_busy
  capturing$is_busy <- TRUE
  on.exit(capturing$is_busy <- was_busy)
  flush(stdout())
  without_noting(file.size(in_scratch("output")))
}

# An argument such as rnorm(10) draws after the call has begun, and those draws are not the
# function's own. Nor is what an argument prints.
watch_promise <- function(state, name) {
  force(name)
  delayedAssign(name, assign.env = state$frame, {
    before <- globalenv()$.Random.seed
    start <- output_size()
    value <- state$held[[name]]
    if (length(state$output)) state$output <- c(state$output, start, output_size())
    # The function may go on to change a data.table in place.
    if (inherits(value, "data.table")) state$held[[name]] <- structure(data.table::copy(value), pyport_copy = TRUE)
    after <- globalenv()$.Random.seed
    if (identical(before, state$seed)) state$seed <- after
    else if (!identical(before, after)) state$is_tangled <- TRUE
    value
  })
}

open_call_in <- function(frame) Position(function(x) identical(x$frame, frame), capturing$open_calls, right = TRUE)

error_handler <- function(frame) {
  force(frame)
  function(error) {
    at <- if (!capturing$is_busy) open_call_in(frame) else NA
    if (!is.na(at)) assign("error", error, capturing$open_calls[[at]])
  }
}

leave_call <- function(frame, value) {
  force(value)
  if (capturing$is_busy || !length(capturing$open_calls)) return()
  capturing$is_busy <- TRUE
  on.exit(capturing$is_busy <- FALSE)
  at <- open_call_in(frame)
  if (is.na(at)) return()
  state <- capturing$open_calls[[at]]
  capturing$open_calls <- capturing$open_calls[seq_len(at - 1)]
  tryCatch(
    suppressWarnings(append_to("calls", described_call(state, value))),
    pyport_left_out = function(reason) count_call(state$watched$name, conditionMessage(reason)),
    error = function(error) {
      count_call(state$watched$name, sprintf("converting them failed (%s)", conditionMessage(error)))
    }
  )
}

# R has no function that says this. When serialized, a promise that has not been evaluated is the
# bytes 5, 4, 0, 0 and then a mark for its environment.
is_evaluated <- function(name, where) {
  alone <- new.env(hash = FALSE, parent = emptyenv())
  .Internal(importIntoEnv(alone, "x", where, name))
  bytes <- serialize(alone, NULL, xdr = FALSE, refhook = function(x) if (!identical(x, alone)) "")
  starts <- grepRaw(as.raw(c(5, 4, 0, 0)), bytes, fixed = TRUE, all = TRUE)
  !any(bytes[starts + 4] >= as.raw(241))
}

value_of <- function(code, name, held) {
  if (!is_evaluated(name, held)) leave_out("R never evaluated an argument")
  eval(code, held)
}

dots_of <- function(held) {
  codes <- as.list(eval(quote(substitute(list(...))), held))[-1]
  if (any(vapply(codes, identical, TRUE, quote(expr = )))) leave_out("an argument is empty")
  values <- if (any(vapply(codes, is.language, TRUE))) value_of(quote(list(...)), "...", held) else codes
  tags <- if (is.null(names(values))) character(length(values)) else names(values)
  Map(function(tag, value) list(name = tag, is_named = nzchar(tag), value = value), tags, values, USE.NAMES = FALSE)
}

# Each argument that was given, with its name and whether the call named it.
arguments_of <- function(state) {
  arguments <- list()
  tags <- setdiff(as.character(state$tags), "")
  for (name in state$given) {
    if (name == "...") {
      arguments <- c(arguments, dots_of(state$held))
      next
    }
    code <- eval(call_of(substitute, as.name(name)), state$held)
    # The answer did not depend on this one, and a port has a default for it too.
    is_idle <- name %in% state$watched$optional && !state$watched$reads_code && !is_evaluated(name, state$held)
    is_named <- name %in% tags || any(startsWith(name, setdiff(tags, state$watched$formals)))
    # After a gap, an argument is no longer in its place.
    has_gap <- match(name, state$watched$formals) > length(arguments) + 1
    if (is_idle) next
    value <- if (is.language(code)) value_of(as.name(name), name, state$held) else code
    arguments <- c(arguments, list(list(name = name, is_named = is_named || has_gap, value = value)))
  }
  arguments
}

DRAWS <- c(
  paste0("r", c("beta", "binom", "cauchy", "chisq", "exp", "f", "gamma", "geom", "hyper", "lnorm", "logis", "multinom",
                "nbinom", "norm", "pois", "t", "unif", "weibull")),
  "sample", "sample.int", "jitter"
)

# The code of the arguments that watch_promise has not seen being evaluated.
unwatched_code <- function(state) {
  unwatched <- if (state$watched$reads_code) state$given else intersect(state$given, c("...", state$watched$bypassed))
  eval(call_of(substitute, as.call(lapply(c("list", unwatched), as.name))), state$held)
}

# Where each stretch of the call's own output starts and ends, or NULL if that is not known.
own_output <- function(state) {
  if (is.null(state$output)) return(NULL)
  bounds <- c(state$output, output_size())
  if (bounds[1] == bounds[length(bounds)]) return(bounds)
  code <- unwatched_code(state)
  is_silent <- function(name) is.primitive(get0(name, baseenv()))
  if (all(vapply(setdiff(all.names(code), all.vars(code)), is_silent, TRUE))) bounds
}

# Where the stream stood before the function's own draws, or NULL if it made none.
seed_before <- function(state) {
  if (identical(state$seed, globalenv()$.Random.seed)) return(NULL)
  if (isTRUE(state$is_tangled) || any(all.names(unwatched_code(state)) %in% DRAWS)) {
    leave_out("the draws of an argument cannot be told from the function's")
  }
  state$seed
}

as_it_was_given <- function(value) {
  if (!inherits(value, "data.table")) return(value)
  if (is.null(attr(value, "pyport_copy"))) leave_out("a data.table among the arguments may have been changed")
  `attr<-`(value, "pyport_copy", NULL)
}

described_call <- function(state, value) {
  has_failed <- identical(value, NO_VALUE)
  if (has_failed && is.null(state$error)) leave_out("they ended with neither a value nor an error")
  arguments <- arguments_of(state)
  if (has_failed) value <- c(enc2utf8(paste(conditionMessage(state$error), collapse = " ")), class(state$error))
  values <- lapply(lapply(arguments, `[[`, "value"), as_it_was_given)
  if (sum(vapply(c(values, list(value)), elements_in, 0)) > job$most_elements) {
    leave_out("they hold more than %s elements", format(job$most_elements, big.mark = ","))
  }
  seed <- seed_before(state)
  list(name = state$watched$name, names = vapply(arguments, `[[`, "", "name"),
       are_named = vapply(arguments, `[[`, TRUE, "is_named"), values = lapply(values, portable, "An argument"),
       has_failed = has_failed, value = portable(value), seed = seed,
       seed_after = if (!is.null(seed)) globalenv()$.Random.seed, output = own_output(state),
       marks = marks_since(state$watched$coverage, state$clock))
}
