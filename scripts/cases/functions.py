"""Element-wise functions and activations, worked out by mpmath."""

import math
from itertools import product

import mpmath
import numpy as np

from .arithmetic import any_zero, by_numpy, extreme_complex, within_ftol
from .case import ORACLES, Near, case, oracle
from .dtypes import (
    ALL,
    ARITHMETIC,
    COMPLEX,
    FLOATS,
    ORDERED,
    accumulator,
    dtype_of,
    eps,
    ftol,
    float_info,
    float_of,
    tensor,
    tiny,
)
from .exact import cast, each, largest, numbers, precise, rounded
from .promotion import require
from .samples import edges, uniform

# NumPy's function decides the special values, and mpmath's gives the rest.
FUNCTIONS = {
    "sqrt": (np.sqrt, mpmath.sqrt),
    "rsqrt": (lambda v: 1 / np.sqrt(v), lambda v: 1 / mpmath.sqrt(v)),
    "exp": (np.exp, mpmath.exp),
    "expm1": (np.expm1, mpmath.expm1),
    "log": (np.log, mpmath.log),
    "log1p": (np.log1p, mpmath.log1p),
    "sin": (np.sin, mpmath.sin),
    "cos": (np.cos, mpmath.cos),
    "tanh": (np.tanh, mpmath.tanh),
    "erf": (math.erf, mpmath.erf),
}


def real_value(op, v):
    special, ordinary = FUNCTIONS[op]
    estimate = float(special(v))
    return ordinary(v) if 0 < abs(v) < math.inf and 0 < abs(estimate) < math.inf else estimate


def complex_value(function, z):
    """mpmath has no -0, which picks the lower side of a branch cut."""
    if math.copysign(1, z.imag) < 0:
        return mpmath.conj(function(mpmath.mpc(z.conjugate())))
    return function(mpmath.mpc(z))


def condition(function, z):
    z, nudge = mpmath.mpc(z), mpmath.mpf(2) ** -80
    return abs(function(z * (1 + nudge)) / function(z) - 1) / nudge if function(z) else 1


def function_oracle(op):
    def evaluate(x):
        dtype = float_of(require(dtype_of(x), ORDERED if op == "erf" else ARITHMETIC))
        inputs = np.array(numbers(cast(x, dtype)), object).reshape(x.shape)
        if dtype in COMPLEX:
            function = FUNCTIONS[op][1]
            worst = largest(each(lambda z: condition(function, z), inputs))
            return within_ftol(each(lambda z: complex_value(function, z), inputs), dtype, worst)
        result = within_ftol(each(lambda v: real_value(op, v), inputs), dtype)
        if inputs.size and not any(inputs.ravel()) and op not in ("exp", "cos"):
            return result.value  # Zeros give zeros or infinities, whose signs a bound would hide.
        if op not in ("sin", "cos"):
            return result
        if largest(inputs) < 1e-2:  # The atol is a multiple of x, and so at most one of the result.
            return result._replace(rtol=ftol(dtype) + ftol(accumulator(dtype)))
        return result._replace(atol=ftol(accumulator(dtype)))

    return evaluate


ORACLES.update({op: function_oracle(op) for op in FUNCTIONS})


def activation(formula, x, rtol, tinies):
    """A formula's values. Its rtol is a function of the dtype and the lowest input that matters."""
    dtype = float_of(require(dtype_of(x), ORDERED))
    inputs = precise(cast(x, dtype))
    values = within_ftol(each(formula, inputs), dtype).value
    lowest = min([0] + [float(v) for v, y in zip(inputs.ravel(), values.ravel()) if abs(y) > 0])
    atol = tinies * tiny(accumulator(dtype)) + tiny(dtype) * eps(dtype) if tinies else tiny(dtype)
    return Near(values, rtol(dtype, lowest), atol)


def saturating(function, v):
    """mpmath is slow on huge arguments, and past these the function is constant in any dtype."""
    return function(mpmath.sign(v) * mpmath.inf if abs(v) > 10**4 else v)


def logistic(v):
    return 1 / (1 + saturating(mpmath.exp, -v))


@oracle
def relu(x):
    require(dtype_of(x), ORDERED)
    return any_zero(by_numpy(np.maximum, x, np.zeros_like(x)))


@oracle
def sigmoid(x):
    return activation(logistic, x, lambda dtype, _: ftol(dtype), 0)


@oracle
def silu(x):
    return activation(lambda v: v * logistic(v), x, lambda dtype, _: 2 * ftol(dtype), 1024)


@oracle
def gelu(x, approximate=True):
    def gate(v):
        if approximate:
            return logistic(2 * mpmath.sqrt(2 / mpmath.pi) * (v + mpmath.mpf("0.044715") * v**3))
        return saturating(mpmath.erfc, -v / mpmath.sqrt(2)) / 2

    def rtol(dtype, lowest):
        return ftol(dtype) + 8 * (8 + lowest**2) * eps(accumulator(dtype))

    return activation(lambda v: v if mpmath.isnan(v) else v * gate(v), x, rtol, 64)


def real_inputs(dtype):
    """Edges, and values at every scale: round 0 and 1, and near overflow and underflow of exp."""
    if dtype not in FLOATS:
        return np.concatenate([edges(dtype), uniform(dtype, 3, -20, 20)])
    info = float_info(dtype)
    limit, spacing = math.log(float(info.max)), float(info.eps)
    values = [1 + spacing, 1 - spacing, spacing - 1, spacing, -spacing / 3, 3e-4, -0.02, 0.6]
    values += [math.pi, -math.pi / 2, 5.5, -9.3, 17.7, -31, 355, 50000, float(info.max)]
    values += [limit - 0.6, limit + 0.6, 2.5 - limit, 4 * tiny(dtype)]
    return np.concatenate([edges(dtype), rounded(values, dtype), uniform(dtype, 8)])


def real_functions():
    calls = [(op, "FUNC-2" if op in ("sin", "cos") else "FUNC-1", {}) for op in FUNCTIONS]
    calls += [("relu", "ACT-1", {}), ("sigmoid", "ACT-2", {}), ("silu", "ACT-2", {})]
    calls += [("gelu", "ACT-3", {}), ("gelu", "ACT-3", {"approximate": False})]
    for (op, rule, options), dtype in product(calls, ALL):
        if dtype not in COMPLEX or op == "erf" or op not in FUNCTIONS:
            label = dtype + ("-by-erf" if options else "")
            x = real_inputs(dtype)
            if dtype in FLOATS and op in ("sin", "gelu"):
                # A case has one bound, so the inputs whose bound differs get a case of their own.
                plain = x.astype(np.float64)
                apart = abs(plain) < 1e-3 if op == "sin" else plain < -2
                group = "small" if op == "sin" else "tail"
                yield case(rule, f"{group}-{label}", op, x=x[apart], **options)
                x = x[~apart]
            yield case(rule, label, op, x=x, **options)
    for dtype in FLOATS:
        x = rounded(np.linspace(-12.5, -1, 47), dtype)
        yield case("ACT-3", f"descent-{dtype}-by-erf", "gelu", x=x, approximate=False)
    yield case("ACT-3", "by-tanh", "gelu", x=uniform("float32", 67), approximate=True)
    for op, dtype in product(["sqrt", "rsqrt", "expm1", "log1p", "sin", "tanh", "erf"], FLOATS):
        rule = "FUNC-2" if op == "sin" else "FUNC-1"
        yield case(rule, f"{dtype}-signed-zeros", op, x=tensor([0.0, -0.0] * 9, dtype))


def complex_functions():
    for op, dtype in product([op for op in FUNCTIONS if op != "erf"], COMPLEX):
        groups = {
            "ordinary": uniform(dtype, 11, -3, 3),
            "near-zero": uniform(dtype, 5, -1e-6, 1e-6),
        }
        groups["axes"] = [complex(-4, 0.0), complex(-4, -0.0), 2, 0.5j, -3j, complex(-0.25, 1e-9)]
        if op in ("sqrt", "rsqrt", "log", "log1p"):
            groups |= extreme_complex(dtype)
        if op in ("exp", "expm1", "tanh"):
            groups["far"] = [40 + 1j, -40 - 2j, 0.5 + 30j]
        if op in ("sin", "cos"):
            groups["far"] = [1 + 40j, -2 - 40j, 30 + 0.5j]
        if op == "tanh":
            groups["saturated"] = [100 + 1j, -800 - 2j]
        if op not in ("rsqrt", "log"):
            groups["zero"] = [0]
        for label, values in groups.items():
            yield case("COMPLEX-3", f"{dtype}-{label}", op, x=tensor(values, dtype))


FAMILIES = [real_functions, complex_functions]
