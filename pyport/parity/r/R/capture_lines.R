# Marks the statements and branches of a watched function, to tell which of them a call has reached.

# Whether the `i`th part of a call runs as a statement or a branch of its own.
is_branch <- function(code, i) {
  switch(head_of(code), "{" = , "repeat" = TRUE, "if" = , "switch" = i > 2, "for" = i == 4,
         "while" = , "function" = i == 3, FALSE)
}

# Any other call might look at the code of its arguments, so that is left as it is.
CONTROLLING <- c("{", "(", "if", "switch", "for", "while", "repeat", "function", "return", "<-", "=")

# A function's text as it was written, or else as R prints it, when it has no file.
listing_of <- function(f) {
  srcref <- attr(f, "srcref")
  if (is.null(srcref)) return(list(file = "", first = 1L, text = deparse(`attributes<-`(f, NULL))))
  list(file = utils::getSrcFilename(f), first = srcref[[1]], text = as.character(srcref))
}

# The rows of the parser's table that hold the expressions directly within that of `row`.
inner_rows <- function(table, row) {
  rows <- which(table$parent == table$id[row] & !table$terminal)
  unlist(lapply(rows, function(i) if (table$token[i] == "exprlist") inner_rows(table, i) else i))
}

# `row` is the place of `code` in the parser's table. The parts of the two correspond from the end.
with_marks <- function(code, row, coverage) {
  if (!head_of(code) %in% CONTROLLING) return(code)
  parts <- if (head_of(code) == "function") 3 else seq_along(code)[-1]
  parts <- rev(Filter(function(i) !identical(code[[i]], quote(expr = )), parts))
  rows <- c(rev(inner_rows(coverage$table, row)), rep(row, length(parts)))
  for (k in seq_along(parts)) {
    i <- parts[k]
    if (is_branch(code, i)) {
      code[[i]] <- marked_branch(code[[i]], rows[k], coverage)
    } else if (is.call(code[[i]])) {
      code[[i]] <- with_marks(code[[i]], rows[k], coverage)
    }
  }
  code
}

marked_branch <- function(code, row, coverage) {
  if (head_of(code) == "{") return(with_marks(code, row, coverage))
  mark <- append_in(coverage, "spans", c(coverage$table$line1[row], coverage$table$line2[row]))
  stamping <- call_of(`[[<-`, coverage$stamps, as.character(mark), call("$", capturing, quote(clock)))
  call("{", stamping, with_marks(code, row, coverage))
}

# Its `body` notes in `stamps` when each mark was last passed, and `spans` has the lines of each mark.
new_coverage <- function(f) {
  coverage <- list2env(c(listing_of(f), list(body = body(f), spans = list(), stamps = new.env())))
  # The text of a function that was put together by code may not parse.
  table <- tryCatch(utils::getParseData(parse(text = coverage$text, keep.source = TRUE)), error = function(e) NULL)
  if (is.null(table)) return(coverage)
  coverage$table <- as.list(table)
  whole <- which(table$parent == 0 & !table$terminal)[1]
  coverage$body <- marked_branch(body(f), rev(inner_rows(coverage$table, whole))[1], coverage)
  coverage
}

marks_since <- function(coverage, clock) {
  stamps <- unlist(as.list(coverage$stamps))
  as.integer(names(stamps)[stamps >= clock])
}

described_coverage <- function(coverage) {
  list(coverage$file, as.integer(coverage$first), enc2utf8(coverage$text), as.integer(unlist(coverage$spans)))
}
