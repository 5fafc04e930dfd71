"""Reductions over axes, and cumsum."""

import math
from itertools import product

import mpmath
import numpy as np

from .arithmetic import any_zero, no_bool
from .case import Near, Refused, case, oracle, refusal
from .comparison import truth
from .dtypes import (
    ALL,
    ARITHMETIC,
    COMPLEX,
    FLOATS,
    HALVES,
    INTEGERS,
    ORDERED,
    WHOLE,
    accumulator,
    dtype_of,
    eps,
    ftol,
    float_of,
    real_part,
    tensor,
)
from .exact import as_tensor, cast, largest, precise, rounded, sum_error, summed
from .promotion import require
from .samples import INF, NAN, counting, deep, edges, uniform, wide

WIDENED = {"bool": "int32", "int8": "int32", "int16": "int32"}
WIDENED |= {"uint8": "uint32", "uint16": "uint32"}


def axes_of(x, axis):
    if axis is None:
        return list(range(x.ndim))
    return sorted(a % x.ndim for a in ([axis] if isinstance(axis, int) else axis))


class Rows:
    """A tensor's exact values as lists, one for each result of a reduction."""

    def __init__(self, x, axis, keepdims=False):
        axes = axes_of(x, axis)
        kept = [a for a in range(x.ndim) if a not in axes]
        self.order = kept + axes
        self.moved = np.transpose(precise(x), self.order)
        self.length = math.prod(x.shape[a] for a in axes)
        self.rows = self.moved.reshape(math.prod(x.shape[a] for a in kept), self.length).tolist()
        self.shape = [1 if a in axes else n for a, n in enumerate(x.shape) if keepdims or a in kept]

    def reduce(self, function):
        return np.array([function(row) for row in self.rows], object).reshape(self.shape)

    def transform(self, function):
        """Maps each row to another, in the tensor's own shape."""
        values = np.array([function(row) for row in self.rows], object).reshape(self.moved.shape)
        return np.transpose(values, np.argsort(self.order))


def absolute_sum(row):
    return sum(map(abs, row))


def average(row):
    return sum(row) / len(row) if row else mpmath.nan


def absolute_average(row):
    return average([abs(v) for v in row])


def variance(row):
    centre = average(row)
    return average([abs(v - centre) ** 2 for v in row])


def peak(row, pick=max):
    return mpmath.nan if any(map(mpmath.isnan, row)) else pick(row)


def log_sum_exp(row):
    top = peak(row) if row else -mpmath.inf
    if not mpmath.isfinite(top):
        return top
    return top + mpmath.log(sum(mpmath.exp(v - top) for v in row if v - top > -(10**4)))


def float_rows(x, axis, keepdims=False, allowed=ARITHMETIC):
    dtype = float_of(require(dtype_of(x), allowed))
    return Rows(cast(x, dtype), axis, keepdims), dtype


@oracle
def sum_(x, axis=None, keepdims=False):
    dtype = require(dtype_of(x), ARITHMETIC)
    rows = Rows(x, axis, keepdims)
    return summed(
        rows.reduce(sum), rows.reduce(absolute_sum), rows.length, WIDENED.get(dtype, dtype)
    )


@oracle
def prod(x, axis=None, keepdims=False, dtype=None):
    own = require(dtype_of(x), ARITHMETIC)
    dtype = require(dtype or WIDENED.get(own, own), ARITHMETIC)
    rows = Rows(cast(x, dtype), axis, keepdims)
    result = rounded(rows.reduce(math.prod), dtype)
    return result if dtype in WHOLE else Near(result, sum_error(rows.length, dtype) + eps(dtype))


@oracle
def mean(x, axis=None, keepdims=False):
    rows, dtype = float_rows(x, axis, keepdims)
    return summed(rows.reduce(average), rows.reduce(absolute_average), rows.length, dtype)


@oracle
def var(x, axis=None, keepdims=False):
    rows, dtype = float_rows(x, axis, keepdims)
    relative = sum_error(rows.length, dtype)
    mean_error = relative * largest(rows.reduce(absolute_average))
    result = rounded(rows.reduce(variance), real_part(dtype))
    return Near(result, relative + eps(dtype), mean_error**2)


def extreme(pick, x, axis, keepdims, initial):
    dtype = require(dtype_of(x), ORDERED)
    rows = Rows(x, axis, keepdims)
    first = [] if initial is None else [precise(as_tensor(initial, dtype)).item()]
    if rows.length == 0 and not first:
        raise Refused("REDUCE-6", "an empty axis")
    return any_zero(rounded(rows.reduce(lambda row: peak(first + row, pick)), dtype))


@oracle
def max_(x, axis=None, keepdims=False, initial=None):
    return extreme(max, x, axis, keepdims, initial)


@oracle
def min_(x, axis=None, keepdims=False, initial=None):
    return extreme(min, x, axis, keepdims, initial)


@oracle
def all_(x, axis=None, keepdims=False):
    return Rows(truth(x), axis, keepdims).reduce(all).astype(bool)


@oracle
def any_(x, axis=None, keepdims=False):
    return Rows(truth(x), axis, keepdims).reduce(any).astype(bool)


@oracle
def logsumexp(x, axis=None, keepdims=False):
    rows, dtype = float_rows(x, axis, keepdims, ORDERED)
    atol = 4 * ftol(accumulator(dtype)) + sum_error(rows.length, dtype)
    return Near(rounded(rows.reduce(log_sum_exp), dtype), ftol(dtype), atol)


@oracle
def cumsum(x, axis=None, dtype=None):
    require(dtype_of(x), ARITHMETIC)
    x = cast(x, require(dtype or dtype_of(x), ARITHMETIC))
    dtype = no_bool(dtype_of(x))
    rows = Rows(cast(x.ravel() if axis is None else x, dtype), axis)
    running = rows.transform(lambda row: np.cumsum(np.array(row, object)))
    return summed(running, rows.reduce(absolute_sum), rows.length, dtype)


RULES = {"sum": "REDUCE-2", "prod": "REDUCE-3", "mean": "REDUCE-4", "var": "REDUCE-5"}
RULES |= {"max": "REDUCE-6", "min": "REDUCE-6", "all": "REDUCE-7", "any": "REDUCE-7"}
RULES |= {"logsumexp": "REDUCE-8"}


def special_rows(dtype, length=3):
    """Rows with a NaN or an infinity at the start, in the middle or at the end."""
    rows = [[NAN, 1, 2], [1, NAN, INF], [2, 1, NAN], [1, INF, 2], [-INF, 1, 2], [INF, 0, -INF]]
    rows += [[-INF, -INF, -INF], [INF, INF, INF], [-0.0, 0.0, -0.0], [-3, -1, -2]]
    return rounded([[a] + [b] * (length - 2) + [c] for a, b, c in rows], dtype)


def reductions_by_dtype():
    for (op, rule), dtype in product(RULES.items(), ALL):
        x = wide(dtype, (3, 5))
        if op in ("all", "any"):
            x = edges(dtype)[[[0, 0], [0, 1], [1, 1], [-1, -1], [-1, 0]], ...]
        yield case(rule, dtype, op, x=x, axis=1)
        if dtype in ARITHMETIC and op not in ("all", "any"):
            yield case(rule, f"{dtype}-columns", op, x=uniform(dtype, (4, 3)), axis=0)
        if dtype in FLOATS:
            yield case(rule, f"{dtype}-specials", op, x=special_rows(dtype), axis=-1)
    for op, dtype in product(["max", "min"], ["float32", "float64"]):
        x = special_rows(dtype, 35)
        yield case("REDUCE-6", f"{dtype}-long-specials", op, x=x, axis=1)
        yield case("REDUCE-6", f"{dtype}-special-columns", op, x=x.T, axis=0)


def reductions_by_shape():
    cube = (2, 3, 4)
    calls = {
        "default": (cube, {}),
        "all-kept": (cube, {"keepdims": True}),
        "middle": (cube, {"axis": -2}),
        "outer-pair-kept": (cube, {"axis": [2, 0], "keepdims": True}),
        "no-axes": ((2, 2), {"axis": []}),
        "length-one": ((3, 1), {"axis": 1}),
        "scalar": ((), {}),
        "vector-tail": ((67,), {"axis": 0}),
        "empty-axis": ((2, 0), {"axis": 1}),
        "empty-result": ((0, 3), {"axis": 1}),
        "rank-9": ((2,) * 9, {"axis": [0, 2, 4, 6, 8]}),
        "rank-64": (deep(2, 3, 2), {"axis": [0, 21, -1], "keepdims": True}),
    }
    for op, rule in RULES.items():
        for label, (shape, options) in calls.items():
            if op in ("all", "any"):
                x = uniform("uint8", shape, 0, 9) > (0 if op == "all" else 8)
            else:
                x = uniform("int8" if label == "rank-9" else "float32", shape, -2, 2)
            yield case(f"REDUCE-1 {rule}", label, op, x=np.asarray(x), **options)
        for label, axis in {"axis-too-high": 2, "axis-too-low": -3, "axis-twice": [1, -1]}.items():
            yield refusal("AXIS-1", label, op, x=counting((2, 2)), axis=axis)
        yield refusal("AXIS-1", "axis-of-scalar", op, x=counting(()), axis=0)


def accumulation():
    for dtype in HALVES:
        ones = tensor([[1, 1]] * 2100, dtype)
        for op in "sum", "mean", "logsumexp":
            yield case("HALF-1", f"{dtype}-long", op, x=ones, axis=0)
        yield case("HALF-1", f"{dtype}-long", "cumsum", x=tensor([2048] + [1] * 40, dtype))
        yield case("HALF-1", f"{dtype}-long", "prod", x=rounded([1 + eps(dtype)] * 300, dtype))
    big = tensor([60000, 60000, -60000, 60000], "float16")
    yield case("HALF-1", "float16-passes-its-range", "sum", x=big[:3])
    yield case("HALF-1", "float16-passes-its-range", "mean", x=big)
    yield case("HALF-1", "float16-passes-its-range", "var", x=tensor([300] + [0] * 7, "float16"))
    for dtype, offset in ("float32", 1e4), ("float64", 1e9), ("int32", 10**4):
        x = uniform(dtype, 16, offset - 2, offset + 2)
        yield case("REDUCE-5", f"{dtype}-far-from-zero", "var", x=x)
    for dtype in FLOATS:
        x = rounded([[1000, 1001, 999], [-1000, -1001, -999], [60000, -60000, 0]], dtype)
        yield case("REDUCE-8", f"{dtype}-would-overflow", "logsumexp", x=x, axis=1)


def reduction_options():
    for op, dtype in product(["max", "min"], ORDERED):
        yield case("REDUCE-6", f"{dtype}-initial", op, x=uniform(dtype, (5, 2)), axis=1, initial=1)
    for op in "max", "min":
        floats = uniform("float32", (2, 2))
        yield case("REDUCE-6", "empty-initial", op, x=floats[:, :0], axis=1, initial=-2.5)
        yield case("REDUCE-6", "nan-initial", op, x=floats, keepdims=True, initial=NAN)
        yield case("REDUCE-6", "nan-beats-initial", op, x=edges("float32"), initial=0)
        yield case("REDUCE-6", "unfit-initial", op, x=edges("uint8"), initial=-1)
        yield case("REDUCE-6", "empty-axis-and-result", op, x=counting((0, 0)), axis=0)
    for op, dtype in product(["prod", "cumsum"], INTEGERS + FLOATS + COMPLEX + ALL[-2:]):
        x = tensor([[7.9, 30.5], [2.5, 9.25]], "float32")
        rule = RULES.get(op, "REDUCE-9")
        yield case(rule, f"as-{dtype}", op, x=x, axis=0, dtype=dtype)


def running_sums():
    for dtype in ALL:
        yield case("REDUCE-9", dtype, "cumsum", x=wide(dtype, (2, 5)), axis=1)
    for dtype in FLOATS:
        yield case("REDUCE-9", f"{dtype}-specials", "cumsum", x=special_rows(dtype), axis=1)
    yield case("REDUCE-9", "as-bool", "cumsum", x=tensor([2, 0, -1], "int8"), dtype="bool")
    calls = {"flat": ((2, 3), None), "first": ((3, 2, 2), 0), "middle": ((2, 3, 2), -2)}
    calls |= {"scalar": ((), None), "empty-axis": ((2, 0), 1), "empty-rows": ((0, 2), 1)}
    calls |= {"vector-tail": ((67,), 0), "rank-64": (deep(2, 3, 2), 42)}
    for label, (shape, axis) in calls.items():
        options = {} if axis is None else {"axis": axis}
        yield case("REDUCE-9", label, "cumsum", x=uniform("int32", shape), **options)
    yield refusal("AXIS-1", "axis-too-high", "cumsum", x=counting((2,)), axis=1)


FAMILIES = [reductions_by_dtype, reductions_by_shape, accumulation, reduction_options, running_sums]
