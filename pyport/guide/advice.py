"""What pyport has to say about an R function."""

import collections
import enum
import functools
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

from pyport.guide.calls import Call, Code
from pyport.guide.entries import Form, all_entries, join_title, read_table, split_title
from pyport.guide.ports import Ported, public_functions
from pyport.parity.values.rvalue import plain_name

# R loads these when it starts.
AT_START = "", "base", "stats", "utils", "methods", "graphics", "grDevices", "datasets"
# These export one another's functions.
TIDYVERSE = {
    "tidyverse", "dplyr", "tidyr", "tibble", "purrr", "stringr", "forcats", "readr", "lubridate",
    "magrittr", "tidyselect", "ggplot2",
}  # fmt: skip


class Standing(enum.Enum):
    PORTED = "Ported here"
    TRAP = "A known trap"
    PLAIN = "Plain Python"
    UNPORTED = "Not ported: take its value from R, with compare --take"
    UNKNOWN = "Unknown here: port it by hand, or use compare --take"
    NO_PORT = "Plots, printing and housekeeping, which need no port"


@dataclass
class Advice:
    name: str
    package: str = ""
    ports: list[Ported] = field(default_factory=list)
    forms: list[Form] = field(default_factory=list)
    # Why it is not ported.
    note: str = ""
    is_needless: bool = False
    # The named arguments of a script's calls that neither a port nor a form has.
    uncovered: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        return join_title(self.package, self.name)

    @property
    def standing(self) -> Standing:
        if self.is_needless:
            return Standing.NO_PORT
        if self.ports:
            return Standing.PORTED
        if self.forms:
            return Standing.TRAP if any(form.wrong for form in self.forms) else Standing.PLAIN
        return Standing.UNPORTED if self.note else Standing.UNKNOWN


@functools.cache
def all_advice() -> dict[str, list[Advice]]:
    """Return by name the advice for each package's function of that name."""
    by_name: dict[str, list[Advice]] = collections.defaultdict(list)

    def advice_for(title: str) -> Advice:
        package, name = split_title(title)
        package = "" if package in AT_START else package
        if all(each.package != package for each in by_name[name]):
            by_name[name].append(Advice(name, package))
        return next(each for each in by_name[name] if each.package == package)

    for ported in public_functions():
        # The published functions are in no package, so a script that calls one defines it.
        for title in [] if ported.name.startswith("pyport.") else ported.r_titles:
            advice_for(title).ports.append(ported)
    for entry in all_entries():
        advice_for(entry.title).forms.extend(entry.forms)
    for title, note in read_table("unported.toml").items():
        advice_for(title).note = note
    return dict(by_name)


@functools.cache
def _needless(group: str) -> re.Pattern[str]:
    return re.compile("|".join(read_table("needless.toml")[group].split()))


def _family(package: str) -> str:
    if package in TIDYVERSE:
        return "tidyverse"
    return "" if package in AT_START else package


def in_sight(name: str, package: str, attached: Iterable[str]) -> list[Advice]:
    """As in R, the package attached last wins."""
    for searched in [package] if package else [*reversed(list(attached)), ""]:
        found = [x for x in all_advice().get(name, []) if _family(x.package) == _family(searched)]
        if found:
            return found
    return []


def look_up(name: str, package: str = "", attached: Collection[str] = ()) -> list[Advice]:
    """If no package in sight has the name, all that do are given."""
    found = in_sight(name, package, attached) or ([] if package else all_advice().get(name))
    if found:
        return found
    titles = [name, *(join_title(each, name) for each in ([package] if package else attached))]
    return [Advice(name, package, is_needless=any(map(_needless("always").fullmatch, titles)))]


def _is_among(argument: str, names: Collection[str]) -> bool:
    """R lets the name of an argument be cut short."""
    return any(plain_name(name).startswith(plain_name(argument)) for name in names)


@functools.cache
def _calls_in(code: str) -> list[Call]:
    return Code().read(code).calls


def _calls_to(name: str, form: Form) -> list[Call]:
    return [call for call in _calls_in(form.r) if call.name == name]


def _named_in(form: Form, name: str) -> set[str]:
    return set().union(*(call.named for call in _calls_to(name, form)))


def _fits(form: Form, call: Call) -> bool:
    """Say whether a call gives every argument that the form names, by name or by position."""
    named = _named_in(form, call.name)
    lacking = [each for each in named if not any(_is_among(x, [each]) for x in call.named)]
    positions = max((len(x.positional) for x in _calls_to(call.name, form)), default=0)
    spare = max(len(call.positional) - positions, 0)
    return form.free_names or len(lacking) <= spare


def _has(form: Form, name: str, argument: str) -> bool:
    return form.free_names or _is_among(argument, _named_in(form, name) | form.given.keys())


def for_calls(advice: Advice, calls: list[Call], others: Collection[Form] = ()) -> Advice:
    """Keep the forms that fit these calls, and name the arguments that nothing covers.

    `others` are the forms of the script's other functions, as glmnet's show its `predict`.
    """
    if _needless("unless_used").fullmatch(advice.name) and not any(x.is_used for x in calls):
        return Advice(advice.name, advice.package, is_needless=True)
    if not advice.ports and not advice.forms:
        return advice
    used = set().union(*(call.named for call in calls))
    fitting = [form for form in advice.forms if any(_fits(form, call) for call in calls)]
    parameters = {name for ported in advice.ports for name in ported.parameters}
    related = [x for x in others if _calls_to(advice.name, x) and not x.free_names]
    uncovered = []
    for argument in sorted(x for x in used if not _is_among(x, parameters)):
        having = [x for x in advice.forms + related if _has(x, advice.name, argument)]
        if not having:
            uncovered.append(argument)
        elif not any(form in fitting for form in having):
            fitting.append(having[0])
    if not fitting and not advice.ports:
        fitting = advice.forms
    if any(ported.has_free_names for ported in advice.ports):
        uncovered = []
    return replace(advice, forms=fitting, uncovered=uncovered)
