"""The calls that the examples of R's help pages make, replayed on pyport. See docs/check.md."""

import collections
import dataclasses
import enum
import inspect
import re
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyport import base, cran
from pyport.base.models.aov_fit import Aov
from pyport.base.models.fits import Fit
from pyport.base.models.generalized import Glm
from pyport.base.multivariate.distances import Dist
from pyport.base.multivariate.hierarchical import Hclust
from pyport.catalog import PORTS
from pyport.catalog.entries import Tolerance
from pyport.catalog.subjects.factors import table_as_array
from pyport.parity.capture.calls import CapturedCase, python_name
from pyport.parity.capture.r_side import capture
from pyport.parity.compare.elements import Rules
from pyport.parity.scripts.sources import read_r
from pyport.parity.values.from_r import from_r
from pyport.parity.values.r_code import r_code
from pyport.parity.values.rvalue import RType, fields, strings
from pyport.parity.verdict import Criteria, judge

# These are counted apart, since the far more calls of `sum`, `rep` and their kin would hide them.
STATISTICS = {
    "base": "summary pretty",
    "stats": """t.test wilcox.test chisq.test fisher.test cor.test shapiro.test ks.test kruskal.test
        prop.test binom.test var.test mcnemar.test p.adjust anova aov TukeyHSD confint update drop1
        step hatvalues rstandard rstudent cooks.distance prcomp dist as.dist hclust cutree kmeans
        density optim optimize uniroot""",
    "graphics": "hist",
    "MASS": "lda qda",
    "leaps": "regsubsets",
    "car": "vif",
    "caret": "preProcess dummyVars postResample",
}
STATISTICAL = [f"{home}::{name}" for home, names in STATISTICS.items() for name in names.split()]
# The arguments of these are files, which a captured call does not bring along.
NOT_WATCHED = {"read_csv", "read_csv2", "read_delim", "read_table", "read_rds", "load"}
# These are replayed where another call is given their fit.
NOT_WATCHED |= {"lm", "glm", "model_matrix"}
# The results of these are R's functions, which cannot be compared.
NOT_WATCHED |= {"binomial", "gaussian", "Gamma", "inverse_gaussian", "poisson"}
NOT_WATCHED |= {"quasibinomial", "quasipoisson"}
ROWS = {each: row for row in PORTS.values() for each in (*row.layers.values(), *row.covers)}
FEWEST_CALLS = {"everyday": 900, "statistical": 200}
# A formula may name a variable of R's workspace, and the model frame of `log(x)` has no `x`.
LACKS_VARIABLE = "data must have a column"
# One trace of `step` prints a sum of squares of exactly 8.72925, so rounding error picks the digit.
TIE = re.compile(r"<none> +8\.729[23] ")


class Outcome(enum.Enum):
    SAME = "same"
    REFUSED = "refused"
    DIFFERENT = "different"
    NOT_CAPTURABLE = "not capturable"


class NotCapturable(Exception):
    """The call refers to something that it does not bring along."""


def everyday_functions(r):
    """Name the other functions of R's that have a counterpart in both `base` and the catalog."""
    ours = {name for name in base.__all__ if inspect.isfunction(getattr(base, name))}
    wanted = {name for name in ours - NOT_WATCHED if getattr(base, name) in ROWS}
    exports = {home: r.eval(f"getNamespaceExports('{home}')") for home in ("base", "stats")}
    theirs = {f"{home}::{name}" for home, names in exports.items() for name in names}
    return sorted(name for name in theirs - set(STATISTICAL) if python_name(name) in wanted)


def index_or_none(labels):
    return None if labels is None else pd.Index(labels)


def as_dist(value):
    d = from_r(value)
    labels = index_or_none(d.attributes.get("Labels"))
    return Dist(d.value, int(d.attributes["Size"]), labels, d.attributes.get("method"))


def as_tree(value):
    parts = from_r(value).value
    labels = index_or_none(parts["labels"])
    return Hclust(parts["merge"], parts["height"], parts["order"], labels, parts["method"], None)


def contrasts_of(fit):
    """R's global option may have set these, and only the fit tells."""
    contrasts = fields(fit).get("contrasts")
    return {"contrasts": from_r(contrasts)} if contrasts and contrasts.size else {}


def refitted(value):
    """Fit R's model again, to the model frame that it keeps."""
    parts = fields(value)
    frame = from_r(parts["model"].without_attributes("terms", "na.action"))
    # It has a matrix for a column.
    if not isinstance(frame, pd.DataFrame):
        raise NotCapturable
    options = contrasts_of(value)
    for name in ("weights", "offset"):
        if f"({name})" in frame:
            options[name] = frame.pop(f"({name})")
    if value.inherits("glm"):
        family = fields(parts["family"])
        make = getattr(base, family["family"].data[0].replace(".", "_"))
        options["family"] = make(family["link"].data[0])
    fit = getattr(base, value.attribute("class")[0])
    return fit(parts["terms"].data[0], data=frame, **options)


# A captured call brings R's object, where a port would have made its own.
REBUILDERS = {"dist": as_dist, "hclust": as_tree, "formula": lambda value: value.data[0]}
REBUILDERS |= dict.fromkeys(["lm", "glm", "aov"], refitted)


def rebuilt(value, converted):
    kind = next(iter(value.attribute("class")), None)
    if kind in REBUILDERS:
        return REBUILDERS[kind](value)
    if kind and value.type is RType.LIST and not value.is_frame:
        raise NotCapturable
    return converted


def with_own_objects(case):
    call = case.captured
    values = [given.value for given in call.arguments]
    if values[0].inherits("formula") and not any(value.is_frame for value in values):
        raise NotCapturable
    arguments = list(map(rebuilt, values, [*case.args, *case.kwargs.values()]))
    count = len(case.args)
    kwargs = dict(zip(case.kwargs, arguments[count:], strict=True))
    if call.function in ("stats::aov", "stats::update"):
        kwargs = contrasts_of(call.answer.value) | kwargs
    return dataclasses.replace(case, args=tuple(arguments[:count]), kwargs=kwargs)


def density(*args, **options):
    """`from` is a keyword of Python's."""
    if "from" in options:
        options["start"] = options.pop("from")
    return base.density(*args, **options)


def tolerance_of_fit(fit):
    if isinstance(fit, Aov):
        return PORTS["aov"].tolerance()
    if isinstance(fit, Glm):
        family = [fit.family.family, fit.family.link.name]
        return PORTS["glm"].tolerance(fit.formula, family, fit._data, {})
    return PORTS["lm"].tolerance(fit.formula, fit._data, {})


def tolerance_of(name, function, args, kwargs):
    """Ask the function's row of the catalog, in the terms of that row's own examples."""
    if name == "summary" and isinstance(args[0], Fit):
        return tolerance_of_fit(args[0])
    row = PORTS.get(name, ROWS[function])
    if row.tolerance is None:
        return Tolerance()
    if name == "poly":
        first_column = np.reshape(args[0], (len(args[0]), -1))[:, 0]
        return row.tolerance(first_column, kwargs.get("degree") or args[1])
    if name == "density":
        # The row's tolerance depends only on the bandwidth.
        return row.tolerance([0], bw=getattr(density(*args, **kwargs), "bw", 1))
    return row.tolerance(*args, **kwargs) if name in ("solve", "var_test") else row.tolerance()


def verdict_on(call):
    name = python_name(call.function)
    function = getattr(base if name in base.__all__ else cran, name)
    port = {"table": table_as_array, "density": density}.get(name, function)
    case = CapturedCase.of(call, function)
    if call.function in STATISTICAL:
        case = with_own_objects(case)
    # Where R itself stops, a ValueError is its answer. A TypeError never is.
    exact = Criteria(raises=ValueError, positions=name == "order")
    if name == "step" and TIE.search(call.answer.printed or ""):
        exact = dataclasses.replace(exact, ignore=["printed"])
    verdict = judge(case, port, exact)
    # Only the arguments of a call that is answered have a tolerance.
    if verdict.python_error or not verdict.differences:
        return verdict
    rules = Rules(*tolerance_of(name, function, *case.python_arguments()))
    return judge(case, port, dataclasses.replace(exact, rules=rules))


def outcome_of(call):
    try:
        verdict = verdict_on(call)
    except NotCapturable:
        return Outcome.NOT_CAPTURABLE
    except ValueError as error:
        if LACKS_VARIABLE in str(error):
            return Outcome.NOT_CAPTURABLE
        raise
    if not verdict.differences:
        return Outcome.SAME
    if LACKS_VARIABLE in str(verdict.python_error):
        return Outcome.NOT_CAPTURABLE
    if isinstance(verdict.python_error, (ValueError, TypeError, NotImplementedError)):
        return Outcome.REFUSED
    return Outcome.DIFFERENT


def captured_functions(everyday, folder):
    def bare(names):
        return r_code(strings(name.partition("::")[2] for name in names))

    driver = Path(__file__).with_name("help_pages.R").read_text("utf-8")
    arguments = f"{r_code(strings(STATISTICS))}, {bare(STATISTICAL)}, {bare(everyday)}"
    script = folder / "examples.R"
    script.write_text(f"local({{\n{driver}\nrun_help_pages({arguments})\n}})\n", "utf-8")
    return capture(read_r(script), [], STATISTICAL + everyday, direct=True).functions


@pytest.fixture(scope="module")
def outcomes(r, tmp_path_factory):
    """For each group of functions and each outcome, the calls that had it."""
    found = {group: collections.defaultdict(list) for group in FEWEST_CALLS}
    for function in captured_functions(everyday_functions(r), tmp_path_factory.mktemp("pages")):
        group = found["statistical" if function.name in STATISTICAL else "everyday"]
        for call in function.calls:
            with warnings.catch_warnings(action="ignore"):
                group[outcome_of(call)].append(repr(call))
        for reason, count in function.left_out.items():
            if not re.search("duplicates|in a loop|most varied", reason):
                group[Outcome.NOT_CAPTURABLE] += [function.name] * count
    return found


@pytest.mark.parametrize("group", FEWEST_CALLS)
def test_nearly_every_call_gets_rs_answer(outcomes, group):
    calls = outcomes[group]
    print(group, {outcome.value: len(calls[outcome]) for outcome in Outcome})
    replayed = calls[Outcome.SAME] + calls[Outcome.REFUSED] + calls[Outcome.DIFFERENT]
    assert len(replayed) >= FEWEST_CALLS[group]
    assert len(calls[Outcome.SAME]) >= 0.95 * len(replayed), "\n".join(calls[Outcome.REFUSED])


@pytest.mark.parametrize("group", FEWEST_CALLS)
def test_no_call_gets_another_answer(outcomes, group):
    assert outcomes[group][Outcome.DIFFERENT] == []
