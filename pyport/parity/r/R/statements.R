# Goes through the statements of a script or a document, for the jobs that rscript.py starts.

# What rscript.py has asked for.
job <- new.env()

in_scratch <- function(name) file.path(job$scratch, name)

without_noting <- function(work) {
  was_noting <- inputs$is_noting
  inputs$is_noting <- FALSE
  on.exit(inputs$is_noting <- was_noting)
  work
}

append_to <- function(name, value) without_noting({
  connection <- file(in_scratch(name), "ab")
  serialize(value, connection, xdr = FALSE, version = 2)
  close(connection)
})

fail_at <- function(line, error, file = job$path) {
  append_to("failure", list(as.integer(line), enc2utf8(conditionMessage(error)), file))
  quit("no", 1)
}

# A script may ask for its frames to find out whether it is the one that Rscript runs.
as_main <- function(code) {
  if (head_of(code) == "if") code[[2]] <- do.call(substitute, list(code[[2]], list(sys.nframe = function() 0L, sys.calls = function() NULL)))
  code
}

# `run` gets each statement, its place in the file, and whether it may fail.
run_chunks <- function(run) {
  pose_as_rscript(job$path, job$trailing)
  if (length(job$params)) assign("params", revived(job$params), globalenv())
  if (!grepl("\\.[Rr]$", job$path)) return(for (chunk in job$chunks) run_chunk(chunk, run))
  offer_inline_input()
  whole <- job$chunks[[1]]
  in_stretches(whole$code, function(line, code) {
    run_chunk(utils::modifyList(whole, list(line = line, code = code)), run)
  })
}

chunk_option <- function(chunk, name, default) {
  # Both of these are TRUE in knitr until a document sets them, although rendering stops at an error.
  if (isNamespaceLoaded("knitr") && !chunk$is_inline && name %in% c("eval", "error")) {
    if (!isTRUE(knitr::opts_chunk$get(name))) default <- knitr::opts_chunk$get(name)
  }
  options <- as.list(str2lang(sprintf("list(%s)", chunk$options)))
  given <- which(names(options) == name)
  if (length(given)) eval(options[[max(given)]], globalenv()) else default
}

run_chunk <- function(chunk, run) {
  statements <- tryCatch(
    {
      selected <- chunk_option(chunk, "eval", TRUE)
      if (isFALSE(selected)) return()
      if (!is.null(chunk_option(chunk, "child", NULL))) stop("A child document cannot be run from here; compare it by itself.")
      if (!nzchar(chunk$code)) return()
      parsed(paste0(strrep("\n", chunk$line - 1), chunk$code), job$path)
    },
    error = function(error) {
      found <- regmatches(conditionMessage(error), regexec(":(\\d+):\\d+: ([^\n]*)", conditionMessage(error)))[[1]]
      if (length(found)) fail_at(found[2], simpleError(found[3])) else fail_at(chunk$line, error)
    }
  )
  may_fail <- isTRUE(chunk_option(chunk, "error", FALSE))
  for (i in seq_along(statements)[selected]) {
    run(statements[[i]], attr(statements, "srcref")[[i]], may_fail)
  }
}
