# Rewrites R code so that it reports the values that it prints, apart from the text around them.

# These show, or turn into text, all their unnamed arguments.
SHOWING_ALL <- c("cat", "message")
JOINING <- c("paste", "paste0", "sprintf")
# These do so with their first.
SHOWING_FIRST <- c("print", "writeLines", "kable", "pander", "write.csv", "write.table", "write_csv",
                   "fwrite", "saveRDS")
FORMATTING <- c("format", "formatC", "prettyNum", "noquote", "toString", "kable")
LOOKING <- c("head", "tail", "str", "glimpse", "View", "names", "colnames", "dim", "class", "skim")
LOOKING_AROUND <- c("sessionInfo", "session_info", "?", "help", "getwd", "ls", "search", "gc",
                    "Sys.time", "Sys.Date", "date", "packageVersion")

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
  if (head_of(code) != "%>%") return(code)
  step <- if (is.call(code[[3]])) as.list(code[[3]]) else list(code[[3]])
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

# The variable that printed code simply shows. A fit's summary shows what is compared of the fit.
shown_variable <- function(code, value) {
  is_summary <- function_of(code) == "summary" && length(code) == 2 &&
    inherits(value, c("summary.lm", "summary.glm"))
  if (is_summary) code <- code[[2]]
  if (is.name(code)) as.character(code) else ""
}

note_printed <- function(site, value) {
  force(value)
  if (length(printed) <= most_printed && !is.null(value) && !is.function(value)) {
    printed[[length(printed) + 1]] <<- list(site = site, value = value, unrounded = unrounded)
  }
  unrounded <<- NULL
  value
}

note_unrounded <- function(value) unrounded <<- value

new_site <- function(code, context) list(code = code, line = context$line, is_top = context$is_top)

# Has `code`, which is about to be shown, report the values in it.
reporting <- function(code, context) {
  if (!is.language(code) || identical(code, quote(...))) return(code)
  f <- function_of(code)
  if (f %in% c(JOINING, FORMATTING)) return(with_arguments_reporting(code, context, f %in% JOINING))
  site <- new_site(code, context)
  code <- with_prints(code, context)
  if (f %in% c("round", "signif") && length(code) > 1) code[[2]] <- call_of(note_unrounded, code[[2]])
  call_of(note_printed, site, code)
}

with_arguments_reporting <- function(code, context, all) {
  positions <- seq_along(code)[-1]
  is_unnamed <- if (is.null(names(code))) TRUE else !nzchar(names(code)[-1])
  for (i in if (all) positions[is_unnamed] else utils::head(positions, 1)) {
    if (!identical(code[[i]], quote(expr = ))) code[i] <- list(reporting(code[[i]], context))
  }
  code
}

with_prints <- function(code, context) {
  f <- function_of(code)
  if (!is.call(code) || f %in% c(QUOTING, "capture.output")) return(code)
  if (f %in% c(SHOWING_ALL, SHOWING_FIRST)) return(with_arguments_reporting(code, context, f %in% SHOWING_ALL))
  if (f == "%>%" && function_of(unpiped(code)) %in% SHOWING_FIRST) {
    code[[2]] <- reporting(code[[2]], context)
    return(code)
  }
  # What a print method shows has been reported already, as the object.
  if (is_assignment(code) && grepl("^(print|format)\\.", variable_of(code[[2]]))) return(code)
  if (f %in% c("function", LOOPING)) context$is_top <- FALSE
  srcrefs <- if (f == "{") attr(code, "srcref")
  for (i in inner_calls(code)) code[[i]] <- with_prints(code[[i]], at_source(context, srcrefs[[i]]))
  code
}
