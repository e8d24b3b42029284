# R's side of functions.py.

store <- function(d, stem) {
  saveRDS(d, paste0(stem, ".frame"), compress = FALSE)
  # The files hold the twelve numbers, the group and the name.
  d <- d[1:14]
  saveRDS(d, paste0(stem, ".rds"))
  save(d, file = paste0(stem, ".RData"))
  write.csv(d, paste0(stem, ".csv"), row.names = FALSE)
}

# Returns the value of the first call, and the best time of those that fit in a round.
time_work <- function(code, setup, stem) {
  # This is Rscript's setting.
  compiler::enableJIT(3)
  d <- readRDS(paste0(stem, ".frame"))
  file <- function(kind) paste0(stem, ".", kind)
  scope <- list2env(list(d = d, n = nrow(d), m = as.matrix(d[1:12]), file = file), parent = environment(store))
  for (package in regmatches(code, gregexpr("\\w+(?=::)", code, perl = TRUE))[[1]]) loadNamespace(package)
  eval(str2expression(setup), scope)
  work <- as.function(list(str2lang(paste("{", code, "}"))), scope)
  timed <- function() {
    start <- Sys.time()
    value <- suppressWarnings(work())
    list(value, as.numeric(Sys.time() - start, units = "secs"))
  }
  set.seed(1)
  first <- timed()
  times <- first[[2]]
  while (sum(times) < 0.2 || (length(times) < 2 && times[1] < 2)) times <- c(times, timed()[[2]])
  list(as.numeric(unlist(first[[1]])), min(times))
}
