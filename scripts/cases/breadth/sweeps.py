"""Values and gradients of the element-wise functions over the whole range of each float, by mpmath.

Every element must keep its own digits, also where the obvious formula cancels or overflows.
"""

import functools
import itertools

import mpmath as mp
import numpy as np
import scipy.special

from ..case import gradient, known
from ..dtypes import FLOATS, accumulator, eps, float_info, ftol, tensor, tiny
from ..samples import INF, NAN
from .tables import excusable


def sigmoid(x):
    return 1 / (1 + mp.exp(-x))


def clip(x, low, high):
    return min(max(x, low), high)


def elu(x, alpha=1):
    return x if x > 0 else alpha * mp.expm1(x)


def erfc(x):
    return mp.erfc(clip(x, -99, 99))


def softplus(x):
    return max(x, 0) + mp.log1p(mp.exp(-abs(x)))


def gelu(x):
    return x * sigmoid(mp.sqrt(8 / mp.pi) * (x + mp.mpf("0.044715") * x**3))


SELU = mp.mpf(1.0507009873554805), mp.mpf(1.6732632423543772)

FUNCTIONS = {
    "FUNC-1": {
        "sqrt": mp.sqrt,
        "rsqrt": lambda x: 1 / mp.sqrt(x),
        "exp": mp.exp,
        "expm1": mp.expm1,
        "log": mp.log,
        "log1p": mp.log1p,
        "tanh": mp.tanh,
        "erf": lambda x: 1 - erfc(x),
    },
    "FUNC-2": {"sin": mp.sin, "cos": mp.cos},
    "FUNC-3": {
        "tan": mp.tan,
        "arcsin": mp.asin,
        "arccos": mp.acos,
        "arctan": mp.atan,
        "sinh": mp.sinh,
        "cosh": mp.cosh,
        "arcsinh": mp.asinh,
        "arccosh": mp.acosh,
        "arctanh": mp.atanh,
        "deg2rad": mp.radians,
        "rad2deg": mp.degrees,
        "sinc": mp.sincpi,
        "log2": lambda x: mp.log(x, 2),
        "log10": mp.log10,
        "exp2": lambda x: 2**x,
        "cbrt": lambda x: mp.sign(x) * mp.cbrt(abs(x)),
        "reciprocal": lambda x: 1 / x,
        "erfc": erfc,
        "erfinv": lambda x: mp.erfinv(x) if abs(x) < 1 else mp.nan,
        "i0": lambda x: mp.besseli(0, x) if abs(x) < 800 else mp.inf,
        "lgamma": lambda x: mp.loggamma(x).real if x > 0 or x != mp.floor(x) else mp.nan,
    },
    "ACT-2": {"sigmoid": sigmoid, "silu": lambda x: x * sigmoid(x)},
    "ACT-3": {"gelu": gelu, "gelu by-erf": lambda x: x * erfc(-x / mp.sqrt(2)) / 2},
    "ACT-5": {
        "elu": elu,
        "celu": elu,
        "selu": lambda x: SELU[0] * elu(x, SELU[1]),
        "leaky_relu": lambda x: x if x >= 0 else x / 5,
        "relu6": lambda x: clip(x, 0, 6),
        "hard_sigmoid": lambda x: clip(x + 3, 0, 6) / mp.mpf(6),
        "hard_silu": lambda x: x * clip(x + 3, 0, 6) / 6,
        "hard_swish": lambda x: x * clip(x + 3, 0, 6) / 6,
        "swish": lambda x: x * sigmoid(x),
        "hard_tanh": lambda x: clip(x, -1, 1),
        "hard_shrink": lambda x: x if abs(x) > 0.5 else 0,
        "soft_shrink": lambda x: x - clip(x, -0.5, 0.5),
        "tanh_shrink": lambda x: x - mp.tanh(x),
        "softplus": softplus,
        "log_sigmoid": lambda x: -softplus(-x),
        "softsign": lambda x: x / (1 + abs(x)),
        "squareplus": lambda x: (x + mp.sqrt(x * x + 4)) / 2,
        "sparse_plus": lambda x: x if x > 1 else max(x + 1, 0) ** 2 / 4,
        "sparse_sigmoid": lambda x: clip(x + 1, 0, 2) / 2,
    },
}
PAIRS = {
    "arctan2": mp.atan2,
    "hypot": mp.hypot,
    "logaddexp": lambda a, b: max(a, b) + mp.log1p(mp.exp(-abs(a - b))),
    "logaddexp2": lambda a, b: max(a, b) + mp.log1p(2 ** -abs(a - b)) / mp.ln2,
}
# None is a kink or lies at a root. The last ones are just short of where exp or cosh overflows.
SIZES = [1e-300, 1e-100, 1e-30, 1e-20, 1e-12, 1e-6, 1e-4, 0.002, 0.004, 0.03, 0.3, 0.875, 0.998]
SIZES += [1.125, 2.25, 4.375, 9.25, 17.5, 30.5, 60.5, 1e3, 6e4, 1e9, 1e13, 1e20, 1e30, 1e38]
SIZES += [1e100, 1e200, 1e308, 10.75, 85.5, 89.25, 700.25, 710.25]
# The rounding of x², or of x³, is magnified in their tails (ACT-3).
STEEP = {"gelu": 8, "erf": 1, "erfc": 1}
# Their gradients come from the rounded result, and so have its error, times 2 for a square (GRAD-1).
SATURATING = ["tanh", "sigmoid"]
# ACT-2 and ACT-3 make these NaN at -inf.
GATED = ["silu", "swish", "gelu"]


@functools.cache
def exact(function, *point):
    """The value and the partial derivatives, or NaN outside the real domain."""
    digits = max(abs(int(np.log10(abs(x)))) for x in point)
    # A derivative may be as small as the smallest float beside its value.
    tail = 330 if any(4 < abs(x) < 800 for x in point) else 0
    with mp.workdps(70 + 3 * digits + tail):
        at = [mp.mpf(x) for x in point]
        found = [function(*at)]
        for i, x in enumerate(at):
            step = min(abs(x), 1) * mp.mpf(10) ** -25
            ends = [function(*at[:i], x + h, *at[i + 1 :]) for h in (step, -step)]
            found.append((ends[0] - ends[1]) / (2 * step))
        return [NAN if isinstance(found[0], mp.mpc) else float(y.real) for y in found]


def points(dtype, sizes):
    fitting = [x for x in sizes if tiny(dtype) < x < float(float_info(dtype).max)]
    return tensor(fitting + [-x for x in fitting], dtype).astype(float).tolist()


def swept(rule, name, function, dtype, names, grid):
    op, _, variant = name.partition(" ")
    label = f"sweep-{dtype}" + (variant and f"-{variant}")
    options = {"approximate": False} if variant else {}
    grid = np.array(grid)
    found = np.array([exact(function, *point) for point in grid.tolist()]).astype(dtype)
    fine = eps(accumulator(dtype))
    alive = abs(found.astype(float)).min(1) > 0
    tail = STEEP.get(op, 0) * np.max(grid[alive & (abs(grid[:, 0]) < 40)] ** 2, initial=0)
    rtol = eps(dtype) + (32 + tail) * fine
    atol = 1024 * tiny(accumulator(dtype)) + tiny(dtype) * eps(dtype)

    def arguments(rows):
        return dict(zip(names, grid[rows].T.astype(dtype, order="C"))) | options

    def expected(rows, column):
        """What lies well within atol of 0 need only be that small."""
        y = found[rows, column]
        return np.where(abs(y.astype(float)) < atol / 2, 0, y).astype(dtype)

    rows = ~np.isnan(found[:, 0])
    yield excusable(known(rule, label, op, expected(rows, 0), rtol, atol, **arguments(rows)))
    rows = np.isfinite(found).all(1)
    atol += 2 * ftol(dtype) * (op in SATURATING)
    slopes = [expected(rows, 1 + i) for i in range(len(names))]
    ones = np.ones(rows.sum(), dtype)
    yield excusable(
        gradient(
            f"{rule} GRAD-1",
            f"gradient-{label}",
            op,
            names,
            ones,
            slopes,
            rtol + 96 * fine,
            atol,
            **arguments(rows),
        )
    )


def across_the_range():
    for dtype in FLOATS:
        for rule, functions in FUNCTIONS.items():
            for op, function in functions.items():
                yield from swept(
                    rule, op, function, dtype, ["x"], [[x] for x in points(dtype, SIZES)]
                )
        ends = points(dtype, [1e-200, 1e-30, 0.3, 30.5, 1e38, 1e200])
        # Between numbers of very different sizes a gradient underflows.
        grid = [p for p in itertools.product(ends, repeat=2) if 1e-31 < abs(p[0] / p[1]) < 1e31]
        for op, function in PAIRS.items():
            yield from swept("FUNC-3", op, function, dtype, ["x1", "x2"], grid)


def special_values():
    """NaN stays, and an activation of an infinity is its limit."""
    outside = {"lgamma": scipy.special.gammaln, "sinc": lambda x: np.sinc(x) * (x == 0)}
    outside["i0"] = lambda x: np.where(np.isinf(x), INF, np.i0(x))
    for dtype in "float16", "float32", "float64":
        close = eps(dtype) + 32 * eps(accumulator(dtype)), 0
        for op in FUNCTIONS["FUNC-3"]:
            x = np.array([0, 1, -1, 2, -2, INF, NAN] + [-INF] * (op != "lgamma"))
            function = outside.get(op) or getattr(np, op, None) or getattr(scipy.special, op)
            result = function(x).astype(dtype)
            yield excusable(
                known("FUNC-3", f"special-{dtype}", op, result, *close, x=x.astype(dtype))
            )
        for op, function in FUNCTIONS["ACT-5"].items():
            with mp.workdps(2000):
                limits = [float(function(sign * mp.mpf(10) ** 400)) for sign in (1, -1)]
            result = [NAN, limits[0], NAN if op in GATED else limits[1], float(function(mp.mpf(0)))]
            x = tensor([NAN, INF, -INF, 0], dtype)
            yield known("ACT-5", f"special-{dtype}", op, tensor(result, dtype), *close, x=x)
        x = tensor([0, 1, -1, INF, -INF, NAN], dtype)
        for op in PAIRS:
            result = getattr(np, op)(x.astype(float)[:, None], x.astype(float)).astype(dtype)
            yield known("FUNC-3", f"special-{dtype}", op, result, *close, x1=x[:, None], x2=x)


def exact_points():
    for dtype in "float32", "float64":
        for op, base in ("log2", 2), ("log10", 10):
            powers = np.arange(30 if base == 2 else 10)
            x = (float(base) ** powers).astype(dtype)
            yield known("FUNC-3", f"{dtype}-powers", op, powers.astype(dtype), x=x)
        for op, near in {
            "lgamma": [1.0001, 1.9999, 9.9, 10.1],
            "arccosh": [1.0001],
            "i0": [19.9, -20.1],
        }.items():
            grid = [[x] for x in tensor(near, dtype).tolist()]
            for case in swept("FUNC-3", op, FUNCTIONS["FUNC-3"][op], dtype, ["x"], grid):
                yield case.renamed(case.id.replace("sweep", "seams"))


FAMILIES = [across_the_range, special_values, exact_points]
