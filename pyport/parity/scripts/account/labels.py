"""Labels may be worded differently, but one that R gives to a value must not go to another."""

import collections
import functools
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

import pandas as pd

from pyport.parity.compare.labels import axes_of, plain, texts_of
from pyport.parity.scripts.account.tokens import Duty, Token
from pyport.parity.scripts.observe.events import Print
from pyport.parity.values.rvalue import RValue, strings

Label = frozenset[str]
_MOVED = "R gives this label to another value"
_RENUMBERED = "the same words stand with other numbers or signs, or in another order"
_SIGNS = {"<", "<=", ">", ">=", "!=", "not", "no", "non"}
# Shorter words, such as "of" and "and", turn up in any label.
_TELLING_LENGTH = 4
# How far from its partner the rest of a phrase is looked for.
_NEAR = 30


def wording(tokens: list[Token]) -> tuple[str, ...]:
    return tuple(token.text.casefold() for token in tokens)


def pair_by_label(
    r: list[Token], python: list[Token], agree: Callable[[Token, Token], bool]
) -> None:
    """A value with a label of its own may stand anywhere."""
    labelled = collections.defaultdict(list)
    for token in r:
        if token.duty is Duty.DATA and token.label:
            labelled[token.label].append(token)
    for token in python:
        [first, *others] = labelled.get(token.label) or [token]
        if first is not token and not others and first.partner is None and agree(first, token):
            first.partner = token
            token.partner = first


def require_whole_phrases(r: list[Token], python: list[Token]) -> None:
    """ "Not significant" does not answer "significant", although it holds that word."""
    for tokens, others in ((r, python), (python, r)):
        for token in tokens:
            partner = token.partner
            is_whole_block = token.block and token.block.partner
            if not partner or token.duty is not Duty.FIXED or token.shown is not None:
                continue
            near = wording(others[max(partner.index - _NEAR, 0) : partner.index + _NEAR])
            for each in () if is_whole_block else token.phrase:
                if each.partner is None and each.text.casefold() not in near:
                    each.duty = Duty.CHOSEN


def conflicts(
    pairs: list[tuple[Token, Token]], r: list[Token], python: list[Token]
) -> Iterator[tuple[Token, Token, str]]:
    """Yield the pairs whose labels are those of other values, each with its cause."""
    blocks = {x.block for x, _ in pairs if x.block and x.block.partner}
    trailing = _with_labels_behind(r) | _with_labels_behind(python)
    values = [token for token in r if token.duty is Duty.DATA]
    known = {x.trailer if x.source in trailing else x.label for x in values}
    by_word = collections.defaultdict(set)
    for label in known | {block.label for block in blocks}:
        for word in label:
            by_word[word].add(label)

    @functools.cache
    def is_moved(own: Label, given: Label) -> bool:
        rivals = {label for word in given for label in by_word[word] if label <= given}
        rivals = {x for x in rivals if x == given or max(map(len, x)) >= _TELLING_LENGTH}
        return any(len(x) > len(own & given) and not x <= own for x in rivals)

    for token, partner in pairs:
        if token.block and partner.block and token.block.partner is partner.block:
            if is_moved(token.block.label, partner.block.label):
                yield token, partner, _MOVED
        elif token.duty is partner.duty is Duty.DATA:
            own = token.trailer if token.source in trailing else token.label
            given = partner.trailer if partner.source in trailing else partner.label
            if is_moved(own, given):
                yield token, partner, _MOVED
    yield from _renumbered(r, python)


def _with_labels_behind(tokens: list[Token]) -> set[Print]:
    """Return the prints that start with a value and end with a word, as in "3 rows 2 columns"."""
    first = {token.source: token for token in reversed(tokens)}
    last = {token.source: token for token in tokens}
    opened = (x for x in first.values() if x.duty is Duty.DATA and not x.block)
    return {x.source for x in opened if last[x.source].duty is not Duty.DATA}


class _Form(NamedTuple):
    """What may not change in a fixed phrase while its words stay the same."""

    numbers: tuple[float, ...]
    marks: tuple[str, ...]


def _phrases(tokens: list[Token]) -> dict[tuple[str, ...], dict[_Form, Token]]:
    found: dict[tuple[str, ...], dict[_Form, Token]] = {}
    for token in tokens:
        if token.duty is Duty.FIXED and not token.block and token.phrase[:1] == [token]:
            texts = wording(token.phrase)
            words = tuple(text for text in texts if text.isalpha() and text not in _SIGNS)
            numbers = tuple(each.shown for each in token.phrase if each.shown is not None)
            signs = tuple(text for text in texts if text in _SIGNS)
            # The headings of columns must stand in their order.
            order = words if len(words) > 2 and not token.source.caught else ()
            found.setdefault(tuple(sorted(words)), {})[_Form(numbers, signs + order)] = token
    return found


def _renumbered(r: list[Token], python: list[Token]) -> Iterator[tuple[Token, Token, str]]:
    in_r = _phrases(r)
    for words, forms in _phrases(python).items():
        r_forms = in_r.get(words, {})
        missing = [form for form in r_forms if form not in forms]
        extra = [form for form in forms if form not in r_forms]
        for r_form, form in zip(missing, extra, strict=False):
            if (r_form.numbers and form.numbers) or (words and r_form.marks != form.marks):
                yield r_forms[r_form], forms[form], _RENUMBERED


def reworded(r: RValue, python: RValue, literals: Collection[str]) -> RValue:
    """Give Python's columns or items R's names, where its own are headings from its code."""
    r_labels = axes_of(r)[-1].labels
    own_labels = axes_of(python)[-1].labels
    is_of_groups = r.inherits("table") or len(r.attribute("dim")) == 1
    if r_labels is None or own_labels is None or is_of_groups or len(r_labels) != len(own_labels):
        return python
    r_names, names = texts_of(r_labels), texts_of(own_labels)
    shared = set(map(plain, r_names)) & set(map(plain, names))
    for i, (r_name, name) in enumerate(zip(r_names, names, strict=True)):
        is_heading = name in literals and not (name or "")[:1].isdigit()
        if is_heading and shared.isdisjoint([plain(r_name), plain(name)]):
            names[i] = r_name
    if names == texts_of(own_labels):
        return python
    if python.notes.axes:
        python = python.with_notes(axes=(*python.notes.axes[:-1], pd.Index(names)))
    has_names = "names" in python.attributes
    return python.with_attributes({"names": strings(names)}) if has_names else python
