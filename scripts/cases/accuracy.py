"""Long sums, and other results whose small errors users notice.

The inputs are constants, which make a sum's roundings all lean one way, and give it a closed form.
"""

import math
from itertools import product

import numpy as np

from .case import known
from .dtypes import eps
from .exact import rounded, sum_error

TERMS = 100_003  # A prime, so that no block divides it.


def call(op, **args):
    return {"op": op, "args": args}


def long_sums():
    layouts = {
        "first": ([TERMS, 2], [0], [2]),
        "middle": ([2, TERMS, 2], [1], [2, 2]),
        "last": ([2, TERMS], [1], [2]),
        "outer": ([317, 2, 316], [0, 2], [2]),
    }
    for dtype, (name, (shape, axis, left)) in product(["float32", "float64"], layouts.items()):
        value = rounded(110.47286, dtype).item()
        n = math.prod(shape[a] for a in axis)
        x = call("full", shape=shape, fill_value=value, dtype=dtype)
        bound = sum_error(n, dtype) + eps(dtype)

        def expect(rule, op, result, rtol=bound, atol=0.0, label=f"long-{dtype}-{name}", **args):
            values = rounded(np.full(left, result), dtype)
            return known(rule, label, op, values, rtol, atol, **({"x": x, "axis": axis} | args))

        yield expect("SUM-1 REDUCE-2", "sum", n * value)
        yield expect("SUM-1 REDUCE-4", "mean", value)
        yield expect("SUM-1 REDUCE-5", "var", 0.0, 0.0, (bound * value) ** 2)
        if name == "first":
            # One larger logit, so that the other terms are not 1, whose sum is exact.
            corner = call("one_hot", x=0, num_classes=math.prod(shape), dtype=dtype)
            logits = call("multiply", x1=call("reshape", x=corner, newshape=shape), x2=0.125)
            totals = np.array([math.exp(0.125) + n - 1, n])
            logs = np.log(totals)
            yield expect("SUM-1 REDUCE-8", "logsumexp", logs, 8 * eps(dtype), bound, x=logits)
            shares = call("softmax", x=logits, axis=axis)
            yield expect("SUM-1 ACT-4", "min", 1 / totals, bound + 16 * eps(dtype), x=shares)
        if len(axis) == 1:
            sums = call("cumsum", x=x, axis=axis[0])
            label = f"of-long-cumsum-{dtype}-{name}"
            yield expect("SUM-1 REDUCE-9", "max", n * value, label=label, x=sums)


def constant_rows():
    for dtype, (length, value) in product(
        ["float32", "float64"], [(768, 1234.567), (945, 1050.13), (7, 0.1 * 2**60), (5003, -87.3)]
    ):
        x = call("full", shape=[2, length], fill_value=value, dtype=dtype)
        sizes = call("abs", x=call("layer_normalization", x=x))
        label = f"of-constant-row-{dtype}-{length}"
        yield known("NORM-1", label, "max", rounded(0, dtype), 0, 0, x=sizes)


def long_windows():
    for label, size, places in [("whole", 60_000, 1), ("part", 1_500, 2)]:
        x = call("full", shape=[1, size * places, 2], fill_value=110.47286, dtype="float32")
        means = rounded(np.full([1, places, 2], 110.47286), "float32")
        args = {"inputs": x, "pool_size": size}
        yield known("POOL-2", f"long-{label}", "average_pool", means, 1e-5, 0, **args)


def ranges():
    for dtype in "float32", "float64":
        x = call("linspace", start=-6.5, stop=6.5, num=20_001, dtype=dtype)
        sizes = call("max", x=call("abs", x=call("erf", x=x)))
        case = known("FUNC-1", f"at-most-one-{dtype}", "less_equal", np.array(True), x1=sizes, x2=1)
        yield case.renamed(f"erf/{dtype}-range")


def large_exponents():
    for dtype in "int32", "int64", "uint8", "uint32", "uint64":
        bases, exponents = [3, 0, 2, 101, 3, 7], [64, 128, 65, 255, 200, 63]
        if dtype != "uint8":
            bases, exponents = bases + [1_176_002_707, 5], exponents + [2**31 - 1, 2**20]
        powers = rounded([pow(b, e, 2**64) for b, e in zip(bases, exponents)], dtype)
        x1, x2 = rounded(bases, dtype), rounded(exponents, dtype)
        yield known("ARITH-4", f"large-exponents-{dtype}", "power", powers, x1=x1, x2=x2)


def infinite_rows():
    extremes = [("max", -math.inf), ("min", math.inf)]
    for (op, value), dtype in product(extremes, ["float32", "float64"]):
        x = call("full", shape=[2, 2000], fill_value=value, dtype=dtype)
        result = rounded([value] * 2, dtype)
        yield known("REDUCE-6", f"long-infinite-{dtype}", op, result, x=x, axis=1)


def deep_products():
    x1 = np.arange(24, dtype="float32").reshape([2] + [1] * 10 + [2, 2, 3])
    x2 = np.arange(18, dtype="float32").reshape(3, 1, 3, 2)
    yield known("MATMUL-1 TENSOR-3", "rank-14", "matmul", x1 @ x2, 0, 0, x1=x1, x2=x2)


FAMILIES = [
    long_sums,
    constant_rows,
    long_windows,
    ranges,
    large_exponents,
    infinite_rows,
    deep_products,
]
