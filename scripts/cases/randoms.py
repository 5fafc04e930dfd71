"""Random numbers, as jax.random gives them."""

from itertools import product

import jax
import numpy as np

from .case import known, refusal
from .dtypes import FLOATS, INTEGERS, UNSIGNED, accumulator, ftol, limits, numpy_type, tensor
from .samples import uniform, wide

jax.config.update("jax_enable_x64", True)


def drawn(rule, label, name, rtol=None, atol=None, **args):
    key = wide("uint32", 2)
    given = {k: numpy_type(v) if k == "dtype" else v for k, v in args.items()}
    result = np.asarray(getattr(jax.random, name)(key, **given))
    if name == "categorical" or isinstance(args.get("x"), int):
        result = result.astype("int32")
    return known(rule, label, f"random.{name}", result, rtol, atol, key=key, **args)


def keys():
    for seed in 0, 42, -1, 2**32 + 5, -(2**63):
        yield known("RANDOM-1", f"seed-{seed}", "random.key", jax.random.PRNGKey(seed), seed=seed)
    for num in 0, 1, 2, 37:
        yield drawn("RANDOM-1", f"into-{num}", "split", num=num)
    for data in 0, 7, 2**32 - 1:
        yield drawn("RANDOM-1", f"number-{data}", "fold_in", data=data)
    yield drawn("RANDOM-1", "tensor", "fold_in", data=tensor(9, "int32"))
    for label, key in {"signed-key": wide("int32", 2), "two-keys": wide("uint32", (2, 2))}.items():
        yield refusal("RANDOM-1", label, "random.split", key=key)
    yield refusal("RANDOM-1", "negative", "random.fold_in", key=wide("uint32", 2), data=-1)


def exact():
    for dtype, shape in product(UNSIGNED, [[], [0], [3, 11]]):
        yield drawn("RANDOM-2", f"{dtype}-{len(shape)}", "bits", shape=shape, dtype=dtype)
    for dtype in FLOATS:
        args = {"shape": [3, 11], "dtype": dtype}
        yield drawn("RANDOM-2", dtype, "uniform", **args)
        yield drawn("RANDOM-2", f"{dtype}-range", "uniform", minval=-2.0, maxval=2.0, **args)
        yield drawn("RANDOM-2", dtype, "bernoulli", p=uniform(dtype, 11, 0, 1), shape=[3, 11])
    for dtype in INTEGERS:
        least, greatest = limits(dtype)
        for label, low, high in [("small", 3, 100), ("wide", least, greatest), ("empty", 5, 5)]:
            ends = {"minval": tensor(low, dtype), "maxval": tensor(high, dtype)}
            yield drawn("RANDOM-2", f"{dtype}-{label}", "randint", shape=[19], dtype=dtype, **ends)
    for n in 0, 1, 10, 1700:
        yield drawn("RANDOM-2", f"of-{n}", "permutation", x=n)
    yield drawn("RANDOM-2", "columns", "permutation", x=uniform("float32", (2, 9)), axis=1)
    for dtype in "float32", "float64":
        logits = uniform(dtype, (6, 5), -1, 1)
        yield drawn("RANDOM-2", dtype, "categorical", logits=logits)
        yield drawn("RANDOM-2", f"{dtype}-more", "categorical", logits=logits, axis=0, shape=[3, 5])


def normals():
    for dtype in FLOATS:
        args = {"shape": [200], "dtype": dtype}
        yield drawn("RANDOM-3", dtype, "normal", 4 * ftol(dtype), 0, **args)
        bounds = 4 * ftol(dtype), 2 * ftol(accumulator(dtype)) * np.exp(1.5**2 / 2)
        args |= {"lower": -1.5, "upper": 1.0}
        case = drawn("RANDOM-3", dtype, "truncated_normal", *bounds, **args)
        yield case.renamed(f"erf/in-truncated-normal-{dtype}")


def dropouts():
    for dtype, (label, noise) in product(FLOATS, {"each": None, "columns": [1, 9]}.items()):
        key, x = wide("uint32", 2), uniform(dtype, (4, 9))
        kept = jax.random.bernoulli(key, np.float32(0.25), noise or x.shape)
        result = np.where(kept, x.astype(float) * 4, 0).astype(x.dtype)
        args = {"key": key, "x": x, "rate": 0.75, "noise_shape": noise}
        yield known("RANDOM-4", f"{label}-{dtype}", "random.dropout", result, **args)
    yield refusal("RANDOM-4", "rate-of-1", "random.dropout", key=key, x=x, rate=1.0)


FAMILIES = [keys, exact, normals, dropouts]
