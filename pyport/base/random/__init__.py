"""R's random numbers, bit for bit."""
