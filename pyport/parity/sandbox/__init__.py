"""Running a script apart: in a copy of its folder, with every write beyond that undone."""
