# Collects the events that rewritten code reports. events.py describes the roles.

# Rewritten code runs as it was written unless `switch_box$on` is set.
switch_box <- new.env()
switch_box$on <- FALSE

# A statement's operands are kept only for its first few runs.
OPERAND_RUNS <- 4L

recorder <- list2env(list(
  sites = list(), times_reported = integer(), indices = character(), quantities = character(),
  events = list(), event_count = 0L, bytes_recorded = 0,
  # The most events, the most bytes, and the most elements in one value.
  trace_limits = c(0, 0, 0), when_full = NULL
))

add_site <- function(name, role, context, reads = character(), parent = 0L) {
  texts <- c(name, role, context$name, context$file, context$code)
  append_in(recorder, "sites", list(texts, c(context$line, parent), as.character(reads)))
}

start_recording <- function(limits, on_full = function() NULL) {
  recorder$events <- list()
  recorder$event_count <- 0L
  recorder$times_reported <- integer()
  recorder$bytes_recorded <- 0
  recorder$trace_limits <- limits
  recorder$when_full <- on_full
  switch_box$on <- TRUE
}

elements_in <- function(value) {
  if (is.atomic(value)) return(length(value))
  if (is.list(value)) sum(lengths(unclass(value), use.names = FALSE)) else 0
}

record <- function(site, value, passes) {
  if (!switch_box$on) return()
  elements <- elements_in(value)
  is_too_long <- elements > recorder$trace_limits[3]
  if (is_too_long) value <- emptyenv() else recorder$bytes_recorded <- recorder$bytes_recorded + 8 * elements
  recorder$event_count <- append_in(recorder, "events", list(site = site, value = value, passes = passes))
  if (recorder$event_count >= recorder$trace_limits[1] || recorder$bytes_recorded >= recorder$trace_limits[2]) {
    switch_box$on <- FALSE
    recorder$when_full()
  }
}

held_value <- function() {
  value <- switch_box$value
  switch_box$value <- NULL
  value
}

# `variable` gives the whole of what a part has been assigned to.
report <- function(site, passes, variable = value) {
  value <- held_value()
  record(site, variable, passes)
  invisible(value)
}

report_operand <- function(site) {
  value <- held_value()
  times <- sum(recorder$times_reported[site], na.rm = TRUE)
  if (times < OPERAND_RUNS) {
    recorder$times_reported[site] <- times + 1L
    record(site, value, NULL)
  }
  value
}

report_result <- function(site) {
  result <- held_value()
  record(site, result$value, NULL)
  if (result$visible) result$value else invisible(result$value)
}

count_pass <- function(counter) counter$passes <- counter$passes + 1L

report_filled <- function(site, name, where) {
  if (exists(name, where)) record(site, get(name, where), NULL)
}

# Ends the recording, and returns it as in_r.py reads it. It leaves out the events that it has not
# converted after `seconds`.
recorded <- function(seconds = Inf) {
  is_complete <- switch_box$on
  switch_box$on <- FALSE
  events <- recorder$events
  recorder$events <- list()
  values <- lapply(events, `[[`, "value")
  kept <- seq_along(values)
  deadline <- proc.time()[[3]] + seconds
  is_plain <- vapply(values, function(x) is.null(attributes(x)) && (is.numeric(x) || is.logical(x)), TRUE)
  for (i in which(!is_plain)) {
    if (proc.time()[[3]] > deadline) {
      kept <- seq_len(i - 1)
      is_complete <- FALSE
      break
    }
    values[i] <- list(tryCatch(portable(values[[i]]), error = function(error) opaque(emptyenv())))
  }
  sites <- vapply(events[kept], `[[`, 0L, "site")
  passes <- lapply(events[kept], `[[`, "passes")
  used <- unique(sites)
  list(used, recorder$sites[used], sites, values[kept], lengths(passes),
       as.integer(unlist(passes)), recorder$indices, recorder$quantities, is_complete)
}
