"""Answers of Keras on JAX, in float64, for the operations that are composed."""

import os

os.environ["KERAS_BACKEND"] = "jax"

import jax
import jax.numpy as jnp
import keras
import mpmath
import numpy as np
import scipy.special
from keras.src.backend.common import dtypes as keras_dtypes

from .case import gradient, known
from .dtypes import COMPLEX, FLOATS, accumulator, dtype_of, eps, is_tensor, numpy_type, real_part
from .samples import uniform

jax.config.update("jax_enable_x64", True)
keras.config.set_floatx("float64")
# On JAX, Keras would narrow every result to 32 bits.
keras_dtypes.BIT64_TO_BIT32_DTYPE.clear()


def sparsemax(x):
    """By bisection, and then exactly on the support that it finds."""
    low, high = x.max(-1, keepdims=True) - 1, x.max(-1, keepdims=True)
    for _ in range(40):
        middle = (low + high) / 2
        over = jnp.maximum(x - middle, 0).sum(-1, keepdims=True) > 1
        low, high = jnp.where(over, middle, low), jnp.where(over, high, middle)
    kept = x > low
    return (x - ((x * kept).sum(-1, keepdims=True) - 1) / kept.sum(-1, keepdims=True)) * kept


def attention(query, key, value, bias=0, mask=True, is_causal=False):
    """JAX's own takes its softmax in float32."""
    key, value = (jnp.repeat(x, query.shape[2] // key.shape[2], 2) for x in (key, value))
    scores = jnp.einsum("bqhd,bkhd->bhqk", query, key) / query.shape[3] ** 0.5 + bias
    seen = mask & (np.tri(*scores.shape[2:], dtype=bool) if is_causal else True)
    return jnp.einsum("bhqk,bkhd->bqhd", jax.nn.softmax(jnp.where(seen, scores, -np.inf)), value)


def lgamma(x):
    """JAX's has the gradient, but it and SciPy's lose digits near 1 and 2."""
    if isinstance(x, jax.core.Tracer):
        return jax.lax.lgamma(x)

    def exact(value):
        regular = np.isfinite(scipy.special.gammaln(value))
        with mpmath.workdps(40):
            return float(mpmath.loggamma(value).real) if regular else scipy.special.gammaln(value)

    return np.vectorize(exact, otypes=[np.float64])(np.asarray(x, np.float64))


def histogram(x, **options):
    """JAX's counts are floats."""
    return np.histogram(np.asarray(x), **options)


OWN = {
    # Its ends are zero, and not the rounding error that is left of them.
    "blackman": lambda x: np.blackman(x).round(15),
    "histogram": histogram,
    "lgamma": lgamma,
    "sparsemax": sparsemax,
    "dot_product_attention": attention,
    "einsum": lambda subscripts, operands: jnp.einsum(subscripts, *operands),
    "meshgrid": lambda x, **options: jnp.meshgrid(*x, **options),
    "nonzero": lambda x: jnp.nonzero(x),
    "where": lambda condition: jnp.nonzero(condition),
    "empty": lambda shape: np.zeros(shape),
    "empty_like": lambda x: x * 0 + 0,
    "view_as_complex": lambda x: x[..., 0] + 1j * x[..., 1],
    "polar": lambda abs_, angle: abs_ * jnp.exp(1j * angle),
    "pad": lambda x, **options: np.pad(x, **options),
}
# The operations whose results are not real floats, or of which JAX has no gradient.
FLAT = set()


def formula(op, args):
    if op in OWN:
        return OWN[op]
    if any(is_tensor(x) and dtype_of(x) in COMPLEX for x in args.values()):
        own = getattr(jnp, op, None) or getattr(jnp.linalg, op, None)
        if own:
            return lambda **given: own(*given.values())
    return getattr(keras.ops.image if op.startswith("image.") else keras.ops, op.split(".")[-1])


def inexact(x):
    return is_tensor(x) and dtype_of(x) in FLOATS + COMPLEX


def widened(x):
    if isinstance(x, list):
        return [widened(item) for item in x]
    return jnp.asarray(x.astype(complex if dtype_of(x) in COMPLEX else float)) if inexact(x) else x


def narrowed(result, dtype):
    result, part = np.asarray(result), real_part(dtype)
    pair = "complex128" if part == "float64" else "complex64"
    return result.astype(
        numpy_type({"b": "bool", "f": part, "c": pair}.get(result.dtype.kind, "int32"))
    )


def bounds(results, dtype, each=False):
    """The stable bound, for inputs that are well conditioned."""
    sizes = np.concatenate(
        [abs(np.asarray(x, complex)).ravel() for x in results if inexact(x)] + [[0]]
    )
    roundings = 32 * eps(accumulator(real_part(dtype)))
    largest = 0 if each else sizes[np.isfinite(sizes)].max()
    return eps(real_part(dtype)) + roundings, roundings * largest


def values(rule, label, op, dtype, args, each=False):
    result = formula(op, args)(**{name: widened(x) for name, x in args.items()})
    many = isinstance(result, (list, tuple))
    results = [narrowed(x, dtype) for x in (result if many else [result])]
    return known(
        rule, label, op, results if many else results[0], *bounds(results, dtype, each), **args
    )


def slopes(rule, label, op, dtype, args, wrt, each=False):
    def call(*floats):
        given = {name: widened(x) for name, x in args.items()} | dict(zip(wrt, floats))
        result = formula(op, args)(**given)
        return list(result) if isinstance(result, (list, tuple)) else result

    result, pull_back = jax.vjp(call, *(widened(args[name]) for name in wrt))
    cotangent = jax.tree.map(lambda x: uniform(dtype, x.shape, -2, 2), result)
    expected = [narrowed(x, dtype) for x in pull_back(widened(cotangent))]
    rtol, atol = bounds(expected, dtype, each)
    return gradient(rule + " GRAD-1", label, op, wrt, cotangent, expected, rtol, 4 * atol, **args)


def cases(rule, op, dtype, args, index=""):
    # These span so many magnitudes that a bound of the whole would leave the small ones unchecked.
    each = op in ("erfc", "ldexp")
    yield values(rule, f"{dtype}{index}", op, dtype, args, each)
    wrt = [name for name, x in args.items() if inexact(x)]
    if wrt and op not in FLAT and dtype in ("float32", "float64"):
        yield slopes(rule, f"gradient-{dtype}{index}", op, dtype, args, wrt, each)


def each_float(table, dtypes=("float32", "float64", "bfloat16")):
    for dtype in dtypes:
        calls = table(lambda *shape, low=-2, high=2: uniform(dtype, shape, low, high))
        for index, (rule, op, args) in enumerate(calls):
            for case in cases(rule, op, dtype, args, f"-{index}"):
                yield case.renamed(case.id.replace("erfc/", "erf/complement-"))
