# Goes through the statements of a script or a document, for the jobs that rscript.py starts.

# What rscript.py has asked for.
job <- new.env()

in_scratch <- function(name) file.path(job$scratch, name)

append_to <- function(name, value) {
  without_noting({
    connection <- file(in_scratch(name), "ab")
    serialize(value, connection, xdr = FALSE, version = 2)
    close(connection)
  })
}

# A script may ask for its frames to find out whether it is the one that Rscript runs.
as_main <- function(code) {
  at_top_level <- list(sys.nframe = function() 0L, sys.calls = function() NULL)
  if (head_of(code) == "if") code[[2]] <- do.call(substitute, list(code[[2]], at_top_level))
  code
}

# `run` gets each statement, its place in the file, and whether it may fail.
run_chunks <- function(run) {
  pose_as_rscript(job$path, job$trailing)
  if (is_document()) return(run_document(run))
  offer_inline_input()
  in_stretches(job$text, function(line, code) {
    statements <- tryCatch(parsed_at(line, code, job$path), error = function(error) {
      problem <- syntax_error(error, line)
      fail_at(problem$line, problem$error)
    })
    for (i in seq_along(statements)) run(statements[[i]], attr(statements, "srcref")[[i]], FALSE)
  })
}

parsed_at <- function(line, code, file) parsed(paste0(strrep("\n", line - 1), code), file)

# Parts the parser's message into the line, which is `line` if it names none, and the error itself.
syntax_error <- function(error, line = 1L) {
  message <- conditionMessage(error)
  found <- regmatches(message, regexec(":(\\d+):\\d+: ([^\n]*)", message))[[1]]
  if (!length(found)) return(list(line = line, error = error))
  list(line = as.integer(found[2]), error = simpleError(found[3]))
}
