"""R's `read.table` and its relatives.

A file passes through `source` (bytes), `quoting` and `fields` (splitting), `layout` (header and
rows), `columns` (types) and `frame`. `misreads` stops those that R would get wrong in silence.
"""

from pyport.base.files.readers import read_csv, read_csv2, read_delim, read_table

__all__ = ["read_csv", "read_csv2", "read_delim", "read_table"]
