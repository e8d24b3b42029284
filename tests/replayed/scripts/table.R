plots <- read.csv("plots.csv")
write.csv(plots[plots$rain > 30, ], "wet.csv", row.names = FALSE)
