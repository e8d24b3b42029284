# Works out, from its code alone, which variables a statement sets and reads.

is_assignment <- function(code) head_of(code) %in% ASSIGNING && length(code) == 3

# The variables that `code` reads. Unlike all.vars, it leaves out what follows $, and the
# arguments and local variables of functions.
reads_of <- function(code) {
  if (is.name(code)) return(setdiff(as.character(code), ""))
  if (!is.call(code)) return(character())
  head <- head_of(code)
  if (head %in% c("::", ":::", "library", "require", "rm", "data")) return(character())
  if (head %in% c("$", "@")) return(reads_of(code[[2]]))
  if (head == "function") return(reads_of_function(code[[2]], code[[3]]))
  if (head == "for") return(union(reads_of(code[[3]]), setdiff(reads_of(code[[4]]), as.character(code[[2]]))))
  if (is_assignment(code) && !is.call(code[[2]])) return(reads_of(code[[3]]))
  named <- if (head %in% c("get", "mget") && length(code) > 1 && is.character(code[[2]])) code[[2]]
  if (function_of(code) %in% c("glue", "str_glue")) {
    slots <- unlist(lapply(Filter(is.character, as.list(code)), function(x) regmatches(x, gregexpr("\\{.*?\\}", x))))
    named <- unlist(regmatches(slots, gregexpr("[[:alpha:]][[:alnum:]._]*", slots)))
  }
  unique(c(named, unlist(lapply(as.list(code), reads_of), use.names = FALSE)))
}

reads_of_function <- function(formals, body) {
  is_local <- function(call) {
    is_plain <- is_assignment(call) && head_of(call) != "<<-" && !is.call(call[[2]])
    is_plain && !variable_of(call[[2]]) %in% reads_of(call[[3]])
  }
  locals <- vapply(Filter(is_local, parts_of(body)), function(call) variable_of(call[[2]]), "")
  reads <- c(reads_of(body), unlist(lapply(as.list(formals), reads_of), use.names = FALSE))
  setdiff(reads, c(names(formals), locals))
}

# For each variable that `code` assigns to, the variables that decide its value and the line of
# the last assignment.
assignments_in <- function(code, line, conditions = character(), found = new.env()) {
  head <- head_of(code)
  if (!is.call(code) || head %in% c("function", "local", QUOTING)) return(found)
  if (head %in% c("if", "while")) conditions <- c(conditions, reads_of(code[[2]]))
  if (head == "for") conditions <- c(conditions, reads_of(code[[3]]))
  name <- if (is_assignment(code) || head == "%<>%") variable_of(code[[2]]) else ""
  if (nzchar(name)) {
    found[[name]] <- list(sources = union(found[[name]]$sources, c(reads_of(code), conditions)), line = line)
  }
  # An assignment in another call's arguments may well be made somewhere else.
  if (head %in% c("{", "(", "if", LOOPING, ASSIGNING, "print", setdiff(RUNNING, c("with", "replicate")))) {
    srcrefs <- if (head == "{") attr(code, "srcref")
    for (i in inner_calls(code)) {
      assignments_in(code[[i]], if (is.null(srcrefs)) line else srcrefs[[i]][[1]], conditions, found)
    }
  }
  found
}

loop_variables <- function(code) {
  vapply(Filter(function(call) head_of(call) == "for", parts_of(code)), function(call) as.character(call[[2]]), "")
}

# The names and strings in `code`, and the functions that it calls or pipes into.
outline_of <- function(code) {
  parts <- parts_of(code)
  list(words = unique(as.character(Filter(function(part) is.name(part) || is.character(part), parts))),
       calls = vapply(Filter(is.call, parts), function(call) function_of(unpiped(call)), ""))
}

# The script's functions, each with the variables that it reads and the words in it.
defined <- new.env()

# `code` is the definition as it was written, if that is known.
note_definition <- function(name, code, f) {
  is_written <- head_of(code) == "function"
  if (is.null(code)) code <- call("function", formals(f), body(f))
  defined[[name]] <- c(outline_of(code), list(reads = reads_of(code), body = if (is_written) code[[3]]))
  NULL
}

# Adds what the script's functions among `names` read, and what those that they call do.
through_functions <- function(names) {
  names <- as.character(names)
  repeat {
    reached <- union(names, unlist(lapply(mget(names, defined, ifnotfound = list(NULL)), `[[`, "reads")))
    if (length(reached) == length(names)) return(names)
    names <- reached
  }
}
