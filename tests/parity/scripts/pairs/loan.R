# The cost of a loan, with and without paying extra.
payment_for <- function(principal, rate, months) {
  principal * rate / (1 - (1 + rate)^-months)
}

pay_off <- function(principal, rate, payment) {
  months <- 0
  interest <- 0
  while (principal > 0.005) {
    charge <- principal * rate
    interest <- interest + charge
    principal <- principal + charge - payment
    months <- months + 1
  }
  list(months = months, interest = interest)
}

principal <- 18000
rate <- 0.069 / 12
payment <- payment_for(principal, rate, 48)
cat(sprintf("Monthly payment: %.2f\n", payment))

usual <- pay_off(principal, rate, payment)
for (extra in c(25, 100, 250)) {
  plan <- pay_off(principal, rate, payment + extra)
  saved <- usual$interest - plan$interest
  cat(sprintf("Extra %d: %d months, saves %.2f\n", extra, plan$months, saved))
}
cat("Interest as a share of the loan:", round(usual$interest / principal, 4), "\n")
