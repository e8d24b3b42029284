"""R reads back what is quoted, and writes it in the same way."""

import pytest

from pyport.parity import assert_parity
from pyport.semantics.quoting import quote_name, quote_string

TEXTS = ["x.1", ".x", ".1", "_x", "if", "TRUE", "größe", "a b", "a`b\\", "\"'", "a\tb\n", "a\xa0b"]


@pytest.mark.parametrize("text", TEXTS)
def test_quoting_is_deparse(r, text):
    of_name = r.function("function(x) deparse(as.name(x), backtick = TRUE)")
    assert_parity(of_name, quote_name, text)
    of_string = r.function("function(x) deparse(x)")
    assert_parity(of_string, lambda x: quote_string(x, escapes_invisible=False), text)


@pytest.mark.parametrize("text", [*TEXTS, "\x01\u200b\u202e1"])
def test_r_reads_a_string_back(r, text):
    assert quote_string(text).isprintable()
    assert_parity(r.function("function(x) str2lang(x)"), lambda _: text, quote_string(text))
