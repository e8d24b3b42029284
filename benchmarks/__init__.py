"""pyport against its fastest peers, side by side in one run: `bash benchmarks/run`."""
