# Has knitr run an .Rmd or .qmd file, and takes each statement from its hooks.

document <- list2env(list(
  # The lines of each file that may hold a chunk's code, by its path.
  files = list(),
  # The latest chunk to begin, and whether one of its statements is running.
  chunk = NULL, is_running = FALSE, hides_warnings = FALSE
))

# What a chunk in one of these languages puts out is the page's own code, which no reader sees.
STYLING_ENGINES <- c("css", "js", "sass", "scss")

is_document <- function() !grepl("\\.[Rr]$", job$path)

# Returns the document's `params`, which may be computed, and so are worked out only once.
document_params <- function() {
  if (!is_document() || !is.null(document$params)) return(document$params)
  if (!requireNamespace("knitr", quietly = TRUE)) {
    fail_at(1, simpleError('A document needs the R package knitr. Run install.packages("knitr") in R.'))
  }
  declared <- tryCatch(knitr::knit_params(job$text), error = function(error) fail_at(1, error))
  document$params <- lapply(declared, `[[`, "value")
  document$params
}

run_document <- function(run) {
  if (length(document_params())) assign("params", document_params(), globalenv())
  lines <- strsplit(job$text, "\n", fixed = TRUE)[[1]]
  document$files[[job$path]] <- bare(lines)
  document$chunk <- list(file = job$path, first = 1L, last = 1L)
  withCallingHandlers(
    {
      header <- xfun::yaml_body(lines, envir = FALSE)$yaml
      document$header_end <- if (length(header)) grep("^(---|[.]{3})\\s*$", lines)[2] else 0L
      set_up_as_render(header)
      if (grepl("\\.qmd$", job$path, ignore.case = TRUE)) lines <- set_up_as_quarto(header, lines)
      watch_knitr(run)
      knitr::knit(job$path, in_scratch("knitted.md"), text = lines, quiet = TRUE, envir = globalenv())
    },
    warning = function(warning) document$warning <- conditionMessage(warning),
    # The statements report their own errors, so this one is knitr's.
    error = function(error) {
      chunk <- running_chunk()
      fail_within(list(list(file = chunk$file, line = chunk$first)), error, document$warning)
    }
  )
}

set_up_as_render <- function(header) {
  knitr::opts_chunk$set(error = FALSE)
  if (normalizePath(getwd()) != normalizePath(dirname(job$path))) knitr::opts_knit$set(root.dir = getwd())
  # A chunk may ask for the format, as with is_html_output().
  formats <- c(header[["output"]], header[["format"]], "html")
  format <- c(Filter(nzchar, names(formats)[1]), formats[[1]])[[1]]
  target <- if (grepl("pdf|beamer|latex", format)) "latex" else if (grepl("word|docx", format)) "docx" else "html"
  knitr::opts_knit$set(rmarkdown.pandoc.to = target)
}

# Returns the lines with Quarto's own inline code and includes in knitr's words.
set_up_as_quarto <- function(header, lines) {
  knitr::opts_chunk$set(as.list(c(header[["knitr"]]$opts_chunk, header[["execute"]])))
  if (isFALSE(header[["execute"]]$warning)) knitr::opts_chunk$set(message = FALSE)
  knitr::opts_knit$set(as.list(header[["knitr"]]$opts_knit))
  knitr::opts_hooks$set(output = function(options) {
    if (isFALSE(options$output)) options[c("results", "message", "warning")] <- list("hide", FALSE, FALSE)
    options
  })
  # Code in an included file runs in the main file's folder.
  if (is.null(knitr::opts_knit$get("root.dir"))) knitr::opts_knit$set(root.dir = getwd())
  include <- "^\\s*\\{\\{< *include +\"?([^\"\\\\`]*?)\"? *>\\}\\}\\s*$"
  lines <- sub(include, "`r knitr::knit_child(\"\\1\")`", lines, perl = TRUE)
  gsub("(?<!`)`\\{r\\} ", "`r ", lines, perl = TRUE)
}

watch_knitr <- function(run) {
  # Every chunk has a label. A cached chunk would not run, and of the devices only pdf needs no file.
  knitr::opts_hooks$set(label = function(options) {
    if (!document$is_running) document$chunk <- running_chunk()
    options[c("cache", "dev", "dev.args", "tidy")] <- list(FALSE, "pdf", NULL, FALSE)
    if (is_foreign_chunk(options)) options$comment <- ""
    options
  })
  # What a statement knits for itself is part of that statement, and is left to knitr.
  plain <- knitr::knit_hooks$get()
  knitr::render_markdown()
  show_output <- knitr::knit_hooks$get("output")
  knitr::knit_hooks$set(
    output = function(x, options) {
      if (!is_foreign_chunk(options)) return(show_output(x, options))
      # As a bare string, the text would be a heading and need no partner.
      code <- deparse1(call("cat", call("as.character", x)))
      hiding(options, run_code(code, run, may_fail = FALSE, place_in_prose))
      ""
    },
    evaluate = function(code, ..., stop_on_error) {
      if (document$is_running) return(plain$evaluate(code, ..., stop_on_error = stop_on_error))
      hiding(knitr::opts_current$get(), run_code(code, run, may_fail = stop_on_error == 0))
      list()
    },
    evaluate.inline = function(code, envir) {
      if (document$is_running) return(plain$evaluate.inline(code, envir))
      document$chunk <- running_chunk()
      # The header's code gives a title or a date, which are no results.
      is_in_header <- document$chunk$file == job$path && document$chunk$first <= document$header_end
      hiding(list(include = !is_in_header), run_code(code, run, may_fail = FALSE, place_in_prose))
      ""
    }
  )
}

is_foreign_chunk <- function(options) !document$is_running && !tolower(options$engine) %in% c("r", STYLING_ENGINES)

# Runs `work` without the output that a chunk with these options leaves out of the document.
hiding <- function(options, work) {
  hides <- function(name) isFALSE(options$include) || isFALSE(options[[name]]) || identical(options[[name]], "hide")
  document$hides_warnings <- hides("warning")
  if (hides("results")) {
    sink(nullfile())
    on.exit(if (sink.number()) sink())
  }
  if (hides("message") && hides("warning")) {
    nowhere <- file(nullfile(), "w")
    sink(nowhere, type = "message")
    on.exit(add = TRUE, {
      sink(type = "message")
      close(nowhere)
    })
  }
  if (hides("message")) suppressMessages(work) else work
}

run_code <- function(code, run, may_fail, locate = place_in_files) {
  chunk <- document$chunk
  lines <- strsplit(paste(code, collapse = "\n"), "\n", fixed = TRUE)[[1]]
  statements <- tryCatch(parse(text = lines, keep.source = TRUE), error = function(error) {
    if (may_fail) return(expression())
    problem <- syntax_error(error)
    place <- locate(lines, min(problem$line, length(lines)), chunk)
    fail_at(place$line, problem$error, place$file)
  })
  firsts <- vapply(attr(statements, "srcref"), `[[`, 0L, 1)
  lasts <- vapply(attr(statements, "srcref"), `[[`, 0L, 3)
  # Statements that share a line are parsed together, this time at their place in their file.
  for (group in split(seq_along(firsts), cumsum(firsts > c(0, lasts)[seq_along(firsts)]))) {
    own <- min(firsts[group]):max(lasts[group])
    place <- locate(lines, own[1], chunk)
    placed <- parsed_at(place$line, paste(lines[own], collapse = "\n"), place$file)
    for (i in seq_along(placed)) run_in_document(placed[[i]], attr(placed, "srcref")[[i]], may_fail, run)
  }
}

run_in_document <- function(code, srcref, may_fail, run) {
  # This stands for the child's statements, which come through the hooks.
  if (function_of(code) == "knit_child") return(eval(code, globalenv()))
  document$is_running <- TRUE
  on.exit(document$is_running <- FALSE)
  run(code, srcref, may_fail)
}

# The file and the lines of the chunk or the inline code that knitr has reached.
running_chunk <- function() {
  file <- knitr::current_input(dir = TRUE)
  if (is.null(file) || !without_noting(file.exists(file))) return(document$chunk)
  # knitr has no public way to tell the lines.
  range <- as.integer(strsplit(knitr:::current_lines(), "-", fixed = TRUE)[[1]])
  if (file != job$path) file <- without_noting(normalizePath(file, "/"))
  list(file = file, first = range[1], last = range[2])
}

# Lines without the indent or the quotation marks that knitr strips from a chunk.
bare <- function(lines) trimws(sub("^[\t >]+", "", lines))

lines_of <- function(file) {
  if (is.null(document$files[[file]])) {
    document$files[[file]] <- bare(iconv(without_noting(readLines(file, warn = FALSE)), "UTF-8", "UTF-8", "?"))
  }
  document$files[[file]]
}

place_in_prose <- function(code, i, chunk) list(file = chunk$file, line = chunk$first + i - 1L)

# knitr does not say where it found a chunk's code. Line `i` of that code is taken to stand where the
# most of the code does: in the chunk itself if it is there, or else in a document or an R file that
# has been read. Code that stands nowhere gets the chunk's first line.
place_in_files <- function(code, i, chunk) {
  code <- bare(code)
  best <- list(file = chunk$file, line = chunk$first, score = 0)
  scripts <- grep("\\.[Rr]$", ls(inputs$named_files), value = TRUE)
  others <- without_noting(normalizePath(Filter(file.exists, c(knitr::opts_current$get("file"), scripts)), "/"))
  for (file in unique(c(chunk$file, names(document$files), others))) {
    lines <- lines_of(file)
    for (line in which(lines == code[i])) {
      beside <- line - i + seq_along(code)
      is_in_chunk <- file == chunk$file && line >= chunk$first && line <= chunk$last
      score <- sum(lines[beside[beside > 0]] == code[beside > 0], na.rm = TRUE) + is_in_chunk * length(code)
      if (score > best$score) best <- list(file = file, line = line, score = score)
    }
  }
  best
}
