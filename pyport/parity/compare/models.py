"""Which parts of R's fits and tests stand against those of statsmodels, SciPy and pyport."""

from pyport.parity.values.rvalue import (
    ESTIMATES,
    NULL,
    RType,
    RValue,
    fields,
    named_list,
    plain_name,
    strings,
)

# For these, SciPy's statistic is what R calls the estimate.
_ESTIMATES = {"cor", "rho", "tau", "probability of success"}


# The names in R's `summary` of a vector, and in pandas' `describe`.
_SUMMARY = {
    "Min.": "min", "1st Qu.": "25%", "Median": "50%", "Mean": "mean",
    "3rd Qu.": "75%", "Max.": "max",
}  # fmt: skip


def _summaries(r: RValue, python: RValue) -> tuple[RValue, RValue]:
    labels = python.notes.axes[0]
    is_described = len(python.notes.axes) == 1 and set(_SUMMARY.values()) <= set(labels)
    if not is_described or r.attribute("names")[: len(_SUMMARY)] != list(_SUMMARY):
        return r, python
    ours = python.elements[[list(labels).index(label) for label in _SUMMARY.values()]]
    theirs = RValue.of(r.type, r.elements[: len(_SUMMARY)], names=strings(_SUMMARY))
    return theirs, RValue.of(python.type, ours)


def shared_parts(r: RValue, python: RValue) -> tuple[RValue, RValue]:
    """Reduce R's object and Python's to the parts that both have, under R's names."""
    if r.inherits("summary.aov") and r.size == 1 and python.is_frame:
        return r.data[0], python
    if r.inherits("summaryDefault") and python.notes.axes:
        return _summaries(r, python)
    if not (python.notes.is_model or python.notes.is_own):
        return r, python
    ours = fields(python)
    if python.notes.is_own:
        is_object = bool({"class", ESTIMATES} & r.attributes.keys())
        if r.type is not RType.LIST or not (is_object or "call" in fields(r)):
            return r, python
        theirs = fields(r.attributes.get(ESTIMATES, r))
        by_plain_name = {plain_name(name): part for name, part in ours.items() if part.size}
        ours = {x: by_plain_name[plain_name(x)] for x in theirs if plain_name(x) in by_plain_name}
    elif ESTIMATES in r.attributes and "coefficients" in ours:
        theirs = fields(r.attributes[ESTIMATES])
    elif r.inherits("htest") and "p.value" in ours:
        theirs = fields(r)
        is_of_estimate = _ESTIMATES.intersection(theirs.get("estimate", r).attribute("names"))
        if is_of_estimate and "statistic" in ours:
            ours["estimate"] = ours.pop("statistic")
    else:
        return r, python
    if r.inherits("bootci"):
        # Python must have every interval that R has.
        ours = dict.fromkeys(theirs, NULL) | ours
    shared = [name for name in theirs if name in ours and theirs[name].size]
    if not shared:
        return r, python
    return (
        named_list({name: theirs[name] for name in shared}),
        named_list({name: ours[name] for name in shared}),
    )
