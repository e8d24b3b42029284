# R returns the winners' shares as an attribute, and Python beside the classes.
with.prob <- function(f) function(...) {
  predicted <- f(...)
  shares <- attr(predicted, "prob")
  if (is.null(shares)) predicted else list(`attr<-`(predicted, "prob", NULL), shares)
}
