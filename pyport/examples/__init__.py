"""The published analyses and the ISLR labs. Each file in scripts/ also runs on its own."""
