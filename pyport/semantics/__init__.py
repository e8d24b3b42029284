"""R's rules, each once: NA, coercion, factors, collation, quoting, and how values print."""
