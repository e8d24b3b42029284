"""Every output and every variable of the two scripts, each with one outcome."""

import collections
from collections.abc import Callable, Iterable, Iterator

from pyport.parity.scripts.account.flow import Flow
from pyport.parity.scripts.account.printed import Excuse, PrintedAccount
from pyport.parity.scripts.account.rows import Row, Status, Subject
from pyport.parity.scripts.account.stream import Slip, find_slips
from pyport.parity.scripts.account.tokens import Token
from pyport.parity.scripts.account.transcript import Context, Transcript, strings_in
from pyport.parity.scripts.account.values import Matcher
from pyport.parity.scripts.account.variables import Variables
from pyport.parity.scripts.account.written import WrittenAccount
from pyport.parity.scripts.observe.events import (
    Caught,
    Extent,
    Place,
    Print,
    Role,
    Run,
    Statement,
    Style,
    Variable,
)
from pyport.parity.scripts.options import Options, lists, names_of

STREAM = "random stream"
# So many of the values that only Python prints are tried against R's variables.
_MOST_TRIED = 100


class Ledger:
    """`python_label` names a line of Python's as the user does."""

    def __init__(
        self,
        r: Run,
        python: Run,
        options: Options,
        python_label: Callable[[Place], str],
        is_seeded: bool,
    ) -> None:
        self.options = options
        self.indices = r.indices
        self.matcher = Matcher(options, [each.value for each in r.variables])
        self.flow = Flow(r)
        self.python_flow = Flow(python)
        self._r = r
        self._python = python
        self._python_label = python_label
        self._variables = Variables(r, (self.flow, self.python_flow), self.matcher, options)
        self._r_partners = {python: r for r, python in self._variables.partners.items()}
        files = WrittenAccount(r, python, self.matcher, options)
        self.plots = sum(statement.plots for statement in r.statements)
        outputs = self._print_rows() + (files.rows() if r.has_output else [])
        variables = self._variable_rows(outputs, files.writers)
        outputs = self._without_printed_results(outputs, variables)
        for row in outputs:
            if row.status is Status.EXTRA:
                row.is_ignored = self._is_python_ignored(row) or bool(options.only and not row.r)
                row.is_result = r.has_output
        self.slips = {slip: self._stream_row(slip, variables + outputs)
                      for slip in find_slips(r, python, is_seeded)}  # fmt: skip
        self.rows = [*self.slips.values(), *variables, *outputs]
        last = len(r.statements) + 1
        self.rows.sort(key=lambda row: row.statement.number if row.statement else last)
        self._note_what_rests_on_taken()

    def _print_rows(self) -> list[Row]:
        excuses = self._excuses(self._r, is_r=True) | self._excuses(self._python, is_r=False)
        for source in self._python.prints if self.options.ignore_python else ():
            if lists(self.options.ignore_python, self._python_names(source)):
                excuses[source] = Excuse(Extent.LOOK)
        tokens = _tokens(self._r, self.flow, self.options), _tokens(self._python, self.python_flow)
        literals = frozenset().union(*(each.words for each in self._python.statements))
        account = PrintedAccount(tokens, self.matcher, excuses, literals, self.flow.lengths)
        rows = account.rows()
        for row in rows:
            shown = [x.shows for x in row.r.caught] if isinstance(row.r, Print) else []
            if row.status is not Status.EXTRA and not set(self.options.take).isdisjoint(shown):
                row.status = Status.TAKEN if row.status.is_proof else row.status
                row.is_ignored |= all(self.options.leaves_out({name}) for name in shown)
        return rows

    def _excuses(self, run: Run, is_r: bool) -> dict[Print, Excuse]:
        excuses = {}
        for source in run.prints:
            if source.style is Style.DISPLAY and [x.value.size for x in source.caught] == [0]:
                excuses[source] = Excuse(Extent.PART)
                continue
            if source.is_chosen or not source.caught or not all(x.shows for x in source.caught):
                continue
            own = [self._excuse(source.statement, caught, is_r) for caught in source.caught]
            found = [excuse for excuse in own if excuse is not None]
            if len(found) == len(own):
                extent = min((excuse.extent for excuse in found), key=list(Extent).index)
                excuses[source] = Excuse(extent, frozenset().union(*(x.variables for x in found)))
        return excuses

    def _excuse(self, statement: Statement, caught: Caught, is_r: bool) -> Excuse | None:
        flow = self.flow if is_r else self.python_flow
        shown = flow.latest(statement, caught.shows)
        if shown is None:
            return None
        extent = caught.extent
        if extent is Extent.OVERVIEW:
            extent = Extent.LOOK if shown.value.is_frame else Extent.WHOLE
        if extent is Extent.LOOK and shown.role in (Role.BUNDLED, Role.LOADED):
            return Excuse(extent, frozenset([shown]))
        # A look may also be at a variable that is still being built.
        for version in flow.until_finished(shown) if extent is Extent.LOOK else [shown]:
            r = version if is_r else self._r_partners.get(version)
            if r is not None and self._variables.is_proven(r):
                is_shown = extent is not Extent.WHOLE or self._is_proven_as(caught, r, is_r)
                return Excuse(extent, frozenset([r])) if is_shown else None
        return None

    def _is_proven_as(self, caught: Caught, r: Variable, is_r: bool) -> bool:
        """Check the very value that is printed, which may be a fit's summary."""
        value = caught.unrounded or caught.value
        pair = (value, self._variables.partners[r].value) if is_r else (r.value, value)
        return self.matcher.match(*pair, r.name, names_of(r)).agrees

    def _variable_rows(self, outputs: list[Row], writers: dict[str, list[Statement]]) -> list[Row]:
        """A variable is a step if some output depends on it. Otherwise it is a result."""
        steps: set[Variable] = set()

        def feed(
            statement: Statement, sources: frozenset[str], own: Variable | None = None
        ) -> None:
            waiting = [x for x in self.flow.inputs(statement, sources) if x is not own]
            while waiting:
                variable = waiting.pop()
                if variable not in steps and variable is not own:
                    steps.add(variable)
                    waiting += self.flow.inputs(variable.statement, variable.sources)

        for row in outputs:
            if row.is_ignored or row.status is Status.EXTRA or row.statement is None:
                continue
            for statement in writers[row.name] if row.subject is Subject.FILE else ():
                feed(statement, statement.reads)
            feed(row.statement, row.sources)
        rows = {}
        for variable in _results_first(self._variables.variables):
            if variable.role is Role.DRAWN and not self.flow.is_used(variable):
                continue
            is_global = not variable.statement.scope and variable.value.size > 0
            is_computed = is_global and variable.role in (Role.COMPUTED, Role.DRAWN)
            is_result = variable.role is Role.STORED or (is_computed and variable not in steps)
            row = rows[variable] = self._variables.row(variable, is_result)
            if is_result and not row.is_ignored:
                feed(variable.statement, variable.sources, variable)
        return [rows[variable] for variable in self._variables.variables if variable in rows]

    def _without_printed_results(self, outputs: list[Row], variables: list[Row]) -> list[Row]:
        """Python may print a result that R only keeps in a variable."""
        unported = [x for x in variables if x.fails and x.status is Status.NOT_PORTED]
        extra = [row for row in outputs if row.status is Status.EXTRA and row.r is None]
        answered = set()
        for row in extra[:_MOST_TRIED]:
            if not isinstance(row.python, Print) or row.python.is_chosen:
                continue
            for result in unported[:_MOST_TRIED] if len(row.python.caught) == 1 else ():
                assert isinstance(result.r, Variable)
                [caught] = row.python.caught
                value = caught.unrounded or caught.value
                match = self.matcher.match(result.r.value, value, result.name, names_of(result.r))
                if match.agrees and result.python is None and result.r.role is Role.COMPUTED:
                    result.python = row.python
                    result.settle(match)
                    answered.add(row)
                    break
        return [row for row in outputs if row not in answered]

    def _python_names(self, subject: Print | Variable | Statement) -> set[str]:
        places = {subject.place, getattr(subject, "statement", subject).place}
        return {self._python_label(x) for x in places} | {f"{x.file}:{x.line}" for x in places}

    def _is_python_ignored(self, row: Row) -> bool:
        names = {row.name} | (self._python_names(row.python) if row.python else set())
        return lists(self.options.ignore_python, names)

    def _stream_row(self, slip: Slip, rows: list[Row]) -> Row:
        row = Row(STREAM, Subject.STREAM, Status.NOT_PORTED, slip.r, slip.python, is_result=False)
        names = {str(slip.r.place.line)}.union(*map(names_of, slip.r.subjects))
        row.is_ignored = self.options.leaves_out(names)
        affected = set(slip.affected)
        # Draws for a plot or an unported step do no harm unless something ported comes after them.
        ported = [x for x in rows if x.statement in affected and x.python and not x.is_ignored]
        # The same holds if Python gets the right numbers without its own streams.
        is_moot = slip.python is None and all(each.status.is_proof for each in ported)
        if ported and not is_moot:
            row.status = Status.DIFFERS
        return row

    def _note_what_rests_on_taken(self) -> None:
        resting: set[object] = set()
        for row in self.rows if self.options.take else ():
            inputs = self.flow.inputs(row.statement, row.sources) if row.statement else []
            row.rests_on_taken = row.status is not Status.TAKEN and not resting.isdisjoint(inputs)
            if row.rests_on_taken or row.status is Status.TAKEN:
                resting.add(row.r)


def _results_first(variables: list[Variable]) -> Iterator[Variable]:
    """Go backwards, and within a loop from the variables that feed no other."""
    by_statement = collections.defaultdict(list)
    for variable in reversed(variables):
        by_statement[variable.statement].append(variable)
    for own in by_statement.values():
        read = {name for each in own for name in each.sources - {each.name}}
        yield from sorted(own, key=lambda variable: variable.name in read)


def _tokens(run: Run, flow: Flow, options: Options | None = None) -> list[Token]:
    transcript = Transcript(options)
    for source in run.prints:
        statement = source.statement
        data: Iterable[str] = ()
        if source.style in (Style.FOREIGN, Style.DISPLAY):
            inputs = flow.inputs(statement, source.sources)
            data = (text for each in inputs if _is_data(each) for text in strings_in(each.value))
        rounded = {each for each in source.caught if flow.may_be_rounded(statement, each)}
        transcript.add(source, Context(rounded, data))
    return transcript.tokens


def _is_data(variable: Variable) -> bool:
    """An object's strings are its own labels."""
    value = variable.value
    return value.is_frame or "class" not in value.attributes or value.inherits("factor")
