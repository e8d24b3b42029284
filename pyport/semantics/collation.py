"""The order in which R sorts strings outside the C locale.

R leaves that to ICU, and so does this. ICU's root collation is the Unicode Collation Algorithm
with the table of CLDR, in which spaces and punctuation count.
"""

from collections.abc import Iterable

import numpy as np

from pyport.semantics.types import Ints


def collation_ranks(texts: Iterable[str]) -> Ints:
    """Rank strings from 0 in R's order: a, A, á, b, B. Those that collate alike share a rank."""
    import icu

    collator = icu.Collator.createInstance(icu.Locale.getRoot())
    keys = [collator.getSortKey(text) for text in texts]
    ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
    return np.array([ranks[key] for key in keys], np.int64)
