# Rewrites R code so that it reports its assignments to trace_recorder.R.

QUOTING <- c("quote", "bquote", "substitute", "expression", "alist", "~", "expr", "quo", "deparse")
# These run a block in braces as it stands. Another function might look at the block's code.
RUNNING <- c("replicate", "local", "system.time", "tryCatch", "try", "suppressWarnings",
             "suppressMessages", "invisible", "switch", "with", "%do%")
# These only use their arguments' values.
ARITHMETIC <- c("+", "-", "*", "/", "^", "(", "%*%", "%%", "%/%", "sum", "mean", "sd", "var", "median",
                "sqrt", "abs", "log", "exp", "round", "max", "min", "cumsum", "sort", "rev", "t")
QUANTIFYING <- c("*", "/", "^", "sum", "mean", "sd", "var", "cor", "cov")
# These must be called by the function itself, not from within another call.
UNWRAPPABLE <- c("UseMethod", "NextMethod", "standardGeneric", "on.exit", "stop", "Recall", "break", "next")
ASSIGNING <- c("<-", "=", "<<-")
LOOPING <- c("for", "while", "repeat")

head_of <- function(code) if (is.call(code) && is.name(code[[1]])) as.character(code[[1]]) else ""

call_of <- function(f, ...) as.call(list(f, ...))

if_recording <- function(traced, original) call("if", call("$", switch_box, quote(on)), traced, original)

# Evaluates `code` and then calls `f`, which finds its value in `switch_box`. Passing `code` as an
# argument would add a frame, which sys.call() would see and deep recursion would pay for.
after_holding <- function(code, f, ...) call("{", call_of(`[[<-`, switch_box, "value", code), call_of(f, ...))

passes_of <- function(context) {
  as.call(c(quote(c), lapply(context$counters, function(counter) call("$", counter, quote(passes)))))
}

# The positions of a call's arguments that are calls themselves.
inner_calls <- function(code) Filter(function(i) is.call(code[[i]]), seq_along(code)[-1])

# `context` says where code stands: its function, file, line, text, and how many loops are around it.
new_context <- function(name, srcref) {
  at_source(list(name = name, file = "<code>", line = 1L, code = "", lines = "", depth = 0L,
                 wraps_results = TRUE), srcref)
}

at_source <- function(context, srcref) {
  if (!inherits(srcref, "srcref")) return(context)
  context$file <- basename(attr(srcref, "srcfile")$filename)
  context$line <- srcref[[1]]
  context$lines <- as.character(srcref)
  context$code <- trimws(context$lines[1])
  context
}

# R keeps no source for a statement outside braces, so it is looked for in the one around it.
at_unbraced <- function(context, code) {
  context$code <- deparse(code, 200, nlines = 1)
  start <- gsub(" ", "", substr(context$code, 1, 12))
  found <- grep(start, gsub(" ", "", context$lines), fixed = TRUE)
  if (length(found)) {
    context$line <- context$line + found[1] - 1L
    context$lines <- context$lines[found[1]:length(context$lines)]
  }
  context
}

variable_of <- function(target) {
  while (is.call(target) && length(target) > 1) target <- target[[2]]
  if (is.name(target) || is.character(target)) as.character(target) else ""
}

# Notes how `code` uses its variables, which tells positions from quantities.
note_uses <- function(code) {
  for (call in Filter(is.call, parts_of(code))) {
    head <- head_of(call)
    if (head %in% c("[", "[[")) recorder$indices <- union(recorder$indices, all.vars(call[-2]))
    if (head %in% c("for", "while")) recorder$indices <- union(recorder$indices, counters_of(call))
    if (head %in% QUANTIFYING) {
      recorder$quantities <- union(recorder$quantities, as.character(Filter(is.name, as.list(call)[-1])))
    }
  }
}

# A while loop's counter is a variable of its condition to which the loop adds 1.
counters_of <- function(loop) {
  if (head_of(loop) == "for") return(as.character(loop[[2]]))
  steps <- vapply(Filter(is.call, parts_of(loop[[3]])), function(call) deparse(call, nlines = 1), "")
  Filter(function(name) any(sprintf("%s %s %s + 1%s", name, c("<-", "<-", "=", "="), name, c("", "L")) %in% steps),
         all.vars(loop[[2]]))
}

with_operands <- function(code, context, parent) {
  if (!head_of(code) %in% ARITHMETIC) return(code)
  for (i in seq_along(code)[-1]) {
    if (!is.language(code[[i]]) || deparse(code[[i]], nlines = 1) %in% c("", "...")) next
    site <- add_site(deparse(code[[i]], 200, nlines = 1), "operand", context, parent = parent)
    code[[i]] <- after_holding(with_operands(code[[i]], context, parent), report_operand, site)
  }
  code
}

# Rewrites a statement. `is_last` says that its value is the function's.
rewrite <- function(code, context, is_last = FALSE) {
  head <- head_of(code)
  if (head == "{") return(rewrite_block(code, context, is_last))
  if (head == "if") {
    for (i in seq_along(code)[-(1:2)]) code[i] <- list(rewrite_unbraced(code[[i]], context, is_last))
    return(code)
  }
  if (head %in% LOOPING) return(rewrite_loop(code, context))
  if (head %in% ASSIGNING) return(rewrite_assignment(code, context))
  if (head == "return" && length(code) == 2) {
    code[2] <- list(rewrite(code[[2]], context, TRUE))
    return(code)
  }
  reads <- all.vars(code)
  code <- rewrite_inside(code, context)
  if (!is_last || !context$wraps_results || head %in% c(UNWRAPPABLE, "return")) return(code)
  site <- add_site(paste0(context$name, "()"), "result", context, reads)
  visibly <- call_of(quote(.Internal), call("withVisible", with_operands(code, context, site)))
  if_recording(after_holding(visibly, report_result, site), code)
}

rewrite_unbraced <- function(code, context, is_last = FALSE) {
  rewrite(code, if (head_of(code) == "{") context else at_unbraced(context, code), is_last)
}

rewrite_block <- function(code, context, is_last) {
  srcrefs <- attr(code, "srcref")
  for (i in seq_along(code)[-1]) {
    code[i] <- list(rewrite(code[[i]], at_source(context, srcrefs[[i]]), is_last && i == length(code)))
  }
  code
}

# Rewrites the functions and blocks within an expression.
rewrite_inside <- function(code, context, name = NULL) {
  head <- head_of(code)
  if (!is.call(code) || head %in% QUOTING) return(code)
  if (head %in% c("{", "if", LOOPING)) return(rewrite(code, context))
  if (head == "function") {
    if (isTRUE(context$spares_functions)) return(code)
    inner <- at_source(context, if (length(code) > 3) code[[4]])
    inner$depth <- 0L
    inner$counters <- NULL
    inner$fills <- NULL
    # A function without a name has no partner whose result could be compared.
    inner$wraps_results <- !is.null(name)
    if (!is.null(name)) inner$name <- name
    code[3] <- list(rewrite_unbraced(code[[3]], inner, TRUE))
    return(code)
  }
  # A block that is an argument may run at any time, and in another frame.
  context$depth <- 0L
  context$counters <- NULL
  context$fills <- NULL
  for (i in inner_calls(code)) {
    is_statement <- head_of(code[[i]]) %in% c("{", "if", LOOPING)
    if (!is_statement || head %in% RUNNING) code[[i]] <- rewrite_inside(code[[i]], context)
  }
  code
}

rewrite_assignment <- function(code, context) {
  name <- variable_of(code[[2]])
  reads <- all.vars(code[[3]])
  is_definition <- head_of(code[[3]]) == "function"
  code[3] <- list(rewrite_inside(code[[3]], context, name))
  if (is_definition || !nzchar(name)) return(code)
  is_partial <- is.call(code[[2]])
  is_piece <- is_partial && context$depth > 0
  site <- add_site(name, if (is_piece) "piece" else "whole", context, reads)
  if (is_piece) context$fills[[name]] <- add_site(name, "filled", context, reads)
  traced <- code
  traced[3] <- list(with_operands(code[[3]], context, site))
  reporting <- after_holding(traced, report, site, passes_of(context))
  if (is_partial && !is_piece) reporting[[3]]$variable <- as.name(name)
  if_recording(reporting, code)
}

rewrite_loop <- function(code, context) {
  is_outermost <- context$depth == 0
  if (is_outermost) context$fills <- new.env()
  context$depth <- context$depth + 1L
  counter <- new.env()
  context$counters <- c(context$counters, counter)
  last <- length(code)
  count <- if_recording(call_of(count_pass, counter), NULL)
  code[[last]] <- call("{", count, rewrite_unbraced(code[[last]], context))
  filled <- lapply(if (is_outermost) ls(context$fills, all.names = TRUE), function(name) {
    if_recording(call_of(report_filled, context$fills[[name]], name, quote(environment())), NULL)
  })
  as.call(c(quote(`{`), call_of(`[[<-`, counter, "passes", 0L), code, filled, quote(invisible())))
}
