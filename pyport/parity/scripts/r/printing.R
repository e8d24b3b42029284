# Rewrites R code so that it reports the values that it prints, apart from the text around them.

# These show, or turn into text, all their unnamed arguments.
SHOWING_ALL <- c("cat", "message", "warning")
JOINING <- c("paste", "paste0", "sprintf")
# These do so with their first.
SHOWING_FIRST <- c("print", "writeLines", "write", "kable", "pander", "dput", "write.csv", "write.csv2",
                   "write.table", "write_csv", "write_tsv", "write_json", "write_xlsx", "fwrite", "saveRDS")
FORMATTING <- c("format", "formatC", "prettyNum", "noquote", "toString", "kable")
LOOKING <- c("head", "tail", "str", "glimpse", "View", "names", "colnames", "dim", "class", "skim")
LOOKING_AROUND <- c("sessionInfo", "session_info", "?", "help", "getwd", "ls", "search", "gc",
                    "Sys.time", "Sys.Date", "date", "packageVersion")
PIPING <- c("%>%", "%T>%")

printed <- list()
most_printed <- Inf
unrounded <- NULL

# The function that `code` calls, whether or not its package is named.
function_of <- function(code) {
  if (is.call(code) && head_of(code[[1]]) %in% c("::", ":::")) as.character(code[[1]][[3]]) else head_of(code)
}

is_variable <- function(code) is.name(code) || (head_of(code) == "$" && is_variable(code[[2]]))

# `f(x)` for `x %>% f()`, and any other code as it is.
unpiped <- function(code) {
  if (!head_of(code) %in% PIPING) return(code)
  step <- if (is.call(code[[3]]) && head_of(code[[3]]) != "::") as.list(code[[3]]) else list(code[[3]])
  as.call(c(step[1], list(code[[2]]), step[-1]))
}

is_look <- function(code, value) {
  code <- unpiped(code)
  f <- function_of(code)
  if (f %in% LOOKING_AROUND) return(TRUE)
  if (!is.call(code) || length(code) < 2 || !is_variable(code[[2]])) return(FALSE)
  f %in% LOOKING || (f == "summary" && inherits(value, "table") && length(dim(value)) == 2)
}

is_plot <- function(value) {
  inherits(value, c("gg", "ggplot", "trellis", "recordedplot", "htmlwidget", "grob", "gtable",
                    "histogram", "knit_image_paths"))
}

# What `lapply` gives for a function that only plots or prints.
is_empty_handed <- function(value) {
  is.list(value) && !is.object(value) && length(value) > 0 &&
    all(vapply(value, function(item) is.null(item) || is_plot(item), TRUE))
}

# The variable that printed code simply shows. A fit's summary shows what is compared of the fit.
shown_variable <- function(code, value) {
  is_summary <- function_of(code) == "summary" && length(code) == 2 &&
    inherits(value, c("summary.lm", "summary.glm"))
  if (is_summary) code <- code[[2]]
  if (is.name(code)) as.character(code) else ""
}

note_printed <- function(site, value) {
  force(value)
  # A line of dashes is no value.
  is_rule <- function_of(site$code) %in% c("strrep", "rep") && is.character(value) && !any(grepl("[[:alnum:]]", value))
  if (length(printed) <= most_printed && !is.null(value) && !is.function(value) && !is_rule) {
    printed[[length(printed) + 1]] <<- list(site = site, value = value, unrounded = unrounded)
  }
  unrounded <<- NULL
  value
}

note_unrounded <- function(value) unrounded <<- value

# `label` is the text just before the value.
new_site <- function(code, context, label = "") {
  list(code = code, line = if (is.null(context$is_elsewhere)) context$line, is_top = context$is_top, label = label)
}

# Has `code`, which is about to be shown, report the values in it.
reporting <- function(code, context, label = "") {
  if (!is.language(code) || identical(code, quote(...))) return(code)
  f <- function_of(code)
  if (f %in% c(JOINING, FORMATTING)) return(with_arguments_reporting(code, context, f %in% JOINING, label))
  site <- new_site(code, context, label)
  code <- with_prints(code, context)
  if (f %in% c("round", "signif") && length(code) > 1) code[[2]] <- call_of(note_unrounded, code[[2]])
  call_of(note_printed, site, code)
}

shown_positions <- function(code, all) {
  positions <- seq_along(code)[-1]
  is_unnamed <- if (is.null(names(code))) TRUE else !nzchar(names(code)[-1])
  Filter(function(i) !identical(code[[i]], quote(expr = )), if (all) positions[is_unnamed] else utils::head(positions, 1))
}

with_arguments_reporting <- function(code, context, all, label = "") {
  # The pieces of text that are still to come before a value.
  labels <- label
  for (i in shown_positions(code, all)) {
    if (is.character(code[[i]])) {
      is_format <- function_of(code) == "sprintf" && i == 2
      labels <- if (is_format) strsplit(code[[i]], "%[-+ #0-9.]*[a-zA-Z]")[[1]] else code[[i]]
    } else {
      code[i] <- list(reporting(code[[i]], context, c(labels, "")[1]))
      labels <- labels[-1]
    }
  }
  code
}

# Fixed text counts only where a condition chooses it, since then it is a verdict.
with_wording_reported <- function(code, context, all) {
  parts <- as.list(code)[shown_positions(code, all)]
  if (!isTRUE(context$is_chosen) || !all(vapply(parts, is.character, TRUE))) return(code)
  text <- trimws(paste(parts, collapse = " "))
  if (!grepl("[[:alnum:]]", text)) return(code)
  call("{", call_of(note_printed, new_site(text, context), text), code)
}

with_prints <- function(code, context) {
  f <- function_of(code)
  if (!is.call(code) || f %in% QUOTING) return(code)
  if (f == "capture.output") return(if ("file" %in% names(code)) with_arguments_reporting(code, context, TRUE) else code)
  if (f %in% c(SHOWING_ALL, SHOWING_FIRST)) {
    code <- with_arguments_reporting(code, context, f %in% SHOWING_ALL)
    return(with_wording_reported(code, context, f %in% SHOWING_ALL))
  }
  if (f %in% PIPING && function_of(unpiped(code)) %in% c(SHOWING_ALL, SHOWING_FIRST)) {
    code[[2]] <- reporting(code[[2]], context)
    return(code)
  }
  is_indirect <- f == "do.call" && length(code) > 2 && as.character(code[[2]])[1] %in% c(SHOWING_ALL, SHOWING_FIRST)
  if (is_indirect && head_of(code[[3]]) == "list") {
    code[[3]] <- with_arguments_reporting(code[[3]], context, TRUE)
    return(code)
  }
  if (f %in% c("function", LOOPING)) context$is_top <- FALSE
  # A condition that is a bare name is a switch, such as `verbose`.
  if (f %in% c("if", "function")) context$is_chosen <- f == "if" && is.call(code[[2]])
  srcrefs <- if (f == "{") attr(code, "srcref")
  for (i in inner_calls(code)) code[[i]] <- with_prints(code[[i]], at_source(context, srcrefs[[i]]))
  code
}
