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
    keys = list(map(collator.getSortKey, texts))
    order = sorted(range(len(keys)), key=keys.__getitem__)
    positions = np.array(order, np.int64)
    ordered = np.array(keys, object)[positions]
    ranks = np.zeros(len(keys), np.int64)
    ranks[positions[1:]] = np.cumsum(ordered[1:] != ordered[:-1])
    return ranks
