# Runs a script one statement at a time, and writes down what each one did for r_side.py.

run <- list2env(list(
  # The statements that have begun, innermost last: `source` and procedures have their own.
  steps = list(), count = 0L, plots = 0L, seed = NULL,
  # The time that is left for converting traced values.
  trace_seconds = 0.45
))

run_script <- function(arguments) {
  list2env(arguments, job)
  run$trace_room <- job$script_trace
  watch_reads()
  start_journal()
  extend_source()
  observe_what_is_sourced()
  # A script that looks at the code of functions must find it as it was written.
  run$reads_functions <- any(grepl("\\b(body|Deriv|dput|dump|deparse(?!\\(substitute))\\(", job$text, perl = TRUE))
  for (hook in c("before.plot.new", "before.grid.newpage")) setHook(hook, function() run$plots <- run$plots + 1L)
  # This also runs if the script quits.
  reg.finalizer(globalenv(), onexit = TRUE, function(env) {
    end_steps(0)
    append_to("ending", list(provenance(), recorder$indices, output$sites))
  })
  if (!is.null(job$seed)) set.seed(job$seed)
  run$seed <- globalenv()$.Random.seed
  run$globals <- new_scope(globalenv(), "")
  run$globals$before <- list(params = document_params())
  run_chunks(run_statement)
}

current_step <- function() run$steps[[length(run$steps)]]

# Begins a statement, and ends the one before it, which was at the same `depth`.
begin_step <- function(code, srcref, scope, depth) {
  end_steps(depth - 1)
  context <- new_context(scope$procedure, srcref)
  context$path <- place_of(srcref)$file
  context$spares_functions <- run$reads_functions
  without_noting(if (depth == 1) writeLines(as.character(context$line), in_scratch("progress")))
  note_uses(code)
  settle_output()
  site <- new_site(code, context, "foreign")
  run$steps[[depth]] <- list2env(list(code = code, scope = scope, site = site, place = place_of(srcref),
                                      owners = output$owners))
  output$owners <- c(output$owners, new_owner(site))
  start_recording(c(pmin(job$statement_trace[1:2], pmax(run$trace_room, c(1000, 1e6))), job$statement_trace[3]))
  context
}

end_steps <- function(depth) {
  while (length(run$steps) > depth) {
    step <- current_step()
    run$count <- run$count + 1L
    save_trace()
    settle_output()
    append_to("statements", described(step))
    output$owners <- step$owners
    run$steps[[length(run$steps)]] <- NULL
  }
}

prepared <- function(code, context) {
  code <- as_main(with_prints(code, context))
  if (any(c("function", LOOPING, "{") %in% all.names(code))) with_srcrefs(rewrite(code, context)) else code
}

observe_what_is_sourced <- function() {
  evaluate <- function(statement, envir) {
    srcref <- attr(statement, "srcref")[[1]]
    if (is.null(srcref) || !length(run$steps)) return(eval(statement, envir))
    depth <- length(run$steps) + 1
    scope <- if (identical(envir, globalenv())) run$globals else current_step()$scope
    context <- begin_step(statement[[1]], srcref, scope, depth)
    result <- withVisible(with_procedure_open(statement[[1]], eval(prepared(statement[[1]], context), envir)))
    end_steps(depth - 1)
    with_visibility(result)
  }
  f <- source
  body(f) <- do.call(substitute, list(body(f), list(eval = evaluate)))
  rebind("source", f)
}

# The script's function that a statement calls for its effects alone, or its `main`.
procedure_of <- function(code) {
  is_wrapper <- head_of(code) %in% c("invisible", "{") && length(code) == 2
  if (is_wrapper || is_main_guard(code)) return(procedure_of(code[[if (is_wrapper) 2 else 3]]))
  if (is_assignment(code) && head_of(code[[3]]) == "main") return("main")
  head_of(code)
}

# While `work` runs, the statements of a procedure's first call are steps of their own.
with_procedure_open <- function(code, work) {
  name <- procedure_of(code)
  written <- if (nzchar(name)) defined[[name]]$body
  f <- if (head_of(written) == "{") get0(name, globalenv(), "function", inherits = FALSE)
  if (is.null(attr(written, "srcref")) || is.null(f) || length(body(f)) != length(written)) return(work)
  defined[[name]]$body <- NULL
  depth <- length(run$steps) + 1
  caller_reads <- reads_of(code)
  opened <- new.env()
  mark <- function(i, frame) {
    assign(name, f, globalenv())
    if (is.null(opened$scope)) opened$scope <- new_scope(frame, name, names(formals(f)), caller_reads)
    begin_step(written[[i]], attr(written, "srcref")[[i]], opened$scope, depth)
  }
  marked <- body(f)
  for (i in seq_along(marked)[-1]) {
    statement <- marked[[i]]
    if (procedure_of(written[[i]]) %in% names(defined)) {
      statement <- call_of(with_procedure_open, call("quote", written[[i]]), statement)
    }
    marked[[i]] <- call("{", call_of(mark, i, quote(environment())), statement)
  }
  assign(name, as.function(c(formals(f), with_srcrefs(marked)), environment(f)), globalenv())
  on.exit(assign(name, f, globalenv()))
  result <- withVisible(work)
  end_steps(depth - 1)
  with_visibility(result)
}

run_statement <- function(code, srcref, may_fail) {
  block <- if (is_main_guard(code) && head_of(code[[3]]) == "{") code[[3]]
  if (length(attr(block, "srcref")) && isTRUE(eval(as_main(code)[[2]], globalenv()))) {
    for (i in seq_along(block)[-1]) run_statement(block[[i]], attr(block, "srcref")[[i]], may_fail)
    return()
  }
  context <- begin_step(code, srcref, run$globals, 1)
  found <- no_findings()
  is_formatted <- function_of(code) %in% setdiff(c(JOINING, FORMATTING, TABULATING, ROUNDING), PRINTING)
  evaluate <- function(code) {
    ready <- if (is_formatted) catching(code, context, found) else prepared(code, context)
    withCallingHandlers(
      with_procedure_open(code, as_users_code(eval(ready, globalenv()))),
      warning = show_own_warning, message = drop_foreign_message
    )
  }
  show <- function(value) {
    caught <- if (is_formatted) innermost_owner()$caught else list(list(current_step()$site, value, NULL))
    printing(new_site(code, context, style_of(found), found$wording), show_value(value), caught = caught)
  }
  evaluate_statement(code, may_fail, evaluate, show, function() lapply(run$steps, function(step) step$place))
  end_steps(0)
}

save_trace <- function() {
  run$trace_room <- run$trace_room - c(recorder$event_count, recorder$bytes_recorded)
  start <- proc.time()[[3]]
  if (recorder$event_count) append_to(sprintf("trace-%d", run$count), recorded(max(run$trace_seconds / 3, 0.005)))
  run$trace_seconds <- run$trace_seconds - (proc.time()[[3]] - start)
  start_recording(c(0, 0, 0))
  switch_box$on <- FALSE
}
