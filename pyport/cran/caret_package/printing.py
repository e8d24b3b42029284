"""The tables in caret's printed results."""


def lay_out(columns: list[list[str]], labels: list[str], gap: int = 1) -> str:
    """Set columns flush right, after the rows' labels."""
    width = max(map(len, labels))
    lines = [label.ljust(width) for label in labels]
    for column in columns:
        width = gap + max(map(len, column))
        lines = [line + cell.rjust(width) for line, cell in zip(lines, column, strict=True)]
    return "\n".join(lines)
