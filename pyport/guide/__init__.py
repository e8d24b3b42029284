"""What to write in Python for each function of R's."""
