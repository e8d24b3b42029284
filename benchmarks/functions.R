# R's side of functions.py. It saves the value of the first call, and the best time of a round.

arguments <- as.list(setNames(commandArgs(TRUE), c("published", "stem", "code", "setup")))
for (script in list.files(arguments$published, "[.]R$", full.names = TRUE)) source(script)
packages <- regmatches(arguments$code, gregexpr("\\w+(?=::)", arguments$code, perl = TRUE))
for (package in packages[[1]]) suppressMessages(loadNamespace(package))

path <- function(kind) paste0(arguments$stem, ".", kind)
d <- readRDS(path("frame"))
scope <- list2env(list(d = d, n = nrow(d), m = as.matrix(d[1:12]), file = path))
invisible(eval(str2expression(arguments$setup), scope))
work <- as.function(list(str2lang(paste("{", arguments$code, "}"))), scope)

timed <- function() {
  start <- Sys.time()
  value <- suppressWarnings(work())
  list(value = value, seconds = as.numeric(Sys.time() - start, units = "secs"))
}

set.seed(1)
first <- timed()
times <- first$seconds
while (sum(times) < 0.2 || (length(times) < 3 && sum(times) < 2)) times <- c(times, timed()$seconds)
saveRDS(list(value = as.numeric(unlist(first$value)), seconds = min(times)), path("result"), compress = FALSE)
