# Finds how an R function spells a Python keyword: na_rm may be na.rm, and n_iter may be n_iter.

plain_name <- function(names) tolower(gsub("[._]", "", names))

formal_names <- function(f) {
  # rep matches these in C.
  if (identical(f, rep)) return(c("x", "times", "length.out", "each"))
  names(formals(if (is.primitive(f)) args(f) else f))
}

# Every call in `code`, and every name and string in it.
parts_of <- function(code) {
  if (!is.call(code)) return(list(code))
  parts <- as.list(code)
  is_empty <- vapply(parts, function(part) is.name(part) && !nzchar(part), TRUE)
  c(list(code), unlist(lapply(unname(parts[!is_empty]), parts_of), recursive = FALSE))
}

function_named <- function(code, where) {
  if (is.call(code) && as.character(code[[1]])[1] %in% c("::", ":::")) {
    return(tryCatch(eval(code, baseenv()), error = function(error) NULL))
  }
  is_name <- is.name(code) || (is.character(code) && length(code) == 1)
  if (is_name && nzchar(code)) get0(as.character(code), where, "function")
}

s3_methods <- function(generic, where, arguments) {
  classes <- c(if (length(arguments)) .class2(arguments[[1]]), "default")
  lapply(classes, function(class) utils::getS3method(generic, class, TRUE, where))
}

# The functions to which `f` may hand its dots.
receivers <- function(f, arguments) {
  if (is.primitive(f) || !"..." %in% formal_names(f)) return(list())
  found <- list()
  for (call in Filter(is.call, parts_of(body(f)))) {
    head <- as.character(call[[1]])[1]
    if (head == "UseMethod" && length(call) > 1 && is.character(call[[2]])) {
      found <- c(found, s3_methods(call[[2]], environment(f), arguments))
    } else if (head == "do.call" || "..." %in% as.character(Filter(is.name, as.list(call)))) {
      # As in sapply(x, g, ...), the receiver may be an argument.
      found <- c(found, lapply(as.list(call), function_named, environment(f)))
    }
  }
  Filter(is.function, found)
}

# `f` and whatever may get its dots, nearest first.
reachable <- function(f, arguments) {
  found <- list(f)
  if (!"..." %in% formal_names(f)) return(found)
  level <- c(receivers(f, arguments), Filter(is.function, arguments))
  for (depth in 1:5) {
    found <- c(found, level)
    level <- unique(unlist(lapply(level, receivers, arguments), recursive = FALSE))
  }
  found
}

# The spelling of `keyword` in the first of these sets of names that has one.
first_spelling <- function(keyword, sets) {
  for (names in sets) {
    if (keyword %in% names) return(keyword)
    similar <- names[plain_name(names) == plain_name(keyword)]
    if (length(similar)) return(similar[1])
  }
  NA_character_
}

# NA stands for a keyword that no function has as an argument.
formal_spellings <- function(keywords, functions) {
  vapply(keywords, first_spelling, "", lapply(functions, formal_names), USE.NAMES = FALSE)
}

# A function may also pick an argument out of list(...) by name.
mentioned_spellings <- function(keywords, functions) {
  words <- lapply(Filter(Negate(is.primitive), functions), function(f) {
    as.character(Filter(function(part) is.name(part) || is.character(part), parts_of(body(f))))
  })
  words <- lapply(words, function(each) each[grepl("[._]", each)])
  found <- vapply(keywords, first_spelling, "", words, USE.NAMES = FALSE)
  ifelse(is.na(found) | !grepl("_", keywords), keywords, found)
}

spelled <- function(keywords, f, arguments) {
  is_named <- nzchar(keywords)
  functions <- list(f)
  if (anyNA(formal_spellings(keywords[is_named], functions))) functions <- reachable(f, arguments)
  names <- keywords
  names[is_named] <- formal_spellings(keywords[is_named], functions)
  is_unknown <- is.na(names)
  names[is_unknown] <- mentioned_spellings(keywords[is_unknown], functions)
  list(names = names, is_unknown = is_unknown)
}
