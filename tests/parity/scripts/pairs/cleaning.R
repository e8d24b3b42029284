# Tidy the raw orders, and set aside those that cannot be used.
orders <- read.csv("orders.csv")
cat("Rows read:", nrow(orders), "\n")

orders <- orders[!duplicated(orders$id), ]
orders$region <- tolower(orders$region)
cat("Distinct orders:", nrow(orders), "\n")

# A missing price is filled in, but a missing or negative count is not.
typical_price <- median(orders$price, na.rm = TRUE)
orders$price[is.na(orders$price)] <- typical_price
cat("Price used for gaps:", typical_price, "\n")

usable <- !is.na(orders$units) & orders$units > 0
rejected <- orders[!usable, c("id", "customer")]
clean <- orders[usable, c("id", "region", "units", "price")]

clean$total <- clean$units * clean$price
clean$size <- ifelse(clean$total >= 150, "large", "small")
clean <- clean[order(-clean$total), ]

cat("Rejected:", nrow(rejected), "\n")
cat(sprintf("Revenue: %.2f\n", sum(clean$total)))

write.csv(clean, "clean.csv", row.names = FALSE)
write.csv(rejected, "rejected.csv", row.names = FALSE)
