"""Which parts of R's fits and tests stand against those of statsmodels and SciPy."""

from pyport.parity.values.rvalue import ESTIMATES, RValue, fields, named_list

# For these, SciPy's statistic is what R calls the estimate.
_ESTIMATES = {"cor", "rho", "tau", "probability of success"}


def shared_parts(r: RValue, python: RValue) -> tuple[RValue, RValue]:
    """Reduce R's object and Python's to the parts that both have, under R's names."""
    if not python.notes.is_model:
        return r, python
    ours = fields(python)
    if ESTIMATES in r.attributes and "coefficients" in ours:
        theirs = fields(r.attributes[ESTIMATES])
    elif r.inherits("htest") and "p.value" in ours:
        theirs = fields(r)
        if _ESTIMATES.intersection(theirs.get("estimate", r).attribute("names")):
            ours["estimate"] = ours.pop("statistic")
    else:
        return r, python
    shared = [name for name in theirs if name in ours and theirs[name].size]
    return (
        named_list({name: theirs[name] for name in shared}),
        named_list({name: ours[name] for name in shared}),
    )
