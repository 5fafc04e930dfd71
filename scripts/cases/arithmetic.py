"""Element-wise arithmetic, rounding and the parts of complex numbers."""

import math
import operator
from fractions import Fraction
from itertools import product

import mpmath
import numpy as np

from .case import Near, Refused, case, oracle
from .dtypes import (
    ALL,
    ARITHMETIC,
    COMPLEX,
    FLOATS,
    INTEGERS,
    ORDERED,
    WHOLE,
    accumulator,
    dtype_of,
    ftol,
    float_info,
    float_of,
    item_size,
    real_part,
    tensor,
    tiny,
)
from .exact import cast, each, largest, numbers, precise, rounded
from .promotion import aligned, promote, require
from .samples import among_edges, edges, uniform, wide


def no_bool(dtype):
    return "int32" if dtype == "bool" else dtype


def within_ftol(values, dtype, condition=1):
    return Near(rounded(values, dtype), ftol(dtype) * max(1, condition), tiny(dtype))


def any_zero(x):
    """The result of an operation that leaves the sign of a zero open."""
    return x if dtype_of(x) in WHOLE else Near(x)


def by_numpy(function, *operands):
    """NumPy's result, with the halves computed in float32."""
    dtype = dtype_of(operands[0])
    return cast(np.asarray(function(*(cast(x, accumulator(dtype)) for x in operands))), dtype)


def pairwise(function, x1, x2):
    return np.array(list(map(function, numbers(x1), numbers(x2))), object).reshape(x1.shape)


def product_like(function, x1, x2):
    if dtype_of(x1) in COMPLEX:
        return within_ftol(function(precise(x1), precise(x2)), dtype_of(x1))
    return by_numpy(function, x1, x2)


@oracle
def add(x1, x2):
    return by_numpy(np.add, *aligned(require(promote(x1, x2), ARITHMETIC), x1, x2))


@oracle
def subtract(x1, x2):
    dtype = require(promote(x1, x2), INTEGERS + FLOATS + COMPLEX, "ARITH-1")
    return by_numpy(np.subtract, *aligned(dtype, x1, x2))


@oracle
def multiply(x1, x2):
    return product_like(operator.mul, *aligned(require(promote(x1, x2), ARITHMETIC), x1, x2))


@oracle
def square(x):
    x = cast(x, no_bool(dtype_of(x)))
    return multiply(x, x)


@oracle
def divide(x1, x2):
    dtype = float_of(require(promote(x1, x2), ARITHMETIC))
    return product_like(operator.truediv, *aligned(dtype, x1, x2))


def ordered_operands(*operands):
    return aligned(no_bool(require(promote(*operands), ORDERED)), *operands)


@oracle
def floor_divide(x1, x2):
    return any_zero(by_numpy(np.floor_divide, *ordered_operands(x1, x2)))


@oracle
def mod(x1, x2):
    return any_zero(by_numpy(np.mod, *ordered_operands(x1, x2)))


def real_power(base, exponent):
    # Arrays, because NumPy takes a scalar exponent of 0.5 as sqrt, which differs from C at -inf.
    estimate = float(np.power([base] * 2, [exponent] * 2)[0])
    ordinary = all(0 < abs(v) < math.inf for v in (base, exponent, estimate))
    return mpmath.power(base, exponent).real if ordinary else estimate


@oracle
def power(x1, x2):
    dtype = no_bool(require(promote(x1, x2), ARITHMETIC))
    x1, x2 = aligned(dtype, x1, x2)
    if dtype in FLOATS:
        return within_ftol(pairwise(real_power, x1, x2), dtype)
    if dtype in COMPLEX:
        condition = pairwise(lambda z, w: abs(w) * (1 + abs(mpmath.log(z or 1))), x1, x2)
        return within_ftol(pairwise(mpmath.power, x1, x2), dtype, largest(condition))
    if (x2 < 0).any():
        raise Refused("ARITH-4", "an integer to a negative power")
    return rounded(pairwise(lambda base, exponent: pow(base, exponent, 2**64), x1, x2), dtype)


@oracle
def maximum(x1, x2):
    return any_zero(by_numpy(np.maximum, *aligned(require(promote(x1, x2), ORDERED), x1, x2)))


@oracle
def minimum(x1, x2):
    return any_zero(by_numpy(np.minimum, *aligned(require(promote(x1, x2), ORDERED), x1, x2)))


@oracle
def clip(x, x_min, x_max):
    operands = ordered_operands(x, x_min, x_max)
    return any_zero(by_numpy(lambda v, lo, hi: np.minimum(np.maximum(v, lo), hi), *operands))


@oracle
def negative(x):
    require(dtype_of(x), INTEGERS + FLOATS + COMPLEX, "ARITH-6")
    return by_numpy(np.negative, x)


@oracle
def abs_(x):
    if require(dtype_of(x), ARITHMETIC) in COMPLEX:
        return within_ftol(each(abs, precise(x)), real_part(dtype_of(x)))
    return by_numpy(np.abs, x)


@oracle
def sign(x):
    if require(dtype_of(x), INTEGERS + FLOATS + COMPLEX, "ARITH-6") in COMPLEX:
        return within_ftol(each(mpmath.sign, precise(x)), dtype_of(x))
    return any_zero(by_numpy(np.sign, x))


@oracle
def floor(x):
    return Near(by_numpy(np.floor, cast(x, float_of(require(dtype_of(x), ORDERED)))))


@oracle
def ceil(x):
    return Near(by_numpy(np.ceil, cast(x, float_of(require(dtype_of(x), ORDERED)))))


@oracle
def round_(x, decimals=0):
    dtype = require(dtype_of(x), ARITHMETIC)
    if dtype in WHOLE:
        return rounded(each(lambda v: int(round(Fraction(v), decimals)), precise(x)), dtype)
    if dtype in COMPLEX:
        return Near(complex_(*(round_(part(x), decimals).value for part in (real, imag))))

    def round_floats(values):
        result = np.round(values, decimals)
        return np.where(np.isfinite(result), result, values)

    return Near(by_numpy(round_floats, x))


@oracle
def real(x):
    return np.asarray(x.real) if require(dtype_of(x), ARITHMETIC) in COMPLEX else x


@oracle
def imag(x):
    return np.asarray(x.imag) if require(dtype_of(x), ARITHMETIC) in COMPLEX else np.zeros_like(x)


@oracle
def conj(x):
    return np.conj(x) if require(dtype_of(x), ARITHMETIC) in COMPLEX else x


@oracle
def complex_(real, imag):
    dtype = require(promote(real, imag), ORDERED, "COMPLEX-1")
    result = "complex128" if item_size(dtype) == 8 else "complex64"
    return rounded(pairwise(complex, *aligned(dtype, real, imag)), result)


BINARY = {"add": "ARITH-1", "subtract": "ARITH-1", "multiply": "ARITH-1", "divide": "ARITH-2"}
BINARY |= {"floor_divide": "ARITH-3", "mod": "ARITH-3", "power": "ARITH-4"}
BINARY |= {"maximum": "ARITH-5", "minimum": "ARITH-5"}
UNARY = {"square": "ARITH-1", "negative": "ARITH-6", "abs": "ARITH-6", "sign": "ARITH-6"}
UNARY |= {"floor": "ARITH-7", "ceil": "ARITH-7", "round": "ARITH-8"}
UNARY |= {"real": "COMPLEX-1", "imag": "COMPLEX-1", "conj": "COMPLEX-1"}


def rule_for(op, dtype):
    rule = (BINARY | UNARY)[op]
    if dtype in COMPLEX and rule != "COMPLEX-1":
        return "COMPLEX-3" if op == "power" else "COMPLEX-2"
    return rule


def specified_edges(op, dtype):
    """The edges, less the complex ones whose products and quotients are left open."""
    values = edges(dtype)
    if dtype in COMPLEX and op in ("multiply", "divide", "power", "square", "abs", "sign"):
        return values[np.isfinite(values) & (abs(values) < 100)]
    return values


def binary_arithmetic():
    for op, dtype in product(BINARY, ALL):
        rule, values = rule_for(op, dtype), specified_edges(op, dtype)
        left, right = values, values
        x1, x2 = wide(dtype, 19), wide(dtype, 19)
        if op == "power" and dtype in INTEGERS:
            right, x2 = values[values >= 0], uniform(dtype, 19, 0, 70)
        elif op == "power" and dtype in FLOATS:
            x1 = uniform(dtype, 19, 0, 9)
        elif op in ("divide", "power") and dtype in COMPLEX:
            left = right = values[values != 0]
        yield case(rule, f"{dtype}-edges", op, x1=left[:, None], x2=right)
        if dtype in ARITHMETIC:
            yield case(rule, dtype, op, x1=x1, x2=x2)
    for op, dtype in product(["floor_divide", "mod"], FLOATS):
        x1 = rounded([1, -1, 6, 0.3, 1000, 5.5, -60000], dtype)
        x2 = rounded([0.1, 0.1, 0.2, 0.1, 0.7, -1.1, 0.3], dtype)
        yield case("ARITH-3", f"{dtype}-near-multiples", op, x1=x1, x2=x2)
    for op, dtype in product(["add", "multiply", "maximum", "mod"], ["int8", "float32"]):
        x1, x2 = among_edges(dtype, 131), among_edges(dtype, 131)
        yield case(BINARY[op], f"{dtype}-vector-tail", op, x1=x1, x2=x2)
    for dtype in INTEGERS[:4]:
        x1, x2 = tensor([1, 2], dtype), tensor([2, -1], dtype)
        yield case("ARITH-4", f"{dtype}-negative-exponent", "power", x1=x1, x2=x2)
    for dtype, exponent in product(FLOATS, [0, 1, 2, 3, -1, 0.5, -0.5]):
        yield case("ARITH-4", f"{dtype}-to-{exponent}", "power", x1=edges(dtype), x2=exponent)
    for dtype in COMPLEX:
        zeros, exponents = tensor([0, 0, 0], dtype), tensor([0, 2, 0.5], dtype)
        yield case("COMPLEX-3", f"{dtype}-zero-base", "power", x1=zeros, x2=exponents)
        for label, x in extreme_complex(dtype).items():
            yield case("COMPLEX-2", f"{dtype}-{label}", "divide", x1=x, x2=x[::-1])
            for op in "abs", "sign":
                yield case("COMPLEX-2", f"{dtype}-{label}", op, x=x)


def extreme_complex(dtype):
    """Numbers whose squared modulus overflows or underflows."""
    scale = 2.0 ** (float_info(dtype).maxexp * 3 // 4)
    values = np.array([3 + 4j, -1 + 0.1j, 0.3 - 2j, -5j])
    return {"huge": rounded(values * scale, dtype), "minute": rounded(values / scale, dtype)}


def unary_arithmetic():
    for op, dtype in product(UNARY, ALL):
        parts = [specified_edges(op, dtype), wide(dtype, 9)]
        if dtype in FLOATS:
            spacing = 2.0 ** float_info(dtype).nmant
            ties = [0.5, -0.5, 1.5, 2.5, -3.5, 0.5 - 0.25 / spacing, spacing - 0.5, spacing + 1]
            parts.append(rounded(ties, dtype))
        yield case(rule_for(op, dtype), dtype, op, x=np.concatenate(parts))
    for dtype, decimals in product(INTEGERS + FLOATS + COMPLEX, [1, 3, -1, -2]):
        values = [5, 15, 25, 50, 125, -15, -25, -51]
        if dtype not in INTEGERS:
            values += [0.25, 0.35, 2.675, 1.0005, -0.0625, 1234.5678, float(float_info(dtype).max)]
        x = np.concatenate([edges(dtype), rounded(values, dtype)])
        yield case("ARITH-8", f"{dtype}-decimals-{decimals}", "round", x=x, decimals=decimals)
    for dtype, decimals in product(["int8", "int64", "uint64"], [-3, -18, -19, -20, -400]):
        x = edges(dtype)
        yield case("ARITH-8", f"{dtype}-decimals-{decimals}", "round", x=x, decimals=decimals)
    for dtype in FLOATS:
        yield case("ARITH-8", f"{dtype}-decimals-400", "round", x=edges(dtype), decimals=400)


def clips():
    for dtype in ALL:
        x = edges(dtype)
        yield case("ARITH-5", f"{dtype}-literals", "clip", x=x, x_min=1, x_max=7)
        low, high = among_edges(dtype, (3, 1)), among_edges(dtype, len(x))
        yield case("ARITH-5", f"{dtype}-tensors", "clip", x=x, x_min=low, x_max=high)
    x = edges("int8")
    bounds = {"crossed": (5, 2), "float-bound": (-1, 2.5), "unfit": (0, 255)}
    bounds |= {"wider-tensor": (-3, tensor(300, "int16")), "nan": (math.nan, 1)}
    bounds |= {"literal-fits-wider-tensor": (-300, tensor(5, "int16"))}
    for label, (low, high) in bounds.items():
        yield case("ARITH-5 PROMOTE-2", label, "clip", x=x, x_min=low, x_max=high)


def complexes():
    for dtype in ALL:
        x = edges(dtype)
        yield case("COMPLEX-1", dtype, "complex", real=x, imag=x[::-1])
    x = uniform("float32", (2, 1))
    pairs = {"broadcast": (x, uniform("float64", 3)), "literal-imag": (x, 0.1)}
    pairs |= {"literal-real": (-2, x), "literals": (1, 0.1), "int-literals": (1, 2)}
    for label, (re, im) in pairs.items():
        yield case("COMPLEX-1", label, "complex", real=re, imag=im)


FAMILIES = [binary_arithmetic, unary_arithmetic, clips, complexes]
