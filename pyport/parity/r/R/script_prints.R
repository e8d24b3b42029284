# Rewrites R code so that script_output.R learns which line printed what, and from which values.
#
# No list here decides what must be proven. Text from a function that is missing is still observed,
# only with less precision, and with all its words taken for data.

PRINTING <- c("cat", "message", "warning", "print", "writeLines", "write")
# These turn all their arguments into text, and these their first.
JOINING <- c("cat", "message", "warning", "paste", "paste0", "sprintf", "glue", "str_glue", "str_c")
FORMATTING <- c("format", "formatC", "prettyNum", "noquote", "toString")
TABULATING <- c("kable", "pander")
ROUNDING <- c("round", "signif")
LOOKING <- c(head = "look", tail = "look", str = "look", glimpse = "look", skim = "look", dim = "look",
             class = "look", summary = "overview", names = "overview", colnames = "overview")
MAPPING <- c("lapply", "sapply", "walk")
# These always run their arguments. Under any other call, a branch may have chosen the text.
UNCONDITIONAL <- c("{", "(", "for", "function", "<-", "=", "invisible", "local", "with", MAPPING,
                   "suppressWarnings", "suppressMessages", "system.time")

# The function that `code` calls, whether or not its package is named.
function_of <- function(code) {
  if (is.call(code) && head_of(code[[1]]) %in% c("::", ":::")) as.character(code[[1]][[3]]) else head_of(code)
}

# `f(x)` for `x %>% f()`, and any other code as it is.
unpiped <- function(code) {
  if (head_of(code) != "%>%") return(code)
  step <- if (is.call(code[[3]]) && head_of(code[[3]]) != "::") as.list(code[[3]]) else list(code[[3]])
  as.call(c(step[1], list(code[[2]]), step[-1]))
}

root_of <- function(code) {
  if (head_of(code) == "$" || (head_of(code) == "[[" && is.character(code[[3]]))) return(root_of(code[[2]]))
  if (is.name(code)) as.character(code) else ""
}

# The variable that printed code simply shows, and how much of it.
shown_by <- function(code) {
  code <- unpiped(code)
  f <- function_of(code)
  if (length(code) > 1 && f %in% c(ROUNDING, "(")) return(shown_by(code[[2]]))
  if (length(code) < 2 || !f %in% names(LOOKING)) return(c(root_of(code), if (is.name(code)) "whole" else "part"))
  if (LOOKING[[f]] == "overview" && !is.name(code[[2]])) return(c("", "part"))
  is_sized <- length(code) > 2 && f %in% c("head", "tail")
  c(root_of(code[[2]]), if (is_sized) "part" else LOOKING[[f]])
}

code_text <- function(code) enc2utf8(gsub("\\s+", " ", paste(deparse(code, 200, nlines = 4), collapse = " ")))

new_site <- function(code, context, style, wording = character()) {
  shown <- shown_by(code)
  append_in(output, "sites", list(
    name = code_text(code), file = context$path, line = context$line, style = style,
    shows = shown[1], extent = shown[2], procedure = context$name, wording = enc2utf8(wording),
    sources = as.character(c(reads_of(code), context$conditions)), is_chosen = isTRUE(context$is_chosen)
  ))
}

# Has `code`, which is about to be shown, report the values in it. Its strings go into `found`.
catching <- function(code, context, found) {
  if (is.character(code)) found$wording <- c(found$wording, code)
  if (is.character(code) || identical(code, quote(...))) return(code)
  f <- function_of(code)
  is_in_text <- found$is_text && f %in% c("c", "(")
  if (f %in% c(JOINING, FORMATTING, TABULATING) || is_in_text) return(with_arguments_caught(code, context, found))
  site <- new_site(code, context, "foreign")
  code <- with_prints(code, context)
  if (f %in% ROUNDING && length(code) > 1) code[[2]] <- call_of(note_unrounded, code[[2]])
  call_of(catch_value, site, code)
}

with_arguments_caught <- function(code, context, found) {
  f <- function_of(code)
  found$is_text <- found$is_text || !f %in% c("print", TABULATING)
  tags <- if (is.null(names(code))) character(length(code)) else names(code)
  for (i in seq_along(code)[-1]) {
    if (identical(code[[i]], quote(expr = ))) next
    is_shown <- if (f %in% c(JOINING, "c")) !nzchar(tags[i]) else i == 2
    is_between <- tags[i] %in% c("sep", "collapse") && is.character(code[[i]])
    if (is_shown || is_between) code[i] <- list(catching(code[[i]], context, found))
  }
  code
}

no_findings <- function() list2env(list(wording = character(), is_text = FALSE))

style_of <- function(found, f = "print") {
  if (f != "print") "text" else if (found$is_text || length(found$wording)) "quoted" else "display"
}

observed_print <- function(code, context) {
  context$line <- at_unbraced(context, code)$line
  found <- no_findings()
  plain <- unpiped(code)
  if (any(vapply(as.list(plain), identical, TRUE, quote(.)))) return(code)
  caught <- with_arguments_caught(plain, context, found)
  site <- new_site(plain, context, style_of(found, function_of(plain)), found$wording)
  call_of(printing, site, caught, function_of(plain))
}

# A script that asks whether Rscript is running it has no other answer to give.
is_main_guard <- function(code) {
  head_of(code) == "if" && any(c("sys.nframe", "sys.calls", "interactive") %in% all.names(code[[2]]))
}

with_prints <- function(code, context) {
  f <- function_of(code)
  if (!is.call(code) || f %in% QUOTING) return(code)
  if (function_of(unpiped(code)) %in% PRINTING) return(observed_print(code, context))
  if (f == "stderr") claim_errors()
  if (isTRUE(context$is_chosen)) note_chosen_function(f)
  if (f == "function") context$name <- c(context$defined, "<anonymous>")[1]
  context$defined <- if (is_assignment(code)) variable_of(code[[2]])
  if (f %in% c("if", "while", "switch", "for")) {
    context$conditions <- c(context$conditions, reads_of(code[[if (f == "for") 3 else 2]]))
  }
  is_branch <- !f %in% UNCONDITIONAL && !is_main_guard(code)
  srcrefs <- if (f == "{") attr(code, "srcref")
  for (i in seq_along(code)[-1]) {
    is_passed <- is.name(code[[i]]) && as.character(code[[i]]) %in% c("print", "message") && f %in% MAPPING && i > 2
    if (is_passed) code[[i]] <- bquote(function(x, ...) .(code[[i]])(x, ...))
    if (!is.call(code[[i]])) next
    inner <- at_source(context, srcrefs[[i]])
    inner$is_chosen <- isTRUE(context$is_chosen) || (is_branch && (f != "if" || i > 2))
    # What follows an early exit runs only if that was not taken.
    is_exit <- head_of(code[[i]]) == "if" && any(c("return", "next", "break") %in% all.names(code[[i]]))
    if (is_exit && f == "{") context$is_chosen <- TRUE
    code[[i]] <- with_prints(code[[i]], inner)
  }
  code
}
