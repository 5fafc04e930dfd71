"""view, cast, reshape, array, arange, zeros_like and full_like."""

import math
from itertools import product

import numpy as np

from . import exact
from .case import Bits, Refused, case, oracle, refusal
from .dtypes import (
    ALL,
    COMPLEX,
    FLOAT8,
    FLOATS,
    INTEGERS,
    NUMERIC,
    WHOLE,
    dtype_of,
    float_info,
    is_tensor,
    item_size,
    limits,
    may_be_flushed,
    numpy_type,
    real_part,
    tensor,
)
from .exact import as_tensor, java_dtype, numbers, rounded
from .samples import INF, NAN, among_edges, bit_patterns, counting, deep, edges, uniform


def moved_if_same(x, result):
    return Bits(result) if is_tensor(x) and x.dtype == result.dtype else result


@oracle
def view(x, dtype=None):
    dtype = dtype or dtype_of(x)
    if "string" in (dtype, dtype_of(x)):
        raise Refused("VIEW-4", "strings have no bytes to view")
    try:
        return Bits(x.view(np.uint8) != 0 if dtype == "bool" else x.view(numpy_type(dtype)))
    except ValueError as error:
        raise Refused("VIEW-2", "the last dimension does not come out whole") from error


@oracle
def cast(x, dtype):
    return moved_if_same(x, exact.cast(x, dtype))


@oracle
def reshape(x, newshape):
    return Bits(x.reshape(newshape))


@oracle
def array(x, dtype=None, ndmin=0):
    result = as_tensor(x, dtype)
    return moved_if_same(x, result.reshape((1,) * (ndmin - result.ndim) + result.shape))


@oracle
def arange(start, stop=None, step=1, dtype=None):
    if stop is None:
        start, stop = 0, start
    ends = [start, stop, step]
    if all(isinstance(end, int) for end in ends):
        values = list(range(*ends))
    else:
        start, stop, step = map(float, ends)
        values = [start + i * step for i in range(math.ceil((stop - start) / step))]
    return as_tensor(values, dtype or java_dtype(ends))


def filled(shape, fill, dtype):
    return moved_if_same(fill, np.broadcast_to(as_tensor(fill, dtype), shape))


def zero(dtype):
    return tensor("" if dtype == "string" else 0, dtype)


@oracle
def zeros_like(x, dtype=None):
    return filled(x.shape, zero(dtype or dtype_of(x)), None)


@oracle
def full_like(x, fill_value, dtype=None):
    return filled(x.shape, fill_value, dtype or dtype_of(x))


def views():
    for old, new in product(NUMERIC, repeat=2):
        rule = "VIEW-1" if item_size(old) == item_size(new) else "VIEW-2"
        rule = "VIEW-3" if new == "bool" else rule
        last = max(1, item_size(new) // item_size(old))
        x = bit_patterns(old, (2, last if item_size(old) > 2 else 3 * last))
        yield case(f"{rule} TENSOR-1 TENSOR-7", f"{old}-{new}", "view", x=x, dtype=new)
    shapes = {"scalar": (), "odd": (2, 3), "empty-last": (2, 0), "empty-first": (0, 4)}
    shapes |= {"empty-odd": (0, 3), "rank-64": deep(2, 4)}
    pairs = [("int16", "int8"), ("uint8", "float32"), ("float32", "int32"), ("int64", "bool")]
    pairs += [("bool", "bfloat16"), ("complex64", "float32"), ("float64", "complex128")]
    pairs += [("float8_e5m2", "bool")]
    for (old, new), (label, shape) in product(pairs, shapes.items()):
        x = bit_patterns(old, shape)
        yield case("VIEW-2", f"{old}-{new}-{label}", "view", x=x, dtype=new)
    for dtype in NUMERIC:
        yield case("VIEW-1", f"{dtype}-default", "view", x=bit_patterns(dtype, 3))
    for old, new in ("string", "uint8"), ("uint8", "string"), ("string", "string"):
        yield case("VIEW-4", f"{old}-{new}", "view", x=uniform(old, 4), dtype=new)


def rounding_traps(source, target):
    """Ties between neighbours of the target, and the source's nearest values on either side."""
    info = float_info(target)
    exponents = [0, 5, info.maxexp - 1, info.minexp]
    if source in INTEGERS:
        exponents = [info.nmant + 1, info.maxexp - 1, limits(source)[1].bit_length() - 1]
    steps = 2**info.nmant
    top_tie = float(info.max) / 2 ** (info.maxexp - 1 - info.nmant)
    ties = [(steps + odd + 0.5, e - info.nmant) for e in exponents for odd in (0, 1)]
    ties += [(top_tie + 0.5, info.maxexp - 1 - info.nmant)]
    ties += [(half, info.minexp - info.nmant) for half in (0.5, 1.5)]
    for multiple, exponent in ties:
        if source in INTEGERS:
            tie = (2 * int(multiple) + 1) << max(exponent - 1, 0)
            yield from (tie - 1, tie, tie + 1, -tie - 1)
        elif info.nmant < float_info(source).nmant:
            tie = math.ldexp(multiple, exponent)
            nudge = 2.0 ** (math.frexp(tie)[1] - 1 - float_info(source).nmant)
            yield from (tie - nudge, tie, tie + nudge, -tie - nudge)


def saturation_traps(source, target):
    """Fractions, and the floats round each end of an integer dtype's range."""
    least, greatest = limits(target)
    spacing = 2.0 ** -float_info(source).nmant
    yield from (0.5, -0.9, 1.5, -1.5, 2.5, greatest - 0.5, greatest + 0.5, least - 0.5, least - 1)
    for end in greatest + 1, (greatest + 1) // 2, least:
        yield from (end * (1 - spacing / 2), float(end), end * (1 + spacing))


def cast_input(source, target):
    values = numbers(edges(source))
    if source in FLOATS + FLOAT8 + COMPLEX:
        info = float_info(source)
        values += [float(info.max), float(info.smallest_normal), float(info.smallest_subnormal)]
        if target in INTEGERS:
            values += saturation_traps(source, target)
    elif source in INTEGERS and target in INTEGERS:
        values += [end + nudge for end in limits(target) for nudge in (-1, 0, 1)]
    if source != "bool" and target not in WHOLE:
        values += rounding_traps(source, target)
    if source in INTEGERS:
        values = [v for v in values if limits(source)[0] <= v <= limits(source)[1]]
    values = numbers(rounded(values, source))
    values = [v for v in values if not any(may_be_flushed(v.real, d) for d in (source, target))]
    return rounded(list({repr(v): v for v in values}.values()), source)


def cast_rule(source, target):
    if target == "bool":
        return "CAST-4"
    rule = "CAST-3" if target not in INTEGERS else "CAST-1" if source in WHOLE else "CAST-2"
    return rule + (" CAST-5" if (source in COMPLEX) != (target in COMPLEX) else "")


def casts():
    for source, target in product(ALL, repeat=2):
        if source == target or "string" in (source, target):
            x, rule = bit_patterns(source, 5), "TENSOR-7"
        else:
            x, rule = cast_input(source, target), cast_rule(source, target)
        yield case(rule, f"{source}-{target}", "cast", x=x, dtype=target)
    for source in FLOAT8:
        x = counting((256,), "uint8").view(numpy_type(source))
        for target in ["float32", "float16", "int8"] + FLOAT8:
            rule = cast_rule(source, target)
            yield case(rule, f"every-{source}-{target}", "cast", x=x, dtype=target)
    pairs = [("float32", target) for target in ("int32", "uint8", "bfloat16", "float8_e4m3fn")]
    pairs += [("float64", "float16"), ("int64", "float32"), ("uint32", "float64")]
    shapes = {str(n): (n,) for n in (1, 7, 17, 33, 67, 131)}
    shapes |= {"scalar": (), "empty": (2, 0), "rank-64": deep(2, 3)}
    for (source, target), (label, shape) in product(pairs, shapes.items()):
        x, rule = among_edges(source, shape), cast_rule(source, target)
        yield case(rule, f"{source}-{target}-{label}", "cast", x=x, dtype=target)


def reshapes():
    for dtype in ALL:
        x = bit_patterns(dtype, (2, 3))
        yield case("RESHAPE-1 TENSOR-7", dtype, "reshape", x=x, newshape=[3, 1, 2])
        yield case("RESHAPE-2", f"{dtype}-inferred", "reshape", x=x, newshape=[-1, 2])
    six, one, none = counting((2, 3)), counting(()), counting((0, 3))
    for rule, label, x, shape in [
        ("RESHAPE-2", "flat", six, [-1]),
        ("RESHAPE-1", "from-scalar", one, [1, 1]),
        ("RESHAPE-1", "to-scalar", counting((1, 1)), []),
        ("RESHAPE-2", "scalar-inferred", one, [-1]),
        ("TENSOR-4", "empty", none, [5, 0, 2]),
        ("TENSOR-4 RESHAPE-2", "empty-inferred", none, [3, -1]),
        ("TENSOR-4 TENSOR-5", "empty-and-long", none, [2**40, 0]),
        ("TENSOR-3", "rank-64", six, list(deep(3, 2))),
    ]:
        yield case(rule, label, "reshape", x=x, newshape=shape)
    for rule, label, x, shape in [
        ("RESHAPE-1", "another-size", six, [4, 2]),
        ("RESHAPE-1", "six-to-scalar", six, []),
        ("RESHAPE-2", "two-inferred", six, [-1, -1]),
        ("RESHAPE-2", "not-a-divisor", six, [4, -1]),
        ("RESHAPE-2", "inferred-beside-zero", none, [0, -1]),
        ("TENSOR-5", "negative", six, [-2, -3]),
        ("TENSOR-5", "product-wraps-to-zero", none, [2**32, 2**32]),
        ("TENSOR-5", "product-wraps-to-six", six, [2**62 + 1, 4 * 2**60 - 1, 6, 2**63 - 1]),
        ("TENSOR-5", "empty-but-overflowing", none, [0, 2**31, 2**31]),
        ("TENSOR-3", "rank-65", one, [1] * 65),
    ]:
        yield refusal(rule, label, "reshape", x=x, newshape=shape)


def arrays():
    literals = {"int": 7, "long": 2**31, "top-half": 2**64 - 1, "double": 0.1, "bool": True}
    literals |= {"string": "nul\0é😀", "ints": [[1, 2], [3, -(2**31)]], "longs": [1, -(2**63)]}
    literals |= {"int-and-double": [1, 2.5], "bool-and-int": [True, 2], "bools": [False, True]}
    literals |= {"strings": [["a"], [""]], "empty": [], "empty-rows": [[], []]}
    literals |= {"specials": [NAN, INF, -INF, -0.0], "int-and-top-half": [1, 2**63]}
    for label, x in literals.items():
        yield case("LIT-1 ARRAY-1", label, "array", x=x)
    for dtype in ALL:
        x = bit_patterns(dtype, (2, 2))
        yield case("ARRAY-1 TENSOR-7", f"{dtype}-tensor", "array", x=x)
        yield case("ARRAY-1", f"typed-as-{dtype}", "array", x=edges("float32"), dtype=dtype)
        yield case("LIT-2", f"list-as-{dtype}", "array", x=[0, True, 2.9, -0.9, 100], dtype=dtype)
        yield case("TENSOR-4", f"empty-{dtype}", "array", x=[[]], dtype=dtype, ndmin=0)
    for dtype in INTEGERS:
        least, greatest = limits(dtype)
        values = {"ends": [least, greatest], "below": least - 1, "above": [0, greatest + 1]}
        values |= {"float-above": float(greatest + 1), "fraction-below": least - 0.5}
        for label, x in (values | {"nan": NAN, "infinity": [INF]}).items():
            yield case("LIT-2", f"{dtype}-{label}", "array", x=x, dtype=dtype)
    for dtype in FLOATS + FLOAT8 + COMPLEX:
        for source in "int64", "uint64", "float64":
            x = numbers(cast_input(source, real_part(dtype)))
            yield case("LIT-3", f"{source}-literals-as-{dtype}", "array", x=x, dtype=dtype)
    yield case("LIT-3", "long-among-doubles", "array", x=[0.5, 2**60 + 2**36 + 1], dtype="float32")
    yield case("LIT-2", "long-among-fractions", "array", x=[0.5, 2**62 + 1], dtype="int64")
    yield case("LIT-2", "nan-as-bool", "array", x=[NAN, -0.0, 1e-300], dtype="bool")
    yield case("CAST-6", "text-as-number", "array", x="1", dtype="int32")
    for ndmin in 0, 1, 3, 64:
        yield case("ARRAY-2", f"ndmin-{ndmin}", "array", x=[[1, 2]], ndmin=ndmin)
    yield case("ARRAY-2", "ndmin-of-tensor", "array", x=edges("int16"), dtype="uint8", ndmin=2)
    yield refusal("ARRAY-2", "negative-ndmin", "array", x=1, ndmin=-1)
    yield refusal("TENSOR-3", "ndmin-65", "array", x=1, ndmin=65)
    malformed = {"ragged": [[1, 2], [3]], "number-beside-list": [1, [2]], "null": [1, None]}
    malformed |= {"list-beside-number": [[1], 2], "empty-beside-full": [[], [1]]}
    for label, x in (malformed | {"text-and-number": ["a", 1]}).items():
        yield refusal("ARRAY-3", label, "array", x=x)


def ranges():
    whole = {"stop": [5], "start-stop": [-2, 3], "step": [1, 11, 3], "down": [10, -3, -4]}
    whole |= {"long": [2**31 - 2, 2**31 + 2], "past-double": [2**53, 2**53 + 4]}
    whole |= {"top": [2**63 - 4, 2**63 - 1], "bottom": [3 - 2**63, -(2**63), -1]}
    whole |= {"span-overflows": [-(2**63), 2**63 - 1, 2**62 + 1]}
    whole |= {"least-step": [2**63 - 1, -(2**63), -(2**63)]}
    whole |= {"int-span-overflows": [-(2**31), 2**31 - 1, 2**30 + 1]}
    floats = {"fraction": [2.5], "tenths": [0, 1, 0.1], "length-rounds-up": [1, 1.3, 0.1]}
    floats |= {"falling": [1.5, -1, -0.3], "step-below-spacing": [1e16, 1e16 + 8, 0.75]}
    empty = {"zero": [0], "negative": [-3], "backwards": [5, 1], "against-step": [1.0, 5, -1]}
    for rule, calls in ("ARANGE-1", whole), ("ARANGE-2", floats), ("ARANGE-4", empty):
        for label, ends in calls.items():
            yield case(rule, label, "arange", **dict(zip(["start", "stop", "step"], ends)))
    typed = {"small": (0, 9, 2), "through-zero": (-3, 3, 1), "fractions": (0.5, 3, 0.75)}
    typed |= {"stop-past-int8": (120, 128, 1), "stop-past-uint8": (255, -1, -51)}
    typed |= {"must-not-accumulate": (0.1, 7, 0.1), "empty-and-unfit": (-300, -400, 1)}
    typed |= {"past-float32": (2**24 - 1, 2**24 + 5, 1), "past-float16": (2046, 2054, 1)}
    typed |= {"rounded-once": (2**60 + 2**36 - 1, 2**60 + 2**52 + 2**37, 2**52 - 2**36 + 2)}
    typed |= {"uint32-top": (2**32 - 3, 2**32, 1), "negative-fractions": (-0.75, 1, 0.5)}
    for dtype, (label, (start, stop, step)) in product(NUMERIC, typed.items()):
        args = {"start": start, "stop": stop, "step": step, "dtype": dtype}
        yield case("ARANGE-3", f"{dtype}-{label}", "arange", **args)
    yield case("ARANGE-3", "uint64-top", "arange", start=1e19, stop=2e19, step=6e18, dtype="uint64")
    yield refusal("PROMOTE-5", "string", "arange", start=3, dtype="string")
    invalid = {"zero-step": (0, 5, 0), "zero-float-step": (0, 0, -0.0), "nan-step": (0, 5, NAN)}
    invalid |= {"infinite-step": (0, 5, INF), "infinite-stop": (0, INF, 1)}
    for label, (start, stop, step) in (invalid | {"nan-start": (NAN, 5, 1)}).items():
        yield refusal("ARANGE-4", label, "arange", start=start, stop=stop, step=step)
    yield refusal("TENSOR-5", "length-overflows", "arange", start=-(2**63), stop=2**63 - 1)
    yield refusal("TENSOR-5", "float-length-overflows", "arange", start=1e300)


def likes():
    like = counting((2, 3), "int8")
    for dtype in ALL:
        x = among_edges(dtype, (2, 3))
        yield case("LIKE-1", dtype, "zeros_like", x=x)
        yield case("LIKE-1", f"as-{dtype}", "zeros_like", x=like, dtype=dtype)
        fills = {"int": 7, "negative": -2.75, "large": 70000, "bool": True, "text": "é\0"}
        fills |= {"row": bit_patterns(dtype, 3), "scalar": bit_patterns(dtype, ())}
        fills |= {"typed": tensor([[-1e10], [300.5]], "float64"), "list": [1, 0, 2]}
        for label, fill in fills.items():
            yield case("LIKE-2", f"{dtype}-{label}", "full_like", x=x, fill_value=fill)
        fill = "a" if dtype == "string" else -0.0
        yield case("LIKE-1", f"as-{dtype}", "full_like", x=like, fill_value=fill, dtype=dtype)
    for label, shape in {"scalar": (), "empty": (3, 0), "rank-64": deep(2, 2)}.items():
        x = uniform("float32", shape)
        yield case("LIKE-1", label, "zeros_like", x=x)
        yield case("LIKE-1", label, "full_like", x=x, fill_value=NAN)
    yield case("LIT-2", "empty-and-unfit", "full_like", x=counting((0,), "uint8"), fill_value=-1)
    yield case("LIT-3", "top-half", "full_like", x=edges("uint64"), fill_value=2**64 - 1)
    yield case(
        "LIT-3", "once", "full_like", x=like, fill_value=1 + 2**-8 + 2**-40, dtype="bfloat16"
    )
    for label, shape in {"fill-mismatch": (2,), "fill-of-higher-rank": (2, 2, 3)}.items():
        yield refusal("LIKE-2", label, "full_like", x=like, fill_value=counting(shape))


FAMILIES = [views, casts, reshapes, arrays, ranges, likes]
