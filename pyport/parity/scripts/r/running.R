# Runs a script one statement at a time, and writes down what each one did for r_side.py.

DRAWING <- c("par", "layout", "dev.off", "dev.new", "pdf", "png", "postscript", "barplot", "hist",
             "boxplot", "persp", "legend", "palette", "graphics.off", "options", "theme_set")
LOADING <- c("data", "load", "source", "attach")

# The global variables as the last statement left them.
before <- list()
last_seed <- NULL
has_plotted <- FALSE
statement_count <- 0L
trace_room <- NULL
# The time that is left for converting traced values.
trace_seconds <- 0.45

run_script <- function(arguments) {
  job <<- arguments
  trace_room <<- job$script_trace
  most_printed <<- job$most_printed
  watch_reads()
  extend_source()
  for (hook in c("before.plot.new", "before.grid.newpage")) setHook(hook, function() has_plotted <<- TRUE)
  # This also runs if the script quits.
  reg.finalizer(globalenv(), function(env) append_to("ending", list(provenance(), indices)), TRUE)
  if (!is.null(job$seed)) set.seed(job$seed)
  before <<- list(params = revived(job$params))
  last_seed <<- globalenv()$.Random.seed
  run_chunks(run_statement)
}

global_variables <- function() {
  names <- ls(globalenv())
  mget(names[!vapply(names, bindingIsActive, TRUE, globalenv())], globalenv())
}

prepared <- function(code, context) {
  code <- as_main(code)
  is_text <- function_of(code) %in% c(JOINING, FORMATTING, "round", "signif")
  code <- if (is_text) reporting(code, context) else with_prints(code, context)
  is_traced <- any(c("function", LOOPING, "{") %in% all.names(code))
  if (is_traced) rewrite(code, context) else code
}

run_statement <- function(code, srcref, may_fail) {
  statement_count <<- statement_count + 1L
  context <- utils::modifyList(new_context("", srcref), list(spares_one_liners = TRUE, is_top = TRUE))
  without_noting(writeLines(as.character(context$line), in_scratch("progress")))
  note_uses(code)
  has_plotted <<- FALSE
  printed <<- list()
  written <- output_size()
  start_recording(c(pmin(job$statement_trace[1:2], pmax(trace_room, c(1000, 1e6))), job$statement_trace[3]))
  result <- tryCatch(
    {
      result <- withVisible(as_users_code(eval(prepared(code, context), globalenv())))
      save_trace()
      has_printed <- length(printed) > 0
      replace_in_base(".Last.value", result$value)
      if (result$visible) show_value(result$value)
      result
    },
    error = function(error) if (!may_fail) fail_at(context$line, error)
  )
  switch_box$on <- FALSE
  # A function of a package may print its answer itself, and return it invisibly.
  has_spoken <- !is.null(result) && !has_printed && !result$visible && output_size() > written && speaks(code)
  # What is visible may still print nothing, as a data.table does after :=.
  is_shown <- isTRUE(result$visible) && !(has_printed && is_only_text(code)) && !is_updated_in_place(code)
  if (is_shown || has_spoken) note_printed(new_site(code, context), result$value)
  append_to("statements", described(code, srcref, result))
}

show_value <- function(value) {
  reported <- printed
  as_users_code(eval(call("print", call("quote", value)), globalenv()))
  printed <<- reported
}

is_only_text <- function(code) function_of(unpiped(code)) %in% c(JOINING, FORMATTING, "round", "signif")

is_updated_in_place <- function(code) head_of(code) == "[" && ":=" %in% vapply(as.list(code)[-1], head_of, "")

speaks <- function(code) {
  is.call(code) && !function_of(code) %in% c(ASSIGNING, LOOPING, LOADING, SHOWING_ALL, "library", "require",
                                             "suppressMessages", "suppressPackageStartupMessages", "if", "{")
}

output_size <- function() {
  flush(stdout())
  without_noting(file.size(in_scratch("output")))
}

save_trace <- function() {
  trace_room <<- trace_room - c(event_count, bytes_recorded)
  start <- proc.time()[[3]]
  if (event_count) append_to(sprintf("trace-%d", statement_count), recorded(max(trace_seconds / 3, 0.005)))
  trace_seconds <<- trace_seconds - (proc.time()[[3]] - start)
  switch_box$on <- FALSE
}

stored <- function(x, holder) without_noting(with_vectors_stored(x, holder, job$scratch, job$stored_from))

described <- function(code, srcref, result) {
  reads <- through_functions(reads_of(code))
  words <- c(words_in(code), unlist(lapply(mget(reads, defined, ifnotfound = list(NULL)), `[[`, "words")))
  is_plotting <- has_plotted || function_of(code) %in% DRAWING
  values <- c(assigned_values(code, srcref[[1]], reads), lapply(printed, printed_value, is_plotting))
  if (!length(values) && (is_plotting || is_look(code, NULL))) {
    values <- list(new_value(if (is_plotting) "plot" else "look", code_text(code), srcref[[1]], NULL, reads))
  }
  seed <- globalenv()$.Random.seed
  has_moved <- !identical(seed, last_seed)
  last_seed <<- seed
  list(lines = c(srcref[[1]], srcref[[3]]), reads = as.character(reads), words = as.character(words),
       values = values, random_seed = if (has_moved || function_of(code) == "set.seed") seed,
       sets_seed = "set.seed" %in% words)
}

code_text <- function(code) enc2utf8(gsub("\\s+", " ", paste(deparse(code, 200, nlines = 4), collapse = " ")))

new_value <- function(use, name, line, value, sources, shows = "", unrounded = NULL) {
  list(c(use, name, shows), as.integer(line), value, as.character(sources), unrounded)
}

assigned_values <- function(code, line, reads) {
  written <- assignments_in(code, line)
  now <- global_variables()
  # data.table changes its tables in place, where comparing them with themselves shows nothing.
  is_in_place <- any(grepl("^(:=|set[A-Za-z]*)$", all.names(code)))
  has_changed <- function(name) {
    !name %in% names(before) || !identical(now[[name]], before[[name]]) || !is.null(written[[name]]) ||
      (is_in_place && name %in% reads && inherits(now[[name]], "data.table"))
  }
  changed <- setdiff(Filter(has_changed, names(now)), loop_variables(code))
  changed <- changed[order(match(changed, all.names(code)))]
  rm(list = setdiff(ls(held, all.names = TRUE), names(now)), envir = held)
  before <<- now
  is_function <- vapply(now[changed], is.function, TRUE)
  for (name in changed[is_function]) {
    is_written_here <- is_assignment(code) && !is.null(written[[name]])
    note_definition(name, if (is_written_here) code[[3]] else call("function", formals(now[[name]]), body(now[[name]])))
  }
  lapply(changed[!is_function], function(name) {
    is_drawn <- is_plot(now[[name]]) || (is_assignment(code) && function_of(code[[3]]) %in% DRAWING)
    if (is_drawn) return(new_value("plot", name, line, NULL, reads))
    own <- if (is.null(written[[name]])) list(sources = reads, line = line) else written[[name]]
    use <- if (function_of(code) %in% LOADING) "loaded" else "assigned"
    new_value(use, name, own$line, stored(now[[name]], name), through_functions(own$sources))
  })
}

printed_value <- function(each, is_plotting) {
  code <- each$site$code
  name <- code_text(code)
  sources <- through_functions(reads_of(code))
  is_drawn <- is_plot(each$value) || (is_plotting && each$site$is_top && !is.name(code))
  if (is_drawn) return(new_value("plot", name, each$site$line, NULL, sources))
  if (is_look(code, each$value)) return(new_value("look", name, each$site$line, NULL, sources))
  shown <- if (is.null(each$unrounded)) code else code[[2]]
  new_value("printed", name, each$site$line, stored(each$value, ".printed"), sources,
            if (each$site$is_top) shown_variable(shown, each$value) else "",
            if (!is.null(each$unrounded)) stored(each$unrounded, ".printed"))
}
