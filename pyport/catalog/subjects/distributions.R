on.streams <- function(seed, count, cores, preschedule) {
  draws <- function(size) c(runif(1), rnorm(1), sample(10^size, 2), rgamma(1, 2))
  set.seed(seed, "L'Ecuyer-CMRG")
  runif(count)
  inside <- parallel::mclapply(seq_len(count), draws, mc.cores = cores, mc.preschedule = preschedule)
  list(unlist(inside), draws(1), parallel::nextRNGStream(.Random.seed))
}
