"""Running a Python script one statement at a time, in a process of its own."""
