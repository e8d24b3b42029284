# Fuel use by engine size.
library(dplyr)

cars <- read.csv("cars.csv") %>%
  mutate(litres = 235.215 / mpg, power = hp / wt)

by_cyl <- cars %>%
  group_by(cyl) %>%
  summarise(
    n = n(),
    mean_litres = mean(litres),
    sd_litres = sd(litres),
    top_power = max(power)
  ) %>%
  mutate(share = n / sum(n))
print(by_cyl)

thrifty <- cars %>%
  filter(am == 1, litres < 8) %>%
  arrange(desc(power)) %>%
  select(model, litres, power)
print(thrifty)

gap <- max(by_cyl$mean_litres) - min(by_cyl$mean_litres)
cat("Gap between groups:", round(gap, 2), "litres\n")

write.csv(by_cyl, "by_cyl.csv", row.names = FALSE)
