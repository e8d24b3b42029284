# A formula comes as text, and R's formula methods take their data by name.
with.formula <- function(test) {
  function(x, ...) if (is.character(x) && length(x) == 1) test(as.formula(x), ...) else test(x, ...)
}

wilcox.any <- with.formula(stats::wilcox.test)
ks.any <- with.formula(stats::ks.test)

fisher.any <- function(..., or_ = 1, or. = or_) stats::fisher.test(..., or = or., workspace = 2e6)
