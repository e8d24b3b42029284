"""What the faithful and the fast functions have in common: checks, folds and result types."""
