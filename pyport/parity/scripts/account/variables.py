"""Gives each variable of the R script its partner in Python, and its outcome."""

import collections
import functools
import itertools

from pyport.parity.compare.differences import Kind
from pyport.parity.compare.shapes import shape_of
from pyport.parity.scripts.account.flow import Flow
from pyport.parity.scripts.account.rows import Row, Status, Subject
from pyport.parity.scripts.account.values import Match, Matcher, cell_count
from pyport.parity.scripts.observe.events import Role, Run, Variable
from pyport.parity.scripts.options import Options, lists, names_of
from pyport.parity.values.rvalue import NUMBERS, RType, RValue, fields, plain_name

# How many values are tried in a search for one that agrees.
_WINDOW = 8


class Variables:
    def __init__(self, r: Run, flows: tuple[Flow, Flow], matcher: Matcher, options: Options):
        self._flow, self._python_flow = flows
        self._matcher = matcher
        self._options = options
        self._indices = r.indices
        subscripting = (each for each in r.statements if not r.indices.isdisjoint(each.words))
        self._read_with_indices = {name for each in subscripting for name in each.reads}
        self._match = functools.cache(self._matched)
        self._by_plain_name: dict[str, list[tuple[str, str]]] = collections.defaultdict(list)
        for key in self._python_flow.versions:
            self._by_plain_name[plain_name(key[1])].append(key)
        self.partners: dict[Variable, Variable] = {}
        self._claimed: set[str] = set()
        for versions in self._flow.versions.values():
            self._pair_versions(versions, self._namesakes(versions[0]))
        # An empty value needs no partner, but must not have one that holds something.
        empty = {x for x in self.partners if x.role is Role.COMPUTED and not x.value.size}
        self.variables = [each for each in r.variables if cell_count(each.value) or each in empty]
        self._pair_by_value()

    def _matched(self, r: Variable, python: Variable) -> Match:
        lengths = self._flow.lengths(r)
        return self._matcher.match(r.value, python.value, r.name, names_of(r), lengths=lengths)

    def _namesakes(self, r: Variable) -> list[Variable]:
        """Pair by name, and failing that by a like name: `D.vec` with `d_vec`."""
        by_hand = self._options.partner_of(names_of(r))
        scope = plain_name(r.statement.scope)

        def is_free(name: str) -> bool:
            if by_hand is not None:
                return name == by_hand
            is_anothers = name != r.name and (r.statement.scope, name) in self._flow.versions
            return not is_anothers and name not in self._options.pair.values()

        keys = [x for x in self._by_plain_name[plain_name(by_hand or r.name)] if is_free(x[1])]
        exact = r.name.replace(".", "_")
        keys.sort(key=lambda x: (plain_name(x[0]) != scope, x[1] != r.name, x[1] != exact))
        self._claimed.update(name for _, name in keys[:1])
        return self._python_flow.versions[keys[0]] if keys else []

    def _pair_versions(self, r: list[Variable], python: list[Variable]) -> None:
        """Pair in order those that agree, and then the finished ones that lie between them."""
        if not python:
            return
        end = (len(r), len(python))
        anchors = [end]
        if self._step_match(r[-1], python[-1]).agrees:
            end = (len(r) - 1, len(python) - 1)
            anchors.insert(0, end)
        start = 0
        earlier = []
        for i in range(end[0]):
            near = range(start, min(start + _WINDOW, end[1]))
            j = next((j for j in near if self._step_match(r[i], python[j]).agrees), None)
            if j is not None:
                earlier.append((i, j))
                start = j + 1
        for (i, j), (next_i, next_j) in itertools.pairwise([(-1, -1), *earlier, *anchors]):
            self._pair_gap(r[i + 1 : next_i], python[j + 1 : next_j])
            self.partners.update(zip(r[next_i : next_i + 1], python[next_j:][:1], strict=False))

    def _pair_gap(self, r: list[Variable], python: list[Variable]) -> None:
        finished = list(filter(self._flow.is_finished, r))
        python_finished = list(filter(self._python_flow.is_finished, python))
        # Where both take the same steps to a wrong value, the first of them is to blame.
        if len(r) == len(python) and finished and finished[-1] is r[-1]:
            python_finished = [x for x, own in zip(python, r, strict=True) if not _is_blank(own)]
            finished = [each for each in r if not _is_blank(each)]
            if not finished or finished[-1] is not r[-1]:
                finished, python_finished = r[-1:], python[-1:]
        self.partners.update(zip(reversed(finished), reversed(python_finished), strict=False))

    def _pair_by_value(self) -> None:
        """Search for a partner of another name. A value that may agree by chance gets none."""
        unclaimed = collections.defaultdict(list)
        for (_, name), versions in self._python_flow.versions.items():
            for each in versions if name not in self._claimed else ():
                unclaimed[_fingerprint(each.value)].append(each)
        for r in self.variables:
            if r in self.partners or r.role is Role.STORED or _is_commonplace(r.value):
                continue
            # Python's frame may hold a key column in its index, and a model has other parts.
            keys = dict.fromkeys([_fingerprint(r.value), _fingerprint(r.value)[:1], ()])
            candidates = [x for key in keys for x in unclaimed.get(key, [])[:_WINDOW]]
            found = next((each for each in candidates if self._match(r, each).agrees), None)
            if found is not None:
                self.partners[r] = found
                unclaimed[_fingerprint(found.value)].remove(found)

    def _step_match(self, r: Variable, python: Variable) -> Match:
        """A step may count from 0."""
        match = self._match(r, python)
        if match.agrees or not (_has_integers(python.value) and self._may_be_positions(r)):
            return match
        lower = self._matcher.match(r.value, python.value, r.name, as_positions=True)
        return lower if lower.agrees else match

    def _may_be_positions(self, r: Variable) -> bool:
        """A count that is one too low is a mistake, so a position needs evidence."""
        is_subscript = r.name in self._indices or not self._indices.isdisjoint(r.sources)
        return is_subscript or (cell_count(r.value) > 1 and r.name in self._read_with_indices)

    def is_proven(self, r: Variable | None) -> bool:
        """Say whether Python has all of it, and not because it was taken."""
        if r is None or lists(self._options.take, names_of(r)):
            return False
        return r in self.partners and self._step_match(r, self.partners[r]).agrees

    def row(self, r: Variable, is_result: bool) -> Row:
        row = Row(r.name, Subject.VARIABLE, Status.NOT_PORTED, r, is_result=is_result)
        row.is_ignored = self._options.leaves_out(names_of(r))
        python = self._partner(r, is_result)
        if python is None:
            return row
        row.python = python
        if lists(self._options.take, names_of(r)):
            row.status = Status.TAKEN
            return row
        row.settle(self._match(r, python) if is_result else self._step_match(r, python))
        if row.status.is_proof:
            return row
        is_partial = row.match.has_only(Kind.MISSING, Kind.OPAQUE) or self._is_part(r, python)
        if row.match.has_only(Kind.OPAQUE) or (is_partial and not is_result):
            row.status = Status.INCOMPARABLE
        scopes = {plain_name(each.statement.scope) for each in (r, python)}
        row.is_tentative = (scopes != {""} or r.role is Role.BUNDLED) and not is_result
        return row

    def _partner(self, r: Variable, is_result: bool) -> Variable | None:
        if r.role is Role.STORED:
            saved = self._flow.latest(r.statement, r.name)
            namesakes = self._namesakes(r)
            return self.partners.get(saved or r, namesakes[-1] if namesakes else None)
        python = self.partners.get(r)
        # What nothing reads again is what the variable holds in the end.
        is_last = r is self._flow.history(r)[-1]
        if python is not None and is_last and (is_result or not self._flow.is_used(r)):
            return self._python_flow.history(python)[-1]
        return python

    def _is_part(self, r: Variable, python: Variable) -> bool:
        """Say whether Python holds just one part of R's list."""
        if r.value.type is not RType.LIST or r.value.is_frame:
            return False
        parts = fields(r.value).values()
        return any(self._matcher.match(part, python.value, r.name).agrees for part in parts)


def _fingerprint(value: RValue) -> tuple[object, ...]:
    if value.type is RType.LIST and not value.is_frame:
        return ()
    rows = shape_of(value)[0]
    if value.type not in NUMBERS or value.size != 1:
        return (rows,)
    return rows, f"{value.elements[0]:.5g}"


def _is_commonplace(value: RValue) -> bool:
    if cell_count(value) != 1 or value.type not in (RType.LOGICAL, *NUMBERS):
        return False
    return bool(value.missing[0]) or value.elements[0] in range(-20, 21)


def _is_blank(variable: Variable) -> bool:
    """Say whether it only makes room, which each language fills with something else."""
    value = variable.value
    if value.type in NUMBERS:
        return not value.elements[~value.missing].any()
    return value.type is not RType.LIST and bool(value.missing.all())


def _has_integers(value: RValue) -> bool:
    if value.type is RType.LIST and not value.is_frame:
        return bool(value.data) and all(map(_has_integers, value.data))
    return value.type is RType.INTEGER and "class" not in value.attributes and value.size > 0
