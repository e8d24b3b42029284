set.seed(1)
x <- rgamma(20, shape = 2)
spread <- sd(x)
