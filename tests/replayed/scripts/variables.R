x <- c(2.5, 4, 7.25, 11)
centred <- x - mean(x)
spread <- sd(x)
parts <- list(low = min(centred), high = max(centred))
