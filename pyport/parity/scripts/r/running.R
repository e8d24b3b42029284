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
# Whether the script looks at the code of functions, which must then stay as it was written.
reads_functions <- FALSE
# The context of the statement that is running.
running <- NULL
# The time that is left for converting traced values.
trace_seconds <- 0.45

run_script <- function(arguments) {
  job <<- arguments
  trace_room <<- job$script_trace
  most_printed <<- job$most_printed
  watch_reads()
  extend_source()
  prepare_what_is_sourced()
  codes <- vapply(job$chunks, `[[`, "", "code")
  reads_functions <<- any(grepl("\\b(body|Deriv|dput|dump|deparse(?!\\(substitute))\\(", codes, perl = TRUE))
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

# Code from another file reports what it prints too, at the line of the statement that runs it.
prepare_what_is_sourced <- function() {
  evaluate <- function(statement, envir) {
    context <- utils::modifyList(running, list(is_elsewhere = TRUE, is_top = FALSE))
    eval(as.expression(lapply(as.list(statement), with_prints, context)), envir)
  }
  f <- source
  body(f) <- do.call(substitute, list(body(f), list(eval = evaluate)))
  replace_in_base("source", f)
}

run_statement <- function(code, srcref, may_fail) {
  statement_count <<- statement_count + 1L
  context <- utils::modifyList(new_context("", srcref), list(spares_functions = reads_functions, is_top = TRUE))
  running <<- context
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
      before_showing <- length(printed)
      if (result$visible) show_value(result$value)
      result
    },
    error = function(error) if (!may_fail) fail_at(context$line, error)
  )
  switch_box$on <- FALSE
  if (isTRUE(result$visible)) {
    # A print method of the script's own has reported just what it shows.
    is_reported <- length(printed) > before_showing || (has_printed && is_only_text(code))
    # What is visible may still print nothing, as a data.table does after :=.
    if (!is_reported && !is_updated_in_place(code)) note_printed(new_site(code, context), result$value)
  } else if (!is.null(result) && !has_printed && !has_plotted && speaks(code)) {
    note_spoken(new_site(code, context), result$value, written)
  }
  append_to("statements", described(code, srcref, result))
}

show_value <- function(value) as_users_code(eval(call("print", call("quote", value)), globalenv()))

# A function of a package may print its answer itself, and return that or nothing invisibly.
note_spoken <- function(site, value, written) {
  if (output_size() == written) return()
  if (!is.null(value)) return(note_printed(site, value))
  output <- without_noting(readBin(in_scratch("output"), "raw", output_size()))
  text <- rawToChar(utils::head(output[seq_along(output) > written], 200))
  is_own <- function_of(site$code) %in% ls(defined)
  if (!is_own && grepl("[0-9]", text, useBytes = TRUE)) note_printed(site, emptyenv())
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
  values <- c(assigned_values(code, srcref[[1]], reads), lapply(printed, printed_value, srcref[[1]]))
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

new_value <- function(use, name, line, value, sources, shows = "", unrounded = NULL, label = "") {
  list(enc2utf8(c(use, name, shows, label)), as.integer(line), value, as.character(sources), unrounded)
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
    is_drawn <- is_plot(now[[name]]) || (has_plotted && is_empty_handed(now[[name]])) || (is_assignment(code) && function_of(code[[3]]) %in% DRAWING)
    if (is_drawn) return(new_value("plot", name, line, NULL, reads))
    own <- if (is.null(written[[name]])) list(sources = reads, line = line) else written[[name]]
    use <- if (function_of(code) %in% LOADING) "loaded" else "assigned"
    new_value(use, name, own$line, stored(now[[name]], name), through_functions(own$sources))
  })
}

printed_value <- function(each, line) {
  code <- each$site$code
  name <- code_text(code)
  sources <- through_functions(reads_of(code))
  line <- c(each$site$line, line)[1]
  is_drawn <- is_plot(each$value) || function_of(code) %in% DRAWING
  if (is_drawn) return(new_value("plot", name, line, NULL, sources))
  if (is_empty_handed(each$value) || is_look(code, each$value)) return(new_value("look", name, line, NULL, sources))
  shown <- if (is.null(each$unrounded)) code else code[[2]]
  new_value("printed", name, line, stored(each$value, ".printed"), sources,
            if (each$site$is_top) shown_variable(shown, each$value) else "",
            if (!is.null(each$unrounded)) stored(each$unrounded, ".printed"), each$site$label)
}
