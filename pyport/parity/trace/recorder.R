# Collects the events that rewritten code reports. events.py describes the roles.

# Rewritten code runs as it was written unless `switch_box$on` is set.
switch_box <- new.env()
switch_box$on <- FALSE

sites <- list()
times_reported <- integer()
indices <- character()
quantities <- character()
# A statement's operands are kept only for its first few runs.
OPERAND_RUNS <- 4L

event_sites <- integer()
event_values <- list()
event_passes <- list()
event_count <- 0L
bytes_recorded <- 0
# The most events, the most bytes, and the most elements in one value.
trace_limits <- c(0, 0, 0)
when_full <- NULL

add_site <- function(name, role, context, reads = character(), parent = 0L) {
  id <- length(sites) + 1L
  sites[[id]] <<- list(c(name, role, context$name, context$file, context$code),
                       c(context$line, parent), as.character(reads))
  times_reported[id] <<- 0L
  id
}

start_recording <- function(limits, on_full = function() NULL) {
  event_sites <<- integer()
  event_values <<- list()
  event_passes <<- list()
  event_count <<- 0L
  times_reported[] <<- 0L
  bytes_recorded <<- 0
  trace_limits <<- limits
  when_full <<- on_full
  switch_box$on <- TRUE
}

elements_in <- function(value) {
  if (is.atomic(value)) return(length(value))
  if (is.list(value)) sum(lengths(unclass(value), use.names = FALSE)) else 0
}

record <- function(site, value, passes) {
  if (!switch_box$on) return()
  elements <- elements_in(value)
  if (elements > trace_limits[3]) value <- emptyenv() else bytes_recorded <<- bytes_recorded + 8 * elements
  event_count <<- event_count + 1L
  event_sites[event_count] <<- site
  event_values[event_count] <<- list(value)
  event_passes[event_count] <<- list(passes)
  if (event_count >= trace_limits[1] || bytes_recorded >= trace_limits[2]) {
    switch_box$on <- FALSE
    when_full()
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
  if (times_reported[site] < OPERAND_RUNS) {
    times_reported[site] <<- times_reported[site] + 1L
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
  values <- event_values
  event_values <<- list()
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
  used <- unique(event_sites[kept])
  list(used, sites[used], event_sites[kept], values[kept], lengths(event_passes[kept]),
       as.integer(unlist(event_passes[kept])), indices, quantities, is_complete)
}
