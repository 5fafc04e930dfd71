"""matmul, softmax, log_softmax and layer_normalization."""

from itertools import product

import mpmath

from .case import Near, case, oracle, refusal
from .dtypes import (
    ALL,
    ARITHMETIC,
    FLOATS,
    HALVES,
    ORDERED,
    accumulator,
    dtype_of,
    eps,
    ftol,
    float_of,
    tensor,
    tiny,
)
from .exact import cast, each, largest, precise, rounded, sum_error, summed
from .promotion import promote, promote_pair, require
from .reductions import (
    Rows,
    absolute_average,
    average,
    axes_of,
    float_rows,
    log_sum_exp,
    special_rows,
    variance,
)
from .samples import INF, NAN, counting, deep, uniform, wide


@oracle
def matmul(x1, x2):
    dtype = require(promote(x1, x2), ARITHMETIC)
    left, right = precise(cast(x1, dtype)), precise(cast(x2, dtype))
    dtype = "int32" if dtype_of(x1) == dtype_of(x2) == "int8" else dtype
    return summed(left @ right, abs(left) @ abs(right), x1.shape[-1], dtype)


def normalised_exponentials(x, axis):
    rows, dtype = float_rows(x, axis, allowed=ORDERED)

    def logarithms(row):
        total = log_sum_exp(row)
        return [v - total if mpmath.isfinite(total) else mpmath.nan for v in row]

    return rows.transform(logarithms), dtype, sum_error(rows.length, dtype)


@oracle
def softmax(x, axis=-1):
    logarithms, dtype, summing = normalised_exponentials(x, axis)
    values = rounded(each(lambda v: 0.0 if v < -(10**4) else mpmath.exp(v), logarithms), dtype)
    depth = largest(logarithms[values != 0])
    rtol = 2 * ftol(dtype) + summing + depth * eps(accumulator(dtype))
    return Near(values, rtol, 2 * tiny(accumulator(dtype)) + tiny(dtype) * eps(dtype))


@oracle
def log_softmax(x, axis=-1):
    logarithms, dtype, summing = normalised_exponentials(x, axis)
    atol = 2 * ftol(accumulator(dtype)) + summing
    return Near(rounded(logarithms, dtype), 2 * ftol(dtype) + summing, atol)


@oracle
def layer_normalization(x, gamma=None, beta=None, axis=-1, epsilon=1e-7):
    dtype = float_of(require(dtype_of(x), ORDERED))
    for weight in gamma, beta:
        if weight is not None:
            dtype = promote_pair(dtype, require(dtype_of(weight), ORDERED))
    rows = Rows(cast(x, dtype), axis)
    shape = [n if a in axes_of(x, axis) else 1 for a, n in enumerate(x.shape)]
    scale = 1 if gamma is None else precise(cast(gamma, dtype)).reshape(shape)
    shift = 0 if beta is None else precise(cast(beta, dtype)).reshape(shape)

    def deviation(row):
        return mpmath.sqrt(variance(row) + epsilon)

    def standardise(row):
        centre, spread = average(row), deviation(row)
        return [(v - centre) / spread for v in row]

    scaled = rows.transform(standardise) * scale
    relative = sum_error(rows.length, dtype)
    offset = relative * largest(rows.reduce(lambda row: absolute_average(row) / deviation(row)))
    atol = offset * largest(scale) + (relative + offset**2) * largest(scaled)
    atol += ftol(accumulator(dtype)) * (largest(scaled) + largest(shift))
    return Near(rounded(scaled + shift, dtype), eps(dtype), atol)


def products():
    for dtype in ALL:
        yield case("MATMUL-2", dtype, "matmul", x1=wide(dtype, (2, 3)), x2=wide(dtype, (3, 4)))
        if dtype in ARITHMETIC:
            x1, x2 = uniform(dtype, (2, 1, 2, 3)), uniform(dtype, (2, 3, 1))
            yield case("MATMUL-1 MATMUL-2", f"{dtype}-batch", "matmul", x1=x1, x2=x2)
    pairs = [("int8", "uint8"), ("int8", "int16"), ("bool", "uint8"), ("uint64", "int8")]
    for left, right in pairs + [("int32", "float16"), ("float64", "complex64")]:
        x1, x2 = uniform(left, (2, 3), -99, 99), uniform(right, (3, 2), -99, 99)
        yield case("MATMUL-2 PROMOTE-1", f"{left}-{right}", "matmul", x1=x1, x2=x2)
    shapes = {
        "vectors": ((5,), (5,)),
        "vector-matrix": ((3,), (3, 2)),
        "matrix-vector": ((2, 3), (3,)),
        "vector-batch": ((3,), (2, 3, 4)),
        "batch-vector": ((2, 4, 3), (3,)),
        "batch-matrix": ((2, 2, 3), (3, 2)),
        "matrix-batch": ((2, 3), (2, 3, 2)),
        "outer": ((3, 1), (1, 4)),
        "vector-tails": ((5, 19), (19, 17)),
        "empty-inner": ((2, 0), (0, 3)),
        "empty-rows": ((0, 2), (2, 3)),
        "empty-batch": ((0, 2, 3), (1, 3, 2)),
        "rank-9": ((2, 1) * 3 + (2, 1, 2), (1, 2) * 3 + (1, 2, 1)),
        "rank-32": (deep(2, 1, 2)[:30] + (2, 3), (2, 3, 2)),
    }
    for dtype, (label, (left, right)) in product(["float32", "int32"], shapes.items()):
        x1, x2 = uniform(dtype, left), uniform(dtype, right)
        yield case("MATMUL-1", f"{dtype}-{label}", "matmul", x1=x1, x2=x2)
    for dtype in FLOATS:
        x1 = tensor([[0, 1], [INF, 1], [NAN, 0]], dtype)
        x2 = tensor([[INF, 0, 2], [1, 1, 1]], dtype)
        yield case("MATMUL-2", f"{dtype}-zero-times-infinity", "matmul", x1=x1, x2=x2)
    for dtype in HALVES:
        ones = tensor([[1] * 2100] * 2, dtype)
        yield case("HALF-1", f"{dtype}-long", "matmul", x1=ones, x2=ones.T)
    trues = tensor([True] * 256, "bool")
    yield case("MATMUL-2", "bool-count-would-wrap", "matmul", x1=trues, x2=trues)
    invalid = {"scalar": ((), (2,)), "inner-mismatch": ((2, 3), (2, 3))}
    invalid |= {
        "inner-does-not-stretch": ((2, 1), (3, 2)),
        "batch-mismatch": ((2, 1, 1), (3, 1, 1)),
    }
    for label, (left, right) in invalid.items():
        yield refusal("MATMUL-1", label, "matmul", x1=counting(left), x2=counting(right))


AXES = {
    "first": ((3, 2, 2), 0),
    "middle": ((2, 3, 2), -2),
    "outer-pair": ((2, 3, 4), [0, 2]),
    "inner-pair": ((2, 2, 3), [1, 2]),
    "length-one": ((3, 1), 1),
    "vector-tail": ((2, 35), 1),
    "empty-axis": ((2, 0), 1),
    "empty-rows": ((0, 2), 1),
    "rank-64": (deep(2, 3, 2), 42),
}


def softmaxes():
    for op in "softmax", "log_softmax":
        for dtype in ALL:
            yield case("ACT-4", dtype, op, x=uniform(dtype, (2, 5)))
        for dtype in FLOATS:
            yield case("ACT-4", f"{dtype}-specials", op, x=special_rows(dtype))
            x = rounded([[1000, 1001, 996], [-1000, -1001, -996], [30000, -30000, 0]], dtype)
            yield case("ACT-4", f"{dtype}-would-overflow", op, x=x)
        yield case("ACT-4", "special-columns", op, x=special_rows("float32").T, axis=0)
        yield case("ACT-4", "long-specials", op, x=special_rows("float32", 19))
        for label, (shape, axis) in (AXES | {"all": ((2, 3), None)}).items():
            yield case("ACT-4", label, op, x=uniform("float32", shape), axis=axis)
        yield refusal("AXIS-1", "axis-too-high", op, x=counting((2,)), axis=1)
        yield refusal("AXIS-1", "axis-twice", op, x=counting((2,)), axis=[0, 0])


def normalisations():
    op = "layer_normalization"
    for dtype in ALL:
        x, gamma, beta = uniform(dtype, (2, 5)), uniform(dtype, 5), uniform(dtype, 5)
        yield case("NORM-1", dtype, op, x=x, gamma=gamma, beta=beta, epsilon=1e-3)
    for label, (shape, axis) in (AXES | {"unsorted-axes": ((2, 3, 4), [2, 0])}).items():
        x = uniform("float32", shape)
        weights = [shape[a] for a in axes_of(x, axis)]
        args = {"gamma": uniform("float32", weights), "beta": uniform("float32", weights)}
        yield case("NORM-1 NORM-2", label, op, x=x, **args, axis=axis, epsilon=0.01)
    x, row = uniform("float32", (2, 4)), uniform("float32", 4)
    for label, args in {
        "no-weights": {"x": x},
        "only-gamma": {"x": x, "gamma": row},
        "only-beta": {"x": x, "beta": row},
        "wider-gamma": {"x": x, "gamma": uniform("float64", 4)},
        "half-with-float-beta": {"x": cast(x, "float16"), "beta": row},
        "integers-with-half-gamma": {"x": cast(x, "int8"), "gamma": cast(row, "float16")},
    }.items():
        yield case("NORM-2", label, op, **args)
    for dtype in FLOATS:
        yield case("NORM-1", f"{dtype}-default-epsilon", op, x=uniform(dtype, (2, 4), -1e-3, 1e-3))
        yield case("NORM-1", f"{dtype}-specials", op, x=special_rows(dtype))
    yield case("NORM-1", "far-from-zero", op, x=uniform("float32", 8, 9998, 10002))
    yield case("NORM-1", "no-epsilon", op, x=x, epsilon=0.0)
    yield case("HALF-1", "variance-passes-float16", op, x=uniform("float16", 8, -9000, 9000))
    yield refusal("NORM-2", "gamma-of-another-shape", op, x=x, gamma=row[:3])
    yield refusal("NORM-2", "beta-of-another-shape", op, x=x, beta=x)
    yield refusal("AXIS-1", "axis-too-high", op, x=x, axis=2)


FAMILIES = [products, softmaxes, normalisations]
