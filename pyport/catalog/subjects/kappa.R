# Cohen's kappa for any number of classes. A data frame's rows and columns are matched by label.
cohen.kappa <- function(tab) {
  if (is.data.frame(tab)) {
    classes <- union(rownames(tab), colnames(tab))
    aligned <- matrix(0, length(classes), length(classes), dimnames = list(classes, classes))
    aligned[rownames(tab), colnames(tab)] <- as.matrix(tab)
    tab <- aligned
  }
  chance <- Reduce(`+`, rowSums(tab) / sum(tab) * (colSums(tab) / sum(tab)))
  round((sum(diag(tab)) / sum(tab) - chance) / (1 - chance), 3)
}

# R's == compares a number with a string as text, and so do these levels.
kappa.of.ratings <- function(first, second) {
  classes <- union(as.character(sort(first)), as.character(sort(second)))
  cohen.kappa(unclass(table(factor(first, classes), factor(second, classes))))
}
