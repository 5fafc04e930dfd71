"""Arithmetic without rounding, and the one rounding at its end.

NumPy and ml_dtypes round twice in some casts and leave others undefined, so neither converts here.
"""

import functools
import math
from fractions import Fraction

import mpmath
import numpy as np

from .case import Near, Refused
from .dtypes import (
    COMPLEX,
    INTEGERS,
    WHOLE,
    accumulator,
    dtype_of,
    eps,
    float_info,
    is_tensor,
    limits,
    tensor,
)

mpmath.mp.prec = 200


def numbers(x):
    """The elements of a tensor as a flat list of Python values."""
    dtype = dtype_of(x)
    if dtype in WHOLE + COMPLEX + ["string"]:
        return x.ravel().tolist()
    return x.astype(np.float64).ravel().tolist()


def precise(x):
    """The elements as an array of Python integers or of 200-bit floats."""
    lift = int if dtype_of(x) in WHOLE else mpmath.mpmathify
    return np.array([lift(v) for v in numbers(x)], object).reshape(x.shape)


def each(function, values):
    values = np.asarray(values, object)
    return np.array([function(v) for v in values.ravel()], object).reshape(values.shape)


@functools.lru_cache(4096)
def _nearest_nonzero(value, dtype):
    info, size = float_info(dtype), abs(Fraction(value))
    exponent = size.numerator.bit_length() - size.denominator.bit_length()
    exponent -= Fraction(2) ** exponent > size
    spacing = Fraction(2) ** (max(exponent, info.minexp) - info.nmant)
    size = round(size / spacing) * spacing
    result = math.inf if size > float(info.max) else float(size)
    return -result if value < 0 else result


def nearest_float(value, dtype):
    """The float of this dtype that is nearest to a real number, ties to even."""
    if isinstance(value, mpmath.mpf):
        if not 2**-1100 < abs(value) < mpmath.mpf(2) ** 1100:
            return float(value)
        value = (-1 if value < 0 else 1) * int(value.man) * Fraction(2) ** int(value.exp)
    if value == 0 or (isinstance(value, float) and not math.isfinite(value)):
        return float(value)
    return _nearest_nonzero(value, dtype)


def convert(value, dtype):
    """One number as `cast` converts it."""
    if dtype == "bool":
        return value != 0
    if dtype in COMPLEX:
        return complex(nearest_float(value.real, dtype), nearest_float(value.imag, dtype))
    value = value.real
    if dtype not in INTEGERS:
        return nearest_float(value, dtype)
    least, greatest = limits(dtype)
    if isinstance(value, int):
        return (value - least) % (greatest - least + 1) + least
    return 0 if math.isnan(value) else int(max(least, min(greatest, value)))


def rounded(values, dtype):
    """A tensor of exact values, each wrapped or rounded once."""
    values = np.asarray(values, object)
    return tensor([convert(v, dtype) for v in values.ravel()], dtype).reshape(values.shape)


def cast(x, dtype):
    if dtype_of(x) == dtype:
        return x
    if "string" in (dtype_of(x), dtype):
        raise Refused("CAST-6", "strings and numbers do not convert")
    return rounded(numbers(x), dtype).reshape(x.shape)


def java_dtype(literal):
    """The dtype of the Java type that a case file gives to a literal."""
    values = np.array(literal, object).ravel().tolist()
    if not values:
        return "float32"
    for kind, dtype in (str, "string"), (float, "float64"):
        if any(isinstance(v, kind) for v in values):
            return dtype
    if all(isinstance(v, bool) for v in values):
        return "bool"
    if max(values) >= 2**63:
        return "uint64"
    return "int32" if -(2**31) <= min(values) and max(values) < 2**31 else "int64"


def as_tensor(x, dtype=None):
    """Typed data by the rules of `cast`, or a literal, which must fit."""
    if is_tensor(x):
        return cast(x, dtype or dtype_of(x))
    dtype = dtype or java_dtype(x)
    values = np.array(x, object)
    for value in values.ravel():
        if isinstance(value, str) != (dtype == "string"):
            raise Refused("CAST-6", "strings and numbers do not convert")
        if dtype in INTEGERS:
            least, greatest = limits(dtype)
            if not least - 1 < value < greatest + 1:
                raise Refused("LIT-2", f"{value} does not fit {dtype}")
    return values if dtype == "string" else rounded(values, dtype)


def largest(values):
    """The largest finite modulus among the values, or 0."""
    sizes = (abs(v) for v in np.asarray(values, object).ravel())
    return float(max((size for size in sizes if mpmath.isfinite(size)), default=0))


def sum_error(terms, dtype):
    """The relative error that adding this many terms may bring, with the cap on plain sums."""
    return min(terms + 2, 1e-4 / eps("float32")) * eps(accumulator(dtype))


def summed(values, on_absolute_values, terms, dtype):
    """A sum's result: exact for integers, else within the specification's sum bound."""
    if dtype in WHOLE:
        return rounded(values, dtype)
    atol = sum_error(terms, dtype) * largest(on_absolute_values)
    return Near(rounded(values, dtype), eps(dtype), atol)
