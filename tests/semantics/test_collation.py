"""The order of strings, against R with ICU's root collation."""

import numpy as np
import pandas as pd
import pytest

from pyport import base
from pyport.parity import Positions, assert_parity

ALPHABETS = {
    "ASCII": "".join(map(chr, range(1, 128))),
    "Latin": "aAáÀäæÆbBcçdđðeEéèêfﬁiIıİĳlłnñoOøœŒsßšzþ '’‘“”«-–",  # noqa: RUF001
    "symbols": "≥≤<>=≠±×÷°%‰€£$¥©§¶•…→∞√#&_~ az19",
    "Greek": "αΑάβΒγεέηιϊΐοσςΣωΩµa",  # noqa: RUF001
    "Cyrillic": "аАбвгґеЕёЁєжиійїЙњщъыьэюяa",  # noqa: RUF001
    "CJK": "一二三中国國人日本東京山水龍㐀𠀀。、한글가각ㄱa",
    "kana": "あアｱぁァかカがガはばぱパっッーゝんンa",
    "Arabic": "اأإآبتةثءؤئىيپکكـَّ،لاשׁלa",  # noqa: RUF001
    "digits": "0129٠١٢۳०१²½①Ⅳ１.,- a",  # noqa: RUF001
    "emoji": "😀😂👍🏽❤️‍🔥🇫🇷🐍☃✓⭐1a",
}


@pytest.mark.parametrize("script", [*ALPHABETS, "all"])
def test_words_sort_as_in_r(r, script):
    letters = list(ALPHABETS.get(script, "".join(ALPHABETS.values())))
    generator = np.random.default_rng(1)
    words = ["".join(generator.choice(letters, size)) for size in generator.integers(0, 5, 400)]
    in_r = r.function("function(x) list(order(x), rank(x), factor(x))")
    assert_parity(in_r, lambda x: (Positions(base.order(x)), base.rank(x), base.factor(x)), words)


def test_strings_that_collate_alike_are_ties(r):
    words = ["e\u0301", "\u00e9", "e\u0301", "e"]
    in_r = r.function("function(x) list(order(x), rank(x), factor(x))")
    assert_parity(in_r, lambda x: (Positions(base.order(x)), base.rank(x), base.factor(x)), words)


@pytest.mark.parametrize(
    "pair", [("24 or less", "≥25"), ("bois", "bœuf"), ("Oakes", "O\u2019Brien")]
)
def test_a_logistic_fit_has_rs_signs(r, pair):
    data = pd.DataFrame({"y": np.take(pair, [0, 0, 1, 0, 1, 1]), "x": range(6)})
    in_r = r.function("function(d) coef(glm(factor(y) ~ x, binomial, d))")
    assert_parity(
        in_r, lambda d: base.glm("factor(y) ~ x", base.binomial, d).coefficients, data, rtol=1e-9
    )
