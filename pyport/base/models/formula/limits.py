"""How large a formula and its design may be. docs/models.md states each of these."""

# Enough for R's 50 pairs of brackets with two operators in each, and within Python's stack.
MAX_DEPTH = 160
MAX_TERMS = 20_000
# Crossing two long lists of terms takes long even if few of the products differ.
MAX_PRODUCTS = 4_000_000
MAX_COLUMNS = 50_000
# R's own limit on the matrix of a fit.
MAX_CELLS = 2**31 - 1


def check_limit(name: str, count: float, limit: int, unit: str) -> None:
    if count > limit:
        raise ValueError(f"{name} must have at most {limit:,} {unit}, but has more.")


def check_shape(name: str, rows: int, columns: int) -> None:
    """Refuse a matrix before any memory is taken for it."""
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise ValueError(
            f"{name} must have at most {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells, "
            f"but would have {columns:,} columns of {rows:,} rows."
        )
