"""Chains of calls, which reach sizes that a file of small tensors cannot spell."""

from .case import Call, case
from .dtypes import tensor

# Long enough to be shared among threads, and no multiple of a vector's or a block's length.
LENGTH = 270_001


def scrambled(length, modulus, name=None):
    """The whole numbers below the modulus, over and over, in no simple order."""
    multiples = Call("arange", start=0, stop=length * 7919, step=7919, dtype="int64")
    return Call("mod", name, x1=multiples, x2=modulus)


def probe(rule, label, x):
    """Checks a long result at its ends and on either side of where work is likely to be cut."""
    size = x.value.size
    cuts = [size // 2, size // 3, size // 4] + [2**n for n in range(10, size.bit_length())]
    places = [0, size - 2, size - 1] + [cut + side for cut in cuts for side in (-1, 0)]
    return case(rule, f"long-{label}", "take", x=x, indices=tensor(places, "int32"))


def long_tensors():
    whole = scrambled(LENGTH, 1009, "whole")
    floats = Call("cast", "floats", x=whole, dtype="float32")
    yield case("REDUCE-2", "long", "sum", x=whole)
    for op in "argmax", "argmin":
        yield case("ORDER-1", "long-ties", op, x=floats)
    yield case("ORDER-3", "long-ties", "top_k", x=floats, k=5)
    squares = Call("multiply", x1=floats, x2=floats)
    yield case("ARITH-1 CAST-2", "long-squares", "sum", x=Call("cast", x=squares, dtype="int64"))
    yield probe("ARANGE-2", "arange", Call("arange", start=0, stop=3e4, step=0.1, dtype="float32"))
    yield probe("CAST-3", "cast", Call("cast", x=floats, dtype="bfloat16"))
    yield probe("REDUCE-9", "cumsum", Call("cumsum", x=whole))
    yield probe("ORDER-2", "argsort", Call("argsort", x=floats))
    matrix = Call("reshape", "matrix", x=scrambled(517 * 301, 1009), newshape=[517, 301])
    yield probe("LAYOUT-1", "transpose", Call("transpose", x=matrix))
    for axis in 0, 1:
        yield case("REDUCE-2", f"long-axis-{axis}", "sum", x=matrix, axis=axis)


def blocked_products():
    def matrix(rows, columns, dtype):
        values = Call("cast", x=scrambled(rows * columns, 13), dtype=dtype)
        return Call("reshape", x=values, newshape=[rows, columns])

    for dtype in "float32", "float64", "int32":
        x1, x2 = matrix(13, 531, dtype), matrix(531, 39, dtype)
        yield case("MATMUL-2", f"{dtype}-past-a-block", "matmul", x1=x1, x2=x2)


FAMILIES = [long_tensors, blocked_products]
