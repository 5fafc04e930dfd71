"""What all element-wise operations share: promotion, literal operands and broadcasting."""

from itertools import combinations, product

from .arithmetic import BINARY
from .case import case, refusal
from .comparison import BITWISE, COMPARISONS, SHIFTS
from .dtypes import ALL, ARITHMETIC, FLOAT8, tensor
from .samples import counting, deep, edges, uniform, wide

ON_BITS = [*BITWISE, *SHIFTS]


def operands(op, first, second):
    return dict(zip(["x", "y"] if op in ON_BITS else ["x1", "x2"], [first, second]))


def promotions():
    for turn, pair in enumerate(combinations(ARITHMETIC, 2)):
        left, right = pair[::-1] if turn % 2 else pair
        yield case("PROMOTE-1", f"{left}-{right}", "add", x1=wide(left, 3), x2=wide(right, 3))
    for left, right in product(FLOAT8 + ["string"], ["bool", "int8", "float32", "float8_e5m2"]):
        if left != right:
            x1, x2 = uniform(left, 2), uniform(right, 2)
            yield case("PROMOTE-4", f"{left}-beside-{right}", "equal", x1=x1, x2=x2)
    pairs = [("bool", "int8"), ("uint8", "int8"), ("int32", "uint32"), ("uint64", "int8")]
    pairs += [("int64", "float16"), ("bfloat16", "float16"), ("float64", "complex64")]
    for op, (left, right) in product([*BINARY, *ON_BITS][1:], pairs):
        args = operands(op, uniform(left, 5, -9, 99), uniform(right, 5, 1, 3))
        yield case("PROMOTE-1", f"{left}-{right}", op, **args)


def literals():
    for dtype, literal in product(ALL, [True, 3, 2.0, 0.1, -1, 300, 2**63]):
        label = f"{dtype}-by-{literal}".lower()
        yield case("PROMOTE-2", label, "multiply", x1=uniform(dtype, 3), x2=literal)
    for op, dtype in product([*BINARY, *ON_BITS], ["bool", "uint8", "int64", "bfloat16"]):
        x = uniform(dtype, 4, 1, 9)
        yield case("PROMOTE-2", f"{dtype}-literal-right", op, **operands(op, x, 3))
        yield case("PROMOTE-2", f"{dtype}-literal-left", op, **operands(op, 5, x))
    for op in [*BINARY, *ON_BITS]:
        x = uniform("uint8", 4, 1, 9)
        yield case("PROMOTE-2", "float-literal", op, **operands(op, x, 1.5))
        yield case("PROMOTE-3", "uint8-and-256", op, **operands(op, x, 256))
        yield case("PROMOTE-2", "two-literals", op, **operands(op, 7, 2))
    for label, (x1, x2) in {"long": (1, 2**40), "double": (1, 0.1), "bool": (True, True)}.items():
        yield case("PROMOTE-2", f"two-literals-{label}", "add", x1=x1, x2=x2)
    for dtype, literal in ("float32", 2**60 + 2**36 + 1), ("bfloat16", 1 + 2**-8 + 2**-40):
        yield case("LIT-3", f"{dtype}-literal-once", "add", x1=tensor([0], dtype), x2=literal)
    yield case("PROMOTE-2", "literal-past-double", "add", x1=edges("int64"), x2=2**53 + 1)
    yield case("ARITH-4", "negative-literal", "power", x1=counting((2,)), x2=-1)
    for dtype in "float32", "float64":
        yield case(
            "ARITH-2", f"{dtype}-not-by-reciprocal", "divide", x1=counting((40,), dtype), x2=49
        )


def broadcasts():
    shapes = {"scalars": ((), ()), "both-stretch": ((2, 1, 3), (4, 1)), "empty": ((2, 1), (0,))}
    shapes |= {"rank-7": ((2, 1) * 3 + (2,), (1, 2) * 3 + (1,))}
    shapes |= {"rank-64": (deep(2, 1, 3), deep(1, 2, 3))}
    ops = [*BINARY, *ON_BITS, *COMPARISONS, "logical_and", "logical_or"]
    for op in ops:
        for label, (left, right) in shapes.items():
            args = operands(op, uniform("int16", left), uniform("int16", right, 0, 3))
            rule = {"empty": " TENSOR-4", "rank-64": " TENSOR-3"}.get(label, "")
            yield case("BROADCAST-1" + rule, label, op, **args)
        yield refusal("BROADCAST-1", "mismatch", op, **operands(op, counting((2,)), counting((3,))))
    more = {"scalar-left": ((), (2, 3)), "row": ((3, 17), (17,)), "column": ((3, 1), (3, 17))}
    more |= {"ones": ((1, 1, 1), (2,)), "middle": ((2, 3, 2), (2, 1, 2))}
    for label, (left, right) in more.items():
        x1, x2 = uniform("float32", left), uniform("float32", right)
        yield case("BROADCAST-1", label, "subtract", x1=x1, x2=x2)
    yield refusal("BROADCAST-1", "zero-against-two", "add", x1=counting((0,)), x2=counting((2,)))


FAMILIES = [promotions, literals, broadcasts]
