# Notes which site owns each stretch of what the process writes to the terminal.

output <- list2env(list(
  sites = list(), chosen_functions = character(),
  # The sites that are printing, innermost last, and the stretches that have ended.
  owners = list(), prints = list(), count = 0L, unseen = 0L,
  # How much of the standard output has an owner.
  position = 0,
  # The same for the standard error, once the script has named it other than to print a message.
  error_position = NULL
))

note_chosen_function <- function(name) output$chosen_functions <- union(output$chosen_functions, name)

size_of <- function(name) .Internal(file.info(in_scratch(name), FALSE))$size

new_owner <- function(site) list2env(list(site = site, caught = list(), has_text = FALSE, is_whole = TRUE))

innermost_owner <- function() output$owners[[length(output$owners)]]

note_print <- function(owner, file, from, to) {
  output$count <- output$count + 1L
  each <- list(owner = owner, order = output$count, file = file, span = c(from, to))
  append_in(output, "prints", each)
  owner$has_text <- TRUE
}

# Gives what has been written since the last call to the innermost site.
settle_output <- function() {
  flush(stdout())
  settle_errors()
  size <- size_of("output")
  if (size == output$position || !length(output$owners)) return()
  if (size > job$most_output) fail_within(list(current_step()$place), simpleError(job$too_much_output), NULL)
  note_print(innermost_owner(), "output", output$position, size)
  output$position <- size
}

# Any code may now write there, as after sink(stderr()), so all that arrives is output.
claim_errors <- function() if (!are_errors_claimed()) output$error_position <- size_of("errors")

are_errors_claimed <- function() !is.null(output$error_position)

settle_errors <- function() {
  if (!are_errors_claimed() || !length(output$owners)) return()
  size <- size_of("errors")
  if (size > output$error_position) note_print(innermost_owner(), "errors", output$error_position, size)
  output$error_position <- size
}

# A package's messages must not pass for the script's output.
drop_foreign_message <- function(message) {
  if (are_errors_claimed() && !identical(innermost_owner()$f, "message")) tryInvokeRestart("muffleMessage")
}

is_called_from_branch <- function() {
  own <- output$chosen_functions[output$chosen_functions %in% names(defined)]
  length(own) > 0 && any(vapply(sys.calls(), head_of, "") %in% own)
}

# Runs a call of `f` that prints. Of the standard error, only the script's own messages count.
printing <- function(site, code, f = "print", caught = list()) {
  settle_output()
  outer <- output$owners
  owner <- list2env(list(f = f, caught = caught, errors = size_of("errors")), new_owner(site))
  owner$is_chosen <- is_called_from_branch()
  output$owners <- c(outer, owner)
  on.exit({
    settle_output()
    has_message <- f != "print" && !are_errors_claimed() && size_of("errors") > owner$errors
    if (has_message) note_print(owner, "errors", owner$errors, size_of("errors"))
    if (!owner$has_text && f != "print" && output$unseen < job$most_unseen) {
      output$unseen <- output$unseen + 1L
      note_print(owner, "output", 0, 0)
    }
    output$owners <- outer
    # A print method of the script's own has said what the object shows.
    if (owner$has_text) for (each in outer) if (isTRUE(each$is_showing)) each$is_whole <- FALSE
  })
  owner$is_showing <- length(caught) > 0
  with_visibility(withVisible(code))
}

with_visibility <- function(result) if (result$visible) result$value else invisible(result$value)

note_unrounded <- function(value) output$unrounded <- value

catch_value <- function(site, value) {
  outer <- output$owners
  owner <- innermost_owner()
  output$unrounded <- NULL
  if (identical(owner$f, "print")) {
    # What is written while the value is computed does not display it.
    output$owners <- c(outer, new_owner(site))
    on.exit(output$owners <- outer)
    force(value)
    settle_output()
    owner$is_showing <- TRUE
  }
  caught <- list(site, value, output$unrounded)
  append_in(owner, "caught", caught)
  output$unrounded <- NULL
  owner$errors <- size_of("errors")
  value
}

# R holds warnings back, so the script's own are written at once.
show_own_warning <- function(warning) {
  is_shown <- identical(innermost_owner()$f, "warning") && !document$hides_warnings
  if (is_shown) cat(conditionMessage(warning), "\n", file = stderr())
}

# Returns the prints that have ended since the last call, as r_side.py reads them.
taken_prints <- function() {
  prints <- output$prints
  output$prints <- list()
  lapply(prints, function(each) {
    owner <- each$owner
    caught <- lapply(if (owner$is_whole && !is.null(owner$f)) owner$caught, function(caught) {
      list(caught[[1]], stored(caught[[2]], ".printed"), stored(caught[[3]], ".unrounded"))
    })
    list(c(owner$site, each$order, each$span, isTRUE(owner$is_chosen)), each$file, caught)
  })
}
