# A note on how long orders take to ship.
library(glue)

orders <- unique(read.csv("orders.csv"))
ordered <- as.Date(orders$ordered)
shipped <- as.Date(orders$shipped)
days <- as.numeric(shipped - ordered)

first_day <- format(min(ordered), "%d/%m/%Y")
last_day <- format(max(shipped), "%d/%m/%Y")
print(glue("Orders from {first_day} to {last_day}"))
print(glue("Mean wait: {round(mean(days), 1)} days"))

late <- days > 5
names_late <- sort(unique(toupper(orders$customer[late])))
cat("Kept waiting:", paste(names_late, collapse = ", "), "\n")

month <- format(ordered, "%Y-%m")
for (m in unique(month)) {
  cat(paste0(m, ": ", sum(month == m), " orders, longest wait ", max(days[month == m]), "\n"))
}

due <- format(ordered[late] + 30, "%Y-%m-%d")
lines <- paste0("Order ", orders$id[late], " gets a refund by ", due)
writeLines(lines, "refunds.txt")
