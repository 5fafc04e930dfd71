"""Gradients, as JAX computes them in float64 from inputs that the case's dtype holds."""

from itertools import product

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax, nn

from .case import gradient
from .dtypes import FLOATS, HALVES, accumulator, dtype_of, eps, is_tensor, tensor
from .samples import NAN, uniform

jax.config.update("jax_enable_x64", True)

# Their gradients add or subtract what was already rounded to the dtype.
CANCELLING = ["tanh", "sigmoid", "softmax", "divide", "power", "pad"]


def conv(inputs, kernel, strides=1, padding="valid", dilation_rate=1):
    axes = "DHW"[5 - inputs.ndim :]
    layout = f"N{axes}C", f"{axes}IO", f"N{axes}C"
    steps, gaps = [strides] * len(axes), [dilation_rate] * len(axes)
    groups = inputs.shape[-1] // kernel.shape[-2]
    return lax.conv_general_dilated(
        inputs, kernel, steps, padding.upper(), None, gaps, layout, groups
    )


def pool(inputs, first, combine, pool_size, strides, padding):
    window, steps = ((1, *[n] * (inputs.ndim - 2), 1) for n in (pool_size, strides))
    return lax.reduce_window(inputs, first, combine, window, steps, padding.upper())


def average_pool(inputs, **window):
    return pool(inputs, 0.0, lax.add, **window) / pool(inputs * 0 + 1, 0.0, lax.add, **window)


def scatter_update(inputs, indices, updates, reduction):
    return getattr(inputs.at[indices[:, 0]], reduction or "set")(updates)


OWN = {
    "conv": conv,
    "max_pool": lambda inputs, **window: pool(inputs, -np.inf, lax.max, **window),
    "average_pool": average_pool,
    "layer_normalization": lambda x, gamma, beta: nn.standardize(x, epsilon=1e-7) * gamma + beta,
    "scatter_update": scatter_update,
    "segment_sum": jax.ops.segment_sum,
    "stop_gradient": lambda variable: lax.stop_gradient(variable),
}


def formula(op):
    return OWN.get(op) or next(getattr(home, op) for home in (jnp, nn, lax) if hasattr(home, op))


def slopes(rule, label, op, **args):
    """With respect to every float argument. An option, such as an axis, goes by its name."""
    wrt = [name for name, x in args.items() if is_tensor(x) and dtype_of(x) in FLOATS]
    dtype = dtype_of(args[wrt[0]])

    def call(*floats):
        given = args | dict(zip(wrt, floats))
        operands = [] if op in OWN else [given.pop(name) for name in args if is_tensor(args[name])]
        return formula(op)(*operands, **given)

    result, pull_back = jax.vjp(call, *(jnp.asarray(args[name].astype(float)) for name in wrt))
    cotangent = uniform(dtype, result.shape, -2, 2)
    exact = [np.asarray(slope) for slope in pull_back(cotangent.astype(float))]
    size = max(np.abs(slope).max(initial=0) for slope in exact)
    bound = (2 if dtype in HALVES else 16) * eps(dtype)
    coarse = dtype in HALVES and op in CANCELLING
    atol = size * (eps(dtype) if coarse else 8 * eps(accumulator(dtype)))
    expected = [slope.astype(cotangent.dtype) for slope in exact]
    rule, label = rule + " GRAD-4" * (dtype in HALVES), f"gradient-{dtype}{label and '-'}{label}"
    return gradient(rule, label, op, wrt, cotangent, expected, bound, atol, **args)


def functions():
    for dtype in FLOATS:
        for op in "negative abs square exp expm1 sin cos tanh erf relu sigmoid silu gelu".split():
            yield slopes("GRAD-1", "", op, x=uniform(dtype, (2, 9), -3, 3))
        for op in "sqrt rsqrt log log1p".split():
            yield slopes("GRAD-1", "", op, x=uniform(dtype, 9, 0.2, 4))
        yield slopes("GRAD-1", "by-erf", "gelu", x=uniform(dtype, 9), approximate=False)
        for op in "add subtract multiply divide power mod maximum minimum".split():
            x1, x2 = uniform(dtype, (2, 1, 3), 0.5, 3), uniform(dtype, (4, 1), 0.5, 3)
            yield slopes("GRAD-1", "", op, x1=x1, x2=x2)


def reductions():
    for dtype in FLOATS:
        x = uniform(dtype, (2, 3, 5), -2, 2)
        for op in "sum mean var prod max min logsumexp softmax log_softmax".split():
            yield slopes("GRAD-1", "", op, x=x, axis=(0, 2))
        for op in "cumsum", "sort", "flip":
            yield slopes("GRAD-1", "", op, x=x, axis=1)
        gamma, beta = uniform(dtype, 5), uniform(dtype, 5)
        yield slopes("GRAD-1", "", "layer_normalization", x=x, gamma=gamma, beta=beta)
        yield slopes("GRAD-1", "", "matmul", x1=x, x2=uniform(dtype, (5, 4)))
        yield slopes("GRAD-1", "batched", "matmul", x1=x, x2=uniform(dtype, (3, 1, 5, 2)))


def places():
    ids = tensor([2, 0, 2, 2], "int32")
    for dtype in FLOATS:
        x, rows = uniform(dtype, (3, 2)), uniform(dtype, (4, 2))
        yield slopes("GRAD-1", "", "take", x=x, indices=ids, axis=0)
        yield slopes("GRAD-1", "", "take_along_axis", x=x, indices=ids.reshape(2, 2), axis=0)
        yield slopes("GRAD-1", "", "segment_sum", data=rows, segment_ids=ids, num_segments=4)
        for mode in "constant", "reflect", "symmetric", "edge", "wrap":
            yield slopes("GRAD-1", mode, "pad", x=x, pad_width=((4, 1), (0, 2)), mode=mode)
        for reduction in None, "add", "max", "min":
            args = {"inputs": x, "indices": ids[:2, None], "updates": rows[:2]}
            yield slopes("GRAD-1", reduction or "", "scatter_update", reduction=reduction, **args)


def windows():
    shapes = {1: (2, 9, 4), 2: (2, 7, 6, 4), 3: (1, 5, 5, 5, 4)}
    for dtype, padding, (axes, shape) in product(FLOATS[1:], ["valid", "same"], shapes.items()):
        args = {"inputs": uniform(dtype, shape), "padding": padding}
        for name, channels, options in [
            ("strided", 4, {"strides": 2}),
            ("dilated", 4, {"dilation_rate": 2}),
            ("grouped", 2, {}),
        ]:
            kernel = uniform(dtype, (2,) * axes + (channels, 2))
            label = f"{axes}d-{padding}-{name}"
            yield slopes("GRAD-1", label, "conv", **args, kernel=kernel, **options)
        for op in "max_pool", "average_pool":
            yield slopes("GRAD-1", f"{axes}d-{padding}", op, **args, pool_size=3, strides=2)


def kinks():
    for dtype in "float32", "float64":
        x, y = tensor([0, 1, 1, -2, 0, -2], dtype), tensor([0, 1, 3, -2, 2, 0], dtype)
        for op in "relu", "abs", "max", "min", "sort", "prod":
            yield slopes("GRAD-3", "kink", op, x=x)
        for op in "maximum", "minimum":
            yield slopes("GRAD-3", "kink", op, x1=x, x2=y)
        yield slopes("GRAD-3", "kink", "power", x1=abs(x[1:]), x2=abs(y[1:]))
        yield slopes("GRAD-3", "kink", "clip", x=x, x_min=x[3:4], x_max=x[1:2])
        ties = uniform("int32", (1, 5, 5, 2), 0, 1).astype(dtype)
        window = {"pool_size": 3, "strides": 1, "padding": "same"}
        yield slopes("GRAD-3", "kink", "max_pool", inputs=ties, **window)
        unused = np.where(x > 0, NAN, y).astype(dtype)
        yield slopes("GRAD-3", "nan-not-taken", "where", condition=x > 0, x1=x, x2=unused)


def no_flow():
    x, whole = uniform("float32", 4), tensor([1, 2, 3, 4], "int32")
    for op in "sign", "floor", "ceil", "round":
        yield slopes("GRAD-2", "", op, x=x)
    yield slopes("GRAD-2", "", "stop_gradient", variable=x)
    for label, op, value, cotangent in [
        ("integer-input", "exp", whole, x),
        ("integer-result", "argsort", x, whole),
        ("other-shape", "exp", x, x[:1]),
        ("other-dtype", "exp", x, x.astype(float)),
    ]:
        yield gradient("GRAD-2", f"gradient-{label}", op, ["x"], cotangent, None, 0, 0, x=value)


FAMILIES = [functions, reductions, places, windows, kinks, no_flow]
