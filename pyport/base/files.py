"""R's `read.table`."""

import os
from typing import IO

import pandas as pd


def read_table(
    file: str | os.PathLike[str] | IO[str],
    header: bool = False,
    sep: str = "",
    *,
    comment_char: str = "#",
) -> pd.DataFrame:
    """Read UTF-8 text split at white space or `sep`; without a header, columns are V1, V2 ...

    Unlike R, it takes only double quotes as quotes and leaves a header's names as they are.
    """
    try:
        frame = pd.read_csv(
            file,
            sep=sep or r"\s+",
            header=0 if header else None,
            comment=comment_char or None,
            na_values=["NA", ""] if sep else ["NA"],
            keep_default_na=False,
            encoding="utf-8-sig",
        )
    except ValueError as error:
        table = "a table in UTF-8, with rows of one length and no title"
        raise ValueError(f"{file} must be {table}: {str(error).strip()}.") from None
    # pandas pads a short row where R stops.
    if (short := frame.iloc[:, -1].eq("").to_numpy()).any():
        raise ValueError(
            f"{file} must have {frame.shape[1]} fields in each row, like its first, "
            f"but data row {short.argmax() + 1} has fewer."
        )
    return frame if header else frame.rename(columns=lambda position: f"V{position + 1}")
