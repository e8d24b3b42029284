x <- runif(4)
print(max(x))
