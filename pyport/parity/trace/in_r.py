"""Reads the trace that trace_recorder.R returns."""

import collections

import numpy as np

from pyport.parity.trace.events import Assignment, EventRole, Site, Trace
from pyport.parity.values.rvalue import RValue


def read_trace(recorded: RValue) -> Trace:
    ids, described, event_sites, values, depths, passes, indices, quantities, complete = (
        recorded.data
    )
    sites = {}
    parents = {}
    for number, description in zip(ids.elements.tolist(), described.data, strict=True):
        texts, numbers, reads = description.data
        name, role, function, file, code = texts.data
        line, parents[number] = numbers.elements.tolist()
        sites[number] = Site(
            name, EventRole(role), function, file, line, code, frozenset(reads.data)
        )

    trace = Trace([], set(indices.data), set(quantities.data), bool(complete.elements[0]))
    all_passes = passes.elements.tolist()
    ends = np.cumsum(depths.elements).tolist()
    operands: dict[int, list[Assignment]] = collections.defaultdict(list)
    start = 0
    for number, value, end in zip(event_sites.elements.tolist(), values.data, ends, strict=True):
        own_operands = tuple(operands.pop(number, ()))
        order = len(trace.assignments)
        event = Assignment(sites[number], value, tuple(all_passes[start:end]), order, own_operands)
        if event.site.role is EventRole.OPERAND:
            operands[parents[number]].append(event)
        else:
            trace.assignments.append(event)
        start = end
    return trace
