"""argmax, argmin, sort, argsort and top_k."""

from itertools import product

import mpmath
import numpy as np

from .case import Near, Refused, case, oracle, refusal
from .dtypes import ALL, FLOATS, ORDERED, WHOLE, dtype_of, tensor
from .promotion import require
from .reductions import Rows, special_rows
from .samples import among_edges, counting, deep, edges, uniform


def rank(value):
    """A sort key that puts NaN last."""
    return (1, 0) if mpmath.isnan(value) else (0, value)


def first_extreme(sign, x, axis, keepdims):
    require(dtype_of(x), ORDERED)
    rows = Rows(x, axis, keepdims)
    if rows.length == 0:
        raise Refused("ORDER-1", "an empty axis")
    places = range(rows.length)
    return rows.reduce(lambda row: max(places, key=lambda i: rank(sign * row[i]))).astype(np.int32)


@oracle
def argmax(x, axis=None, keepdims=False):
    return first_extreme(1, x, axis, keepdims)


@oracle
def argmin(x, axis=None, keepdims=False):
    return first_extreme(-1, x, axis, keepdims)


def sorting(x, axis, descending=False):
    """The indices that sort an axis, and the sorted values. Python's sort is stable either way."""
    require(dtype_of(x), ORDERED)
    x = x.ravel() if axis is None else x

    def order(row):
        return sorted(range(len(row)), key=lambda i: rank(row[i]), reverse=descending)

    indices = Rows(x, axis).transform(order).astype(np.int32)
    places = Rows(counting(x.shape), axis)
    orders = iter(Rows(indices, axis).rows)
    sources = places.transform(lambda row: [row[i] for i in next(orders)]).astype(int)
    return indices, x.ravel()[sources.ravel()].reshape(x.shape)


@oracle
def argsort(x, axis=-1):
    return sorting(x, axis)[0]


@oracle
def sort(x, axis=-1):
    values = sorting(x, axis)[1]
    return values if dtype_of(x) in WHOLE else Near(values)


@oracle
def top_k(x, k):
    indices, values = sorting(x, -1, descending=True)
    result = [values[..., :k], indices[..., :k]]
    return result if dtype_of(x) in WHOLE else Near(result)


RULES = {"argmax": "ORDER-1", "argmin": "ORDER-1", "sort": "ORDER-2", "argsort": "ORDER-2"}


def orders_by_dtype():
    for dtype in ALL:
        x = np.stack([np.tile(edges(dtype), 2), among_edges(dtype, 2 * len(edges(dtype)))])
        for op, rule in RULES.items():
            yield case(rule, dtype, op, x=x, axis=1)
        yield case("ORDER-3", dtype, "top_k", x=x, k=x.shape[1] - 1)
    for (op, rule), dtype in product(RULES.items(), FLOATS):
        yield case(rule, f"{dtype}-specials", op, x=special_rows(dtype), axis=1)
    for op, rule in RULES.items():
        yield case(rule, "long-specials", op, x=special_rows("float32", 35)[:6].T, axis=0)
        yield case(rule, "many-ties", op, x=uniform("float32", 131).round(), axis=0)
        nans = tensor([0x3F800000, 0xFFC00001, 0x7FC00002, 0xFF800000, 0x7FC00001], "uint32")
        yield case(rule, "negative-nan", op, x=nans.view(np.float32), axis=0)
    yield case("ORDER-3", "many-ties", "top_k", x=uniform("int32", 131), k=40)
    yield case("ORDER-3", "one-of-specials", "top_k", x=special_rows("float32"), k=1)


def orders_by_shape():
    calls = {
        "default": ((3, 4), {}),
        "flat": ((3, 4), {"axis": None}),
        "first": ((3, 2, 2), {"axis": 0}),
        "middle": ((2, 3, 4), {"axis": -2}),
        "flat-scalar": ((), {"axis": None}),
        "empty-axis": ((2, 0), {"axis": 1}),
        "empty-rows": ((0, 2), {"axis": 1}),
        "rank-9": ((2, 1, 2, 1, 3, 1, 2, 1, 2), {"axis": 4}),
        "rank-64": (deep(2, 3, 2), {"axis": 42}),
    }
    too_long = np.zeros((0, 2**31), np.int8)
    for op, rule in RULES.items():
        for label, (shape, options) in calls.items():
            yield case(rule, label, op, x=uniform("int16", shape), **options)
        yield refusal("AXIS-1", "axis-too-high", op, x=counting((2, 2)), axis=2)
        yield refusal("ORDER-4", "axis-too-long", op, x=too_long, axis=1)
    for op, axis in product(["argmax", "argmin"], [None, 1]):
        x = uniform("float32", (2, 3, 2))
        yield case("ORDER-1", f"keepdims-{axis}".lower(), op, x=x, axis=axis, keepdims=True)
    calls = {"none": ((2, 3), 0), "all": ((2, 3), 3), "empty-rows": ((0, 3), 2)}
    calls |= {"empty-axis": ((2, 0), 0), "rank-64": (deep(2, 4), 2)}
    for label, (shape, k) in calls.items():
        yield case("ORDER-3", label, "top_k", x=uniform("float32", shape), k=k)
    for label, k in {"negative-k": -1, "k-past-the-axis": 4}.items():
        yield refusal("ORDER-3", label, "top_k", x=counting((2, 3)), k=k)
    yield refusal("ORDER-3", "scalar", "top_k", x=counting(()), k=1)
    yield refusal("ORDER-4", "axis-too-long", "top_k", x=too_long, k=1)


FAMILIES = [orders_by_dtype, orders_by_shape]
