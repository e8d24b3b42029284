# Answers Python's requests. These functions live in an environment that users' code cannot see.

# Where each origin's names are looked up, by its key.
scopes <- new.env()
# What has been worked out for earlier calls. Evaluating any code empties it.
remembered <- new.env()

serve <- function(bytes) {
  request <- unserialize(bytes)
  reply <- do.call(get(request[[1]], parent.env(environment())), request[-1])
  serialize(reply, NULL, xdr = FALSE, version = 2)
}

be_like_a_desktop <- function() {
  # A plot that is only shown leaves no file.
  options(device = function(...) grDevices::pdf(NULL))
  # Strings sort in the usual way, whatever locale this machine or its CI has.
  if (capabilities("ICU")) icuSetCollate(locale = "root")
}

# Makes this R behave as `Rscript` does.
configure <- function(memory) {
  mem.maxVSize(memory)
  options(keep.source = FALSE, echo = FALSE, showErrorCalls = TRUE)
  be_like_a_desktop()
  # Otherwise each fork would compile them for itself.
  hooks$are_compiled <- TRUE
  watch_reads()
  extend_source()
  compiler::enableJIT(0)
  # With this one gone, each source makes a temporary folder of its own.
  unlink(tempdir(), recursive = TRUE)
  as.character(getRversion())
}

# `variables` is a named vector, with NA for those to unset.
settle_in <- function(directory, variables) {
  setwd(directory)
  Sys.unsetenv(as.character(names(variables)[is.na(variables)]))
  if (!all(is.na(variables))) do.call(Sys.setenv, as.list(variables[!is.na(variables)]))
  tempdir(check = TRUE)
}

# R compiles a function when it is called a second time. That is left to users' code, since
# compiling these helpers again in every fork would cost more than it saves.
as_users_code <- function(work) {
  compiler::enableJIT(3)
  on.exit(compiler::enableJIT(0))
  work
}

DEFAULT_KINDS <- c("Mersenne-Twister", "Inversion", "Rejection")

set_stream <- function(state) list2env(list(.Random.seed = state), globalenv())

# Seeds R, and returns a function that puts its stream back.
seed_stream <- function(seed) {
  before <- globalenv()$.Random.seed
  kinds <- if (is.null(before)) RNGkind()
  if (!is.null(seed$state)) set_stream(seed$state)
  else if (is.null(seed$sample_kind)) set.seed(seed$value)
  else suppressWarnings(set.seed(seed$value, sample.kind = seed$sample_kind))
  function() {
    if (!is.null(before)) return(set_stream(before))
    if (!identical(kinds, RNGkind())) suppressWarnings(do.call(RNGkind, as.list(kinds)))
    rm(".Random.seed", envir = globalenv())
  }
}

as_failure <- function(error) {
  message <- iconv(enc2utf8(paste(conditionMessage(error), collapse = " ")), sub = "byte")
  if (inherits(error, "pyport_unconvertible")) return(list(outcome = "unconvertible", value = message))
  if (grepl("^(cannot allocate|vector memory|memory exhausted|cons memory)", message)) {
    return(list(outcome = "fault", value = paste("R ran out of memory:", message)))
  }
  list(outcome = "error", value = c(message, class(error)))
}

# Evaluates `work`, and describes how it went with the fields of Python's `Answer`.
attempt <- function(work, seed = NULL) {
  if (!is.null(seed)) {
    put_back <- seed_stream(seed)
    on.exit(put_back())
  }
  start <- globalenv()$.Random.seed
  noted <- new.env()
  note <- function(warning) {
    if (length(noted$warnings) < 10) noted$warnings <- c(noted$warnings, enc2utf8(conditionMessage(warning)))
    if (getOption("warn") < 2) tryInvokeRestart("muffleWarning")
  }
  answer <- tryCatch(
    list(outcome = "value", value = portable(withCallingHandlers(work, warning = note))),
    error = as_failure
  )
  answer$warnings <- noted$warnings
  if (!identical(start, globalenv()$.Random.seed)) answer$drew <- TRUE
  if (!is.null(seed)) {
    kinds <- RNGkind()[seq_along(DEFAULT_KINDS)] # After 4.6 there is a fourth, which only binomial draws heed.
    if (!identical(kinds, DEFAULT_KINDS)) answer$kinds <- kinds
    answer$next_uniforms <- stats::runif(2)
  }
  answer
}

parsed <- function(text, name) {
  lines <- strsplit(text, "\n", fixed = TRUE)[[1]]
  parse(text = lines, srcfile = srcfilecopy(name, lines), keep.source = TRUE, encoding = "UTF-8")
}

pose_as_rscript <- function(path, trailing = character()) {
  arguments <- c(file.path(R.home("bin"), "exec", "R"), "--no-echo", "--no-restore", paste0("--file=", path),
                 if (length(trailing)) "--args", trailing)
  posed <- function(trailingOnly = FALSE) if (trailingOnly) trailing else arguments # nolint: object_name_linter.
  rebind("commandArgs", posed)
}

# A process belongs to one source, which has its global environment. Another source that lends a
# callback is a guest, and gets an environment of its own.
load_scripts <- function(key, paths, texts, is_guest) attempt(run_scripts(key, paths, texts, is_guest))

run_scripts <- function(key, paths, texts, is_guest) {
  scope <- if (is_guest) new.env(parent = parent.env(globalenv())) else globalenv()
  if (is_guest) scope$source <- function(..., local = scope) base::source(..., local = local)
  for (i in seq_along(paths)) {
    inputs$script_folders <- union(dirname(paths[i]), inputs$script_folders)
    pose_as_rscript(paths[i])
    for (statement in parsed(texts[i], paths[i])) {
      result <- withVisible(as_users_code(eval(statement, scope)))
      if (result$visible) eval(call("print", call("quote", result$value)), scope)
    }
  }
  scopes[[key]] <- scope
  attached <- grep("^(package:|Autoloads$|.GlobalEnv$)", search(), value = TRUE, invert = TRUE)
  as.character(c(ls(scope, all.names = TRUE), unlist(lapply(attached, ls))))
}

load_package <- function(key, name) attempt(open_namespace(key, loadNamespace(name)))

load_folder <- function(key, folder, parts, digest) attempt(open_namespace(key, namespace_from(folder, parts, digest)))

open_namespace <- function(key, namespace) {
  scopes[[key]] <- new.env(parent = namespace)
  union(ls(namespace, all.names = TRUE), getNamespaceExports(namespace))
}

evaluate_code <- function(code, scope) {
  value <- NULL
  for (statement in parsed(code, "<code>")) value <- as_users_code(eval(statement, scope))
  value
}

evaluate <- function(reference) {
  rm(list = ls(remembered, all.names = TRUE, sorted = FALSE), envir = remembered)
  attempt(resolve(unclass(reference)))
}

# A name is looked up, never parsed. A function that cannot be found is the test's mistake, and no
# error for Python to match.
resolve <- function(reference) {
  scope <- scopes[[reference[1]]]
  text <- reference[2]
  if (reference[3] == "code") return(evaluate_code(text, scope))
  f <- if (reference[3] == "name") get0(text, scope) else recall(reference, {
    tryCatch(evaluate_code(text, scope), error = function(error) {
      unconvertible("%s gives no R function: %s", text, conditionMessage(error))
    })
  })
  if (!is.function(f)) unconvertible("%s is an R %s, not a function.", text, class(f)[1])
  f
}

# Evaluates `value` only the first time that it is asked for under these words.
recall <- function(words, value) {
  key <- paste(words, collapse = "\r")
  if (nchar(key, "bytes") > 9000) return(value)
  if (is.null(remembered[[key]])) remembered[[key]] <- value
  remembered[[key]]
}

# Arguments go in as symbols, so that substitute() and the calls in errors stay small.
prepare_call <- function(target, arguments, keywords) {
  f <- resolve(target)
  arguments <- revive_arguments(arguments)
  symbols <- sprintf("x%d", seq_along(arguments))
  frame <- list2env(`names<-`(arguments, symbols), parent = scopes[[target[1]]])
  call <- lapply(symbols, as.name)
  frame$.unread <- character()
  if (any(nzchar(keywords))) {
    classes <- unlist(lapply(arguments, class))
    spell <- function() spelled(keywords, f, arguments)
    spelling <- if ("function" %in% classes) spell() else recall(c(target, keywords, classes), spell())
    names(call) <- spelling$names
    for (i in which(spelling$is_unknown)) watch_argument(frame, symbols[i], keywords[i])
  }
  frame$.port <- f
  frame$.call <- as.call(c(quote(.port), call))
  frame
}

revive_arguments <- function(arguments) {
  withCallingHandlers(lapply(arguments, revived, resolve), error = function(error) {
    unconvertible("R could not build the arguments: %s", conditionMessage(error))
  })
}

# Keeps `keyword` in the frame's `.unread` until R looks at the argument.
watch_argument <- function(frame, symbol, keyword) {
  value <- frame[[symbol]]
  frame$.unread <- c(frame$.unread, keyword)
  delayedAssign(symbol, assign.env = frame, {
    frame$.unread <- setdiff(frame$.unread, keyword)
    value
  })
}

invoke <- function(target, arguments, keywords, seed) {
  frame <- NULL
  answer <- attempt(seed = seed, {
    frame <- prepare_call(unclass(target), arguments, keywords)
    as_users_code(eval(frame$.call, frame))
  })
  answer$keywords <- names(frame$.call)[-1]
  if (length(frame$.unread)) answer$swallowed <- frame$.unread
  answer
}
