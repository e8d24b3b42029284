caret.prepared <- function(x, newdata, method, pca_comp = NULL, range_bounds = c(0, 1)) {
  learnt <- caret::preProcess(x, method, pcaComp = pca_comp, rangeBounds = range_bounds)
  list(rows = predict(learnt, newdata), text = trimws(paste(capture.output(learnt), collapse = "\n")))
}

# dummyVars finds this only on the search path, where attaching caret would put ggplot2 too.
assign("contr.ltfr", caret::contr.ltfr, globalenv())

caret.dummies <- function(formula, data, sep, levels_only, full_rank) {
  made <- predict(caret::dummyVars(formula, data, sep, levels_only, full_rank), data)
  list(values = unname(made), names = colnames(made))
}
