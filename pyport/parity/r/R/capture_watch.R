# Puts a version of a function that reports its calls to capture_calls.R wherever R would find the original.

# With one of these, a function may look at the code of its arguments, and not only at their values.
READING_CODE <- c("substitute", "match.call", "sys.call", "eval.parent", "enquo", "enquos", "enexpr",
                  "enexprs", "ensym", "ensyms")

is_watched <- function(f) !is.primitive(f) && isTRUE(attr(body(f), "pyport_watched"))

is_embraced <- function(code) head_of(code) == "{" && length(code) == 2 && head_of(code[[2]]) == "{"

# A call of on.exit forgets the earlier ones, so each is followed by `leaving` again.
with_exits_kept <- function(code, leaving) {
  if (!is.call(code) || head_of(code) %in% c("function", QUOTING)) return(code)
  if (head_of(code) == "on.exit") return(call("{", code, leaving))
  for (i in inner_calls(code)) code[[i]] <- with_exits_kept(code[[i]], leaving)
  code
}

# The argument that a function begins by dispatching on, if all that it does is dispatch.
dispatched_argument <- function(f) {
  code <- body(f)
  if (head_of(code) == "{" && length(code) == 2) code <- code[[2]]
  if (head_of(code) == "UseMethod" && length(code) == 2) setdiff(names(formals(f))[1], "...")
}

watched_version <- function(f, name) {
  parts <- parts_of(body(f))
  has_default <- vapply(formals(f), function(default) !identical(default, quote(expr = )), TRUE)
  dispatched <- dispatched_argument(f)
  coverage <- new_coverage(f)
  capturing$coverage[[name]] <- coverage
  watched <- list(
    name = name, formals = names(formals(f)), coverage = coverage,
    optional = if (!"missing" %in% all.names(body(f))) names(which(has_default)),
    # A method gets the call's own promises, and not those that watch for draws.
    bypassed = if ("UseMethod" %in% all.names(body(f))) setdiff(names(formals(f)), dispatched),
    reads_code = any(READING_CODE %in% all.names(body(f))) || any(vapply(parts, is_embraced, TRUE))
  )
  here <- call_of(environment)
  leaving <- call_of(on.exit, call_of(leave_call, here, call_of(returnValue, NO_VALUE)), add = TRUE)
  # Unlike withCallingHandlers, this adds no frame that the function or its errors could notice.
  listening <- bquote(.Internal(.addCondHands("error", list(.(error_handler)(.(here))), .(here), NULL, TRUE)))
  entering <- call_of(enter_call, watched, here, call_of(sys.call), call_of(parent.frame))
  # Dispatch is about to evaluate this argument anyway, and here its draws are seen.
  forcing <- if (length(dispatched)) bquote(if (!missing(.(as.name(dispatched)))) .(as.name(dispatched)))
  code <- call("{", entering, leaving, listening, forcing, with_exits_kept(coverage$body, leaving))
  version <- as.function(c(formals(f), structure(code, pyport_watched = TRUE)), environment(f))
  attributes(version) <- attributes(f)
  version
}

# R's C code calls a primitive directly, so only calls from outside packages can be seen.
mask_primitive <- function(f, name, label) {
  if (!"pyport:capture" %in% search()) attach(NULL, name = "pyport:capture")
  wrapper <- as.function(c(alist(... = ), call_of(f, quote(...))), baseenv())
  assign(name, watched_version(wrapper, label), as.environment("pyport:capture"))
}

watch_function <- function(f, name, label) {
  if (is.primitive(f)) return(mask_primitive(f, name, label))
  version <- watched_version(f, label)
  namespaces <- lapply(loadedNamespaces(), asNamespace)
  tables <- lapply(namespaces, `[[`, ".__S3MethodsTable__.")
  places <- c(lapply(search(), as.environment), namespaces, lapply(namespaces, parent.env), tables)
  for (place in Filter(is.environment, places)) {
    if (identical(get0(name, place, inherits = FALSE), f)) rebind(name, version, place)
  }
}
