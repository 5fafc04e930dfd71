"""The element-wise operations on each kind of dtype, with their options and at their kinks."""

import numpy as np
import scipy.special

from ..case import known
from ..dtypes import COMPLEX, FLOAT8, FLOATS, INTEGERS, float_info, limits, tensor
from ..samples import INF, NAN, edges, uniform, wide
from .sweeps import FUNCTIONS, PAIRS
from .tables import FORMULAS, VALUES, gradients, ints, jax, jnp, table

DOMAINS = dict.fromkeys(["arccosh", "log2", "log10", "lgamma", "reciprocal"], (1.1, 4))
DOMAINS |= dict.fromkeys(["arcsin", "arccos", "arctanh", "erfinv"], (-0.9, 0.9))
OF_COMPLEX = """tan arcsin arccos arctan sinh cosh arcsinh arccosh arctanh log2 log10 exp2
    reciprocal""".split()
EDGES = "ties nan infinities huge tiny empty"


def sparsemax(x, axis=-1):
    """By bisection, and then exactly on the support that it finds."""
    low, high = x.max(axis, keepdims=True) - 1, x.max(axis, keepdims=True)
    for _ in range(40):
        middle = (low + high) / 2
        over = jnp.maximum(x - middle, 0).sum(axis, keepdims=True) > 1
        low, high = jnp.where(over, middle, low), jnp.where(over, high, middle)
    kept = x > low
    level = (jnp.where(kept, x, 0).sum(axis, keepdims=True) - 1) / kept.sum(axis, keepdims=True)
    return jnp.where(kept, x - level, 0)


FORMULAS |= {"sparsemax": sparsemax, "lgamma": lambda x: jax.lax.lgamma(x)}
VALUES |= {
    "lgamma": lambda x: scipy.special.gammaln(x),
    "sinc": lambda x: np.where((x == np.round(x)) & (x != 0), 0, np.sinc(x)),
    # Keras drops NaN here; PyTorch keeps it.
    "threshold": lambda x, threshold, default_value: np.where(x <= threshold, default_value, x),
    "ldexp": lambda x1, x2: np.ldexp(x1, x2.astype(int)),
    "view_as_complex": lambda x: x.view(complex)[..., 0],
    "view_as_real": lambda x: np.stack([x.real, x.imag], -1),
    "polar": lambda abs_, angle: abs_ * np.exp(1j * angle),
}


@table("FUNC-3", "int32 bool empty complex64 complex128", ["float32"], ["float32"])
def functions(t):
    for op in FUNCTIONS["FUNC-3"]:
        if t.dtype not in COMPLEX or op in OF_COMPLEX:
            low, high = (-2, 2) if t.dtype != "float32" else DOMAINS.get(op, (-4, 4))
            yield op, {"x": t(7, low=low, high=high)}


@table("FUNC-3", "int32 uint8 empty", ["float32"], ["float32"])
def pairs(t):
    for op in PAIRS:
        yield op, {"x1": t(2, 1), "x2": t(1, 3) if t.kind != "empty" else t(2, 3)}


@table("ACT-5", "int32 uint8 bool empty", ["float32"], ["float32"])
def activations(t):
    for op in FUNCTIONS["ACT-5"]:
        yield op, {"x": t(7, low=-4, high=4)}


@table("ACT-5", floats=["float16", "float64"])
def tuned(t):
    for op, option in {
        "elu": "alpha",
        "celu": "alpha",
        "leaky_relu": "negative_slope",
        "hard_shrink": "threshold",
        "soft_shrink": "threshold",
        "squareplus": "b",
    }.items():
        yield op, {"x": t(7), option: 0.75}


@table("ACT-5 GRAD-3", floats=["float32"])
def kinks(t):
    for op in FUNCTIONS["ACT-5"]:
        yield op, {"x": tensor([-3, -1, -0.5, 0, 0.5, 1, 3, 6], t.dtype)}


def ends_of_domains():
    for op, x in {"arcsin": [-1, 1], "arccos": [-1, 1], "cbrt": [0, INF, -INF]}.items():
        yield gradients("FUNC-3", "at-the-ends", op, "float32", {"x": tensor(x, "float32")})


@table("ACT-5", f"int32 uint8 {EDGES}")
def thresholds(t):
    yield "threshold", {"x": t(7), "threshold": 1.0, "default_value": -2.0}


@table("ACT-6", "int32 ties empty")
def along_an_axis(t):
    for axis in 1, 2:
        yield "glu", {"x": t(2, 4, 2), "axis": axis}
        yield "sparsemax", {"x": t(2, 4, 3, low=-1, high=1), "axis": axis}


@table("NUMBER-1", f"int32 uint8 {EDGES}", keeps=True, exact=True)
def choices(t):
    for op in "absolute", "conjugate":
        yield op, {"x": t(7)}
    for op in "fmax", "fmin":
        yield op, {"x1": t(2, 4), "x2": t(2, 4)[:, ::-1].copy()}
    yield "fmod", {"x1": t(2, 4), "x2": t(2, 1, low=0.5) if t.kind != "ties" else t(2, 4)}
    yield "nan_to_num", {"x": t(7), "nan": 1.0, "posinf": 9.0, "neginf": -7.0}
    yield "view_as_real", {"x": t(7)}
    flags = [t(7) > 0, t(7) < 1]
    yield "select", {"condlist": flags, "choicelist": [t(7), t(7)], "default": 5}


@table("NUMBER-1", f"int32 uint8 {EDGES}")
def quotients(t):
    yield "fabs", {"x": t(7)}
    for op in "true_divide", "divide_no_nan":
        yield op, {"x1": t(2, 4), "x2": t(2, 4)[:, ::-1].copy()}
    yield "ldexp", {"x1": t(2, 3), "x2": ints(-3, 0, 9)}


@table("NUMBER-1", f"int32 int64 uint8 bool timestamps {EDGES}", [], exact=True)
def tests(t):
    for op in "isneginf", "isposinf", "isreal", "signbit":
        yield op, {"x": t(7)}
    yield "heaviside", {"x1": t(7), "x2": t(7)}
    yield "logical_xor", {"x1": t(7), "x2": t(7)}
    x = t(7)
    yield "isclose", {"x1": x, "x2": t(7), "rtol": 1e-8, "atol": 1.25}
    yield "allclose", {"x1": x, "x2": x, "equal_nan": t.kind == "nan"}
    yield "allclose", {"x1": x, "x2": t(7), "rtol": 0.0, "atol": 2.5}


@table("NUMBER-1", f"int8 int32 int64 uint8 timestamps {EDGES}", [], keeps=True, exact=True)
def truncated(t):
    yield "trunc", {"x": t(7)}


@table("NUMBER-1", "int32 uint8 bool ties huge tiny empty", [])
def parts(t):
    yield "angle", {"x": t(7)}
    if t.dtype in FLOATS or t.kind == "int32":
        for shape in (3, 2), (2, 1, 2):
            yield "view_as_complex", {"x": t(*shape)}
    if t.dtype in ("float32", "float64"):
        for shape in (3,), (2, 2), (1, 1, 2):
            yield (
                "polar",
                {
                    "abs_": t(*shape),
                    "angle": t(*shape) if t.kind != "huge" else uniform("float32", shape),
                },
            )


@table("NUMBER-1", "complex64 complex128", [], [])
def of_complex(t):
    for op in "absolute conjugate angle isreal view_as_real".split():
        yield op, {"x": t(5)}
    yield "angle", {"x": tensor([0, 1, -1, 1j, -1j, complex(-1, -0.0), 1e30 + 1e-5j], t.dtype)}
    for op in "true_divide", "divide_no_nan", "isclose":
        yield op, {"x1": t(3), "x2": t(3)}


def mixed_closeness():
    """An integer keeps its digits beside a float."""
    x = ints(1_700_000_000, 1_700_000_030)
    for label, other in {"tensor": tensor(1.7e9, "float32"), "literal": 1.7e9}.items():
        result = np.isclose(x, np.float64(other), 0, 1)
        yield known(
            "NUMBER-1", f"mixed-{label}", "isclose", result, x1=x, x2=other, rtol=0.0, atol=1.0
        )


def integers():
    for dtype in INTEGERS:
        least, greatest = limits(dtype)
        for label, draw in {
            "small": lambda: uniform(dtype, 9, -60, 60),
            "wide": lambda: wide(dtype, 9),
        }.items():
            label, a, b = f"{dtype}-{label}", draw(), draw()
            a[0], b[1] = 0, 0
            for op in "gcd", "lcm", "fmod":
                yield known("NUMBER-1", label, op, getattr(np, op)(a, b), x1=a, x2=b)
            for op in "bitwise_not", "bitwise_invert":
                yield known("BITS-1", f"drawn-{label}", op, ~a, x=a)
            counts = uniform(dtype, 9, 0, 8 * a.itemsize + 2)
            yield known("BITS-2", label, "bitwise_left_shift", a << counts, x=a, y=counts)
            yield known("BITS-2", label, "bitwise_right_shift", a >> counts, x=a, y=counts)
        for source in "int64", "uint64", "float32":
            x = edges(source)
            whole = [0 if v != v else int(min(max(v, least), greatest)) for v in x.tolist()]
            yield known(
                "NUMBER-2",
                f"{source}-{dtype}",
                "saturate_cast",
                tensor(whole, dtype),
                x=x,
                dtype=dtype,
            )


def neighbours():
    for dtype in FLOATS + FLOAT8:
        most = float(float_info(dtype).max)
        x = np.array([-INF, -1e300, -1.5, 0, 1e6, INF, NAN])
        yield known(
            "NUMBER-2", dtype, "saturate_cast", x.clip(-most, most).astype(dtype), x=x, dtype=dtype
        )
    for dtype in FLOATS:
        x = tensor([1, -1, 2, 0.1, INF, -INF, float_info(dtype).max, NAN], dtype)
        for label, to in {"up": INF, "down": -INF, "one": 1, "nan": NAN}.items():
            to = tensor(to, dtype)
            yield known(
                "NUMBER-2", f"{dtype}-{label}", "nextafter", np.nextafter(x, to), x1=x, x2=to
            )


FAMILIES = [
    functions,
    pairs,
    activations,
    tuned,
    kinks,
    ends_of_domains,
    thresholds,
    along_an_axis,
    choices,
    quotients,
]
FAMILIES += [tests, truncated, parts, of_complex, mixed_closeness, integers, neighbours]
