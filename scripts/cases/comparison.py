"""Comparisons, logic, selection and bits."""

import operator
from itertools import product

import numpy as np

from .arithmetic import pairwise
from .case import ORACLES, Bits, case, oracle, refusal
from .dtypes import (
    ALL,
    FLOAT8,
    FLOATS,
    INTEGERS,
    NUMERIC,
    ORDERED,
    WHOLE,
    dtype_of,
    is_tensor,
    item_size,
    limits,
    tensor,
)
from .exact import as_tensor, cast, numbers, rounded
from .promotion import aligned, broadcast, promote, require
from .samples import INF, NAN, among_edges, bit_patterns, counting, deep, edges, uniform, wide

COMPARISONS = {"equal": operator.eq, "not_equal": operator.ne, "less": operator.lt}
COMPARISONS |= {"less_equal": operator.le, "greater": operator.gt, "greater_equal": operator.ge}
BITWISE = {"bitwise_and": operator.and_, "bitwise_or": operator.or_, "bitwise_xor": operator.xor}
SHIFTS = {"left_shift": operator.lshift, "right_shift": operator.rshift}


def as_seen_by(other, x):
    """A literal is rounded to the float that it meets, unless it is past that float's range."""
    if is_tensor(x) or dtype_of(other) in WHOLE + ["string"]:
        return x
    nearest = rounded(x, dtype_of(other)).astype(np.complex128).item().real
    return nearest if np.isfinite(nearest) else x


def comparison_oracle(op):
    def compare(x1, x2):
        dtype = require(promote(x1, x2), ALL if op in ("equal", "not_equal") else ORDERED + FLOAT8)
        if is_tensor(x1) and is_tensor(x2):
            x1, x2 = aligned(dtype, x1, x2)
        elif is_tensor(x1) or is_tensor(x2):
            x1, x2 = as_seen_by(x2, x1), as_seen_by(x1, x2)
        # Python compares its own integers and floats exactly.
        sides = [np.array(numbers(x) if is_tensor(x) else x, object) for x in (x1, x2)]
        sides = [side.reshape(np.shape(x)) for side, x in zip(sides, (x1, x2))]
        return pairwise(COMPARISONS[op], *broadcast(*sides)).astype(bool)

    return compare


def classifier_oracle(test):
    return lambda x: test(cast(x, require(dtype_of(x), NUMERIC)).astype(np.complex128))


def bitwise_oracle(op):
    return lambda x, y: BITWISE[op](*aligned(require(promote(x, y), WHOLE, "BITS-1"), x, y))


def shift_oracle(op):
    def shift(x, y):
        dtype = require(promote(x, y), INTEGERS, "BITS-2")
        shifted = pairwise(
            lambda v, n: SHIFTS[op](v, n if 0 <= n < 64 else 64), *aligned(dtype, x, y)
        )
        return rounded(shifted, dtype)

    return shift


ORACLES.update({op: comparison_oracle(op) for op in COMPARISONS})
ORACLES.update({op: classifier_oracle(getattr(np, op)) for op in ("isnan", "isinf", "isfinite")})
ORACLES.update({op: bitwise_oracle(op) for op in BITWISE})
ORACLES.update({op: shift_oracle(op) for op in SHIFTS})


def truth(x):
    x = as_tensor(x)
    require(dtype_of(x), NUMERIC)
    return cast(x, "bool")


@oracle
def logical_and(x1, x2):
    return truth(x1) & truth(x2)


@oracle
def logical_or(x1, x2):
    return truth(x1) | truth(x2)


@oracle
def logical_not(x):
    return ~truth(x)


@oracle
def where(condition, x1, x2):
    result = np.where(truth(condition), *aligned(promote(x1, x2), x1, x2))
    moved = all(is_tensor(x) and x.dtype == result.dtype for x in (x1, x2))
    return Bits(result) if moved else result


@oracle
def bitwise_invert(x):
    require(dtype_of(x), WHOLE, "BITS-1")
    return ~x


def comparisons():
    for op, dtype in product(COMPARISONS, ALL):
        x = edges(dtype)
        yield case("COMPARE-1", dtype, op, x1=x[:, None], x2=x)
    mixed = [("uint8", "int8"), ("uint32", "int32"), ("uint64", "int64"), ("int32", "float32")]
    mixed += [("float16", "bfloat16"), ("float32", "float64"), ("float8_e5m2", "float32")]
    for op, (left, right) in product(COMPARISONS, mixed):
        x1, x2 = edges(left)[:, None], edges(right)
        yield case("COMPARE-1 PROMOTE-1", f"{left}-{right}", op, x1=x1, x2=x2)
    for op, dtype in product(["isnan", "isinf", "isfinite"], ALL):
        yield case("COMPARE-3", dtype, op, x=edges(dtype))
    for op, dtype in product(["isnan", "isinf", "isfinite", "logical_not"], FLOAT8):
        x = counting((256,), "uint8").view(dtype)
        yield case("PROMOTE-4", f"every-{dtype}", op, x=x)
    for op in COMPARISONS:
        x1, x2 = among_edges("float32", 67), among_edges("float32", 67)
        yield case("COMPARE-1", "vector-tail", op, x1=x1, x2=x2)
        yield case("PROMOTE-5", "string-literal", op, x1=edges("string"), x2="nul\0inside")
    yield case("PROMOTE-5", "number-and-text", "equal", x1=edges("int32"), x2="1")


def literal_comparisons():
    """Literals that the tensor's dtype cannot hold, beside the values that they would become."""
    turn = 0
    for dtype in NUMERIC:
        literals = [1, 0.1, -2.5, 2**24 + 1, 2**53 + 1, 2**64 - 1, 1e-60, -1e300, INF, NAN]
        if dtype in WHOLE:
            least, greatest = (0, 1) if dtype == "bool" else limits(dtype)
            literals = [True, 1.5, -0.5, 7.0, least - 1, greatest, greatest + 1]
            literals += [float(greatest + 1), -INF, NAN]
        x = np.concatenate([edges(dtype), rounded(literals, dtype)])
        ops = list(COMPARISONS) if dtype in ORDERED + FLOAT8 else ["equal", "not_equal"]
        for literal in literals:
            # Operations and sides take turns, as their whole product would be too many.
            for op in ops if dtype in ("float32", "uint8") else [ops[turn % len(ops)]]:
                label = f"{dtype}-and-{literal}".lower()
                if turn % 5 < 3:
                    yield case("COMPARE-2", label, op, x1=x, x2=literal)
                else:
                    yield case("COMPARE-2", f"{label}-swapped", op, x1=literal, x2=x)
                turn += 1
            turn += len(ops) == 6 and dtype in ("float32", "uint8")
        turn += 1


def logic():
    for dtype in ALL:
        x = edges(dtype)
        yield case("LOGIC-1", dtype, "logical_not", x=x)
        for op in "logical_and", "logical_or":
            yield case("LOGIC-1", dtype, op, x1=x, x2=x[[0, 1], None])
    for op in "logical_and", "logical_or":
        x = edges("int64")
        yield case("LOGIC-1", "no-promotion", op, x1=x[:, None], x2=edges("float8_e4m3fn"))
        for literal in True, 0, 256, 0.25:
            yield case("LOGIC-1", f"literal-{literal}".lower(), op, x1=edges("uint8"), x2=literal)


def selections():
    mask = tensor([[True, False, False], [False, True, True]], "bool")
    for dtype in ALL:
        x1, x2 = bit_patterns(dtype, (2, 3)), bit_patterns(dtype, 3)
        yield case("WHERE-1 TENSOR-7", dtype, "where", condition=mask, x1=x1, x2=x2)
        yield case("WHERE-1", f"{dtype}-condition", "where", condition=edges(dtype), x1=1, x2=0)
        literal = "b" if dtype == "string" else 2
        x1 = uniform(dtype, 3)
        yield case("WHERE-1", f"{dtype}-literal", "where", condition=mask, x1=x1, x2=literal)
    ints = uniform("int8", (2, 1))
    branches = {"promoted": (ints, wide("uint8", 3)), "float-literal": (-INF, ints)}
    branches |= {"unfit": (ints, 200), "literals": (1, 0.1), "bool-literals": (False, True)}
    branches |= {"strings": ("yes", "no"), "string-and-number": (uniform("string", 3), ints)}
    for label, (x1, x2) in branches.items():
        yield case("WHERE-1 PROMOTE-2", label, "where", condition=mask, x1=x1, x2=x2)
    shapes = {"scalars": [(), (), ()], "scalar-condition": [(), (3,), (2, 1)]}
    shapes |= {"row-condition": [(2,), (2, 2), (2, 2)], "empty": [(2, 1), (0,), ()]}
    shapes |= {"rank-9": [(2, 1) * 4 + (2,), (1, 2) * 4 + (1,), (2, 1, 1) * 3]}
    shapes |= {"rank-64": [deep(2, 1, 3), deep(1, 2, 3), (3,)]}
    for label, (first, second, third) in shapes.items():
        args = {"x1": counting(second, "int8"), "x2": uniform("int8", third, -9, -1)}
        yield case("WHERE-1 BROADCAST-1", label, "where", condition=uniform("bool", first), **args)
    yield refusal("BROADCAST-1", "mismatch", "where", condition=mask, x1=counting((2,)), x2=0)


def bits():
    for dtype in ALL:
        x = edges(dtype)
        yield case("BITS-1", dtype, "bitwise_invert", x=x)
        for op in BITWISE:
            yield case("BITS-1", dtype, op, x=x, y=wide(dtype, (2, len(x))))
        width = 8 * item_size(dtype)
        counts = [0, 1, width - 1, width, width + 1, 64, -1, 2 ** (width - 1), 2 ** (width // 2)]
        y = rounded(counts, dtype)[:, None] if dtype in INTEGERS + FLOATS else x
        for op in SHIFTS:
            yield case("BITS-2", dtype, op, x=x, y=y)


FAMILIES = [comparisons, literal_comparisons, logic, selections, bits]
