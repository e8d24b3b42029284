# Figures for a dashboard, as JSON and as a short text report.
teeth <- read.csv("teeth.csv")
len <- teeth$len

quartiles <- quantile(len, c(0.25, 0.75), names = FALSE)
fence <- quartiles[2] + 0.25 * (quartiles[2] - quartiles[1])
doses <- sort(unique(teeth$dose))
dose_means <- sapply(doses, function(dose) mean(len[teeth$dose == dose]))

metrics <- list(
  n = length(len),
  centre = list(mean = mean(len), median = median(len)),
  cv = sd(len) / mean(len),
  above_fence = sum(len > fence),
  dose_means = dose_means
)
jsonlite::write_json(metrics, "metrics.json", auto_unbox = TRUE, digits = NA)

report <- file("report.txt", "w")
cat("Growth by dose\n", file = report)
for (i in seq_along(doses)) {
  cat(sprintf("%.1f mg: %.3f\n", doses[i], dose_means[i]), file = report)
}
close(report)

cat("Animals above the fence:", metrics$above_fence, "\n")
