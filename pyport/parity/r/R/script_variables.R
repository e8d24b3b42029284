# Says what a statement has done: the variables that it set, and what it printed, drew and wrote.

# The variables of the global environment, or of a procedure whose arguments come from `given`.
new_scope <- function(frame, procedure, formals = character(), given = character()) {
  list2env(list(frame = frame, procedure = procedure, formals = formals, given = given, before = list()))
}

stored <- function(x, holder) {
  if (is.null(x) || (is.numeric(x) && is.null(attributes(x)) && length(x) < job$stored_from)) return(x)
  without_noting(with_vectors_stored(x, holder, job$scratch, job$stored_from))
}

home_of <- function(code) {
  f <- if (is.call(code)) function_named(code[[1]], globalenv())
  if (typeof(f) == "closure") environmentName(topenv(environment(f))) else "base"
}

# Whether `code` gives a plot, or settings or colours for one.
is_of_plot <- function(code, value) {
  if (inherits(value, c("gg", "ggplot", "trellis", "recordedplot", "htmlwidget", "grob", "gtable"))) return(TRUE)
  if (function_of(code) %in% c("par", "options", "layout", "dev.off")) return(TRUE)
  (is_drawing(code) && !is.list(value)) || (home_of(code) == "grDevices" && is.character(value))
}

is_drawing <- function(code) run$plots > 0 && home_of(code) == "graphics"

is_literal <- function(code) {
  if (!is.language(code)) return(TRUE)
  head_of(code) %in% c("c", "list", "-", ":", "(") && all(vapply(as.list(code)[-1], is_literal, TRUE))
}

described <- function(step) {
  code <- step$code
  reads <- through_functions(reads_of(code))
  own <- c(list(outline_of(code)), mget(reads, defined, ifnotfound = list(NULL)))
  words <- unlist(lapply(own, `[[`, "words"), use.names = FALSE)
  calls <- unique(unlist(lapply(own, `[[`, "calls"), use.names = FALSE))
  variables <- changed_variables(step, reads)
  data_sets <- if (any(calls %in% names(LOOKING))) data_sets_among(reads, step)
  files <- recent_writes()
  stores <- lapply(files, stored_objects, step, reads)
  prints <- taken_prints()
  is_about_r <- function_of(code) %in% c("sessionInfo", "session_info", "dev.off", "library", "require")
  seed <- globalenv()$.Random.seed
  # Some packages make a seed, and draw nothing from it.
  is_untouched <- is.null(run$seed) && identical(seed[2], 624L) && !"set.seed" %in% words
  has_moved <- !identical(seed, run$seed) && !is_untouched
  statement <- list(
    file = step$place$file, line = step$place$line, rounds = any(calls %in% ROUNDING), procedure = step$scope$procedure,
    reads = as.character(reads), words = as.character(words),
    assigned = as.character(c(loop_variables(code), names(variables))),
    formals = step$scope$formals, given = step$scope$given, functions = as.character(intersect(reads, names(defined))),
    variables = unname(c(data_sets, Filter(length, variables), unlist(stores, recursive = FALSE))),
    prints = if (is_about_r) list() else prints,
    files = as.character(files), stores = as.character(files[lengths(stores) > 0]), plots = run$plots,
    random_seed = if (has_moved || function_of(code) == "set.seed") seed,
    calls = as.character(if (has_moved) Filter(is_from_package, calls))
  )
  run$seed <- seed
  run$plots <- 0L
  statement
}

# A function that cannot be found was named with its package.
is_from_package <- function(name) {
  nzchar(name) && (!exists(name, globalenv()) || !home_of(call(name)) %in% c("base", "R_GlobalEnv"))
}

# A package's data set is a variable too, once the script looks at it.
data_sets_among <- function(reads, step) {
  names <- setdiff(reads, c(names(step$scope$before), names(run$globals$before), step$scope$formals, run$data_sets))
  values <- Filter(is.data.frame, mget(names, globalenv(), "list", list(NULL), inherits = TRUE))
  run$data_sets <- c(run$data_sets, names(values))
  lapply(names(values), function(name) new_variable("bundled", name, step$place$line, values[[name]], NULL))
}

new_variable <- function(role, name, line, value, sources) {
  list(enc2utf8(c(role, name)), as.integer(line), stored(value, name), as.character(sources))
}

changed_variables <- function(step, reads) {
  code <- step$code
  scope <- step$scope
  written <- assignments_in(code, step$place$line)
  # Looking at an argument or an active binding could run code.
  names <- ls(scope$frame, sorted = FALSE)
  was_at <- match(names, names(scope$before))
  is_unsafe <- function(name) name %in% setdiff(scope$formals, names(written)) || bindingIsActive(name, scope$frame)
  is_safe <- !names %in% Filter(is_unsafe, names[is.na(was_at)])
  was_at <- was_at[is_safe]
  names <- names[is_safe]
  now <- mget(names, scope$frame)
  # data.table changes its tables in place, where comparing them with themselves shows nothing.
  is_in_place <- any(grepl("^(:=|set[A-Za-z]*)$", all.names(code)))
  tables <- if (is_in_place) names(Filter(function(x) inherits(x, "data.table"), now[names %in% reads]))
  is_kept <- !is.na(was_at) & !names %in% c(names(written), tables)
  was <- scope$before[was_at[is_kept]]
  if (!identical(now[is_kept], was)) is_kept[is_kept] <- as.logical(mapply(identical, now[is_kept], was))
  changed <- setdiff(names[!is_kept], unlist(lapply(run$steps, function(each) loop_variables(each$code))))
  if (sum(!is.na(was_at)) < length(scope$before)) rm(list = setdiff(ls(held), names), envir = held)
  scope$before <- now
  sapply(changed[order(match(changed, all.names(code)))], simplify = FALSE, function(name) {
    value <- now[[name]]
    is_own <- is_assignment(code) && identical(code[[2]], as.name(name))
    if (is.function(value)) return(note_definition(name, if (is_own) code[[3]], value))
    if (inherits(value, "connection") || is_of_plot(if (is_own) code[[3]], value)) return(NULL)
    role <- if (is_own && is_literal(code[[3]])) "literal" else "computed"
    if (is_own && is_drawing(code[[3]])) role <- "drawn"
    if (function_of(code) %in% c("data", "load", "attach")) role <- "loaded"
    own <- if (is.null(written[[name]])) list(sources = reads, line = step$place$line) else written[[name]]
    new_variable(role, name, own$line, value, through_functions(own$sources))
  })
}

# What an .rds or .RData file holds, under the names of the variables that went into it.
stored_objects <- function(file, step, reads) {
  read <- function(work) tryCatch(without_noting(work), error = function(error) NULL, warning = function(warning) NULL)
  loaded <- new.env()
  objects <- read(mget(load(file, loaded), loaded))
  if (is.null(objects)) {
    objects <- read(list(readRDS(file)))
    if (is.null(objects)) return(NULL)
    candidates <- mget(reads, step$scope$frame, inherits = TRUE, ifnotfound = list(NULL))
    is_saved <- vapply(candidates, function(x) isTRUE(read(all.equal(x, objects[[1]], tolerance = 0))), TRUE)
    names(objects) <- c(reads[is_saved], sub("[.][^.]*$", "", basename(file)))[1]
  }
  unname(Map(new_variable, "stored", names(objects), step$place$line, objects, list(reads)))
}
