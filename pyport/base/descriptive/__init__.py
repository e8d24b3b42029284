"""R's first looks at data: `summary`, `density`, `hist` and `pretty`."""
