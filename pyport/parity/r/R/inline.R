# Rscript reads a script and its standard input from one file, so data may follow a call of scan().

# The lines after the running statement, and the connection to them once it has been asked for.
inline <- list2env(list(following = character(), connection = NULL))

# A blank line ends such data.
inline_data <- function() inline$following[cumsum(!nzchar(trimws(inline$following))) == 0]

offer_inline_input <- function() {
  rebind("stdin", function() {
    if (is.null(inline$connection)) inline$connection <- textConnection(inline_data())
    inline$connection
  })
}

# How many of the following lines have been read as data.
lines_consumed <- function() {
  if (is.null(inline$connection)) return(0)
  left <- length(readLines(inline$connection))
  close(inline$connection)
  inline$connection <- NULL
  length(inline_data()) - left
}

# The last line of the first statement that may read inline data, or else the last of all.
end_of_code <- function(lines) {
  end <- match(TRUE, grepl("\\b(scan|stdin)\\(", lines), length(lines))
  while (end < length(lines) && inherits(try(str2expression(lines[1:end]), silent = TRUE), "try-error")) {
    end <- end + 1
  }
  end
}

# Calls `run` with the first line's number and the code of each stretch between inline data.
in_stretches <- function(code, run) {
  lines <- strsplit(code, "\n", fixed = TRUE)[[1]]
  done <- 0
  while (done < length(lines)) {
    rest <- lines[(done + 1):length(lines)]
    own <- seq_len(end_of_code(rest))
    inline$following <- rest[-own]
    run(done + 1, paste(rest[own], collapse = "\n"))
    done <- done + length(own) + lines_consumed()
  }
}
