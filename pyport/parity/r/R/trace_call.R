# Traces one call, following it into the user's own functions. This process is then thrown away.

rewritten_function <- function(f, name) {
  original <- f
  if (is.null(attr(f, "srcref"))) {
    f <- eval(parsed(paste(deparse(f), collapse = "\n"), "<deparsed>")[[1]], environment(f))
  }
  note_uses(body(f))
  code <- rewrite_unbraced(body(f), new_context(name, attr(f, "srcref")), TRUE)
  f <- as.function(c(formals(f), list(code)), environment(original))
  attributes(f) <- attributes(original)
  f
}

is_own_function <- function(x) typeof(x) == "closure" && !isS4(x) && !is.null(attr(x, "srcref"))

is_foreign_namespace <- function(where) isNamespace(where) && !is_own_namespace(where)

# Rewrites the user's functions in `where`, in lists there, and in what those functions close over.
rewrite_functions_in <- function(where, seen) {
  if (is_foreign_namespace(where) || any(vapply(seen$all, identical, TRUE, where))) return()
  seen$all <- c(seen$all, where)
  rewritten <- function(x, name) {
    if (is.list(x) && !is.object(x) && length(x) < 100 && !is.null(names(x))) return(Map(rewritten, x, names(x)))
    if (typeof(x) != "closure") return(x)
    rewrite_functions_in(environment(x), seen)
    if (is_own_function(x)) rewritten_function(x, name) else x
  }
  for (name in setdiff(ls(where, all.names = TRUE), "...")) {
    if (isNamespace(where)) unlockBinding(name, where)
    if (bindingIsLocked(name, where) || bindingIsActive(name, where)) next
    # Looking at an argument that its function never used could fail.
    try(assign(name, rewritten(get(name, where), name), where), silent = TRUE)
  }
}

# Puts the rewritten methods of a package's generic where dispatch looks first.
rewrite_methods <- function(generic, frame) {
  home <- topenv(environment(frame$.port))
  if (!is_foreign_namespace(home) || !"UseMethod" %in% all.names(body(frame$.port))) return()
  for (name in Filter(function(name) startsWith(name, paste0(generic, ".")), ls(home))) {
    if (typeof(home[[name]]) == "closure") frame[[name]] <- rewritten_function(home[[name]], name)
  }
}

trace_call <- function(target, arguments, keywords, seed, limits) {
  target <- unclass(target)
  original <- resolve(target)
  frame <- prepare_call(target, arguments, keywords)
  seen <- new.env()
  for (where in c(globalenv(), as.list(own_namespaces))) rewrite_functions_in(where, seen)
  if (typeof(original) == "closure") {
    rewrite_functions_in(environment(original), seen)
    rewrite_methods(target[2], frame)
    frame$.port <- rewritten_function(original, if (target[3] == "name") target[2] else "")
  }
  if (!is.null(seed)) seed_stream(seed)
  start_recording(limits, on_full = function() invokeRestart("leave_trace"))
  # Whatever ran before an error is still worth comparing.
  withRestarts(
    try(suppressWarnings(as_users_code(eval(frame$.call, frame))), silent = TRUE),
    leave_trace = function() NULL
  )
  recorded()
}
