"""Random numbers: as jax.random gives them, and from its bits where its distribution is wrong."""

from itertools import product

import jax
import mpmath
import numpy as np
import scipy.special
import scipy.stats

from .case import known, refusal
from .dtypes import (
    FLOATS,
    HALVES,
    INTEGERS,
    UNSIGNED,
    accumulator,
    eps,
    float_info,
    ftol,
    limits,
    numpy_type,
    tensor,
)
from .numerics_oracle import Program, formula
from .samples import INF, NAN, bit_patterns, uniform, wide

jax.config.update("jax_enable_x64", True)


def drawn(rule, label, name, rtol=None, atol=None, **args):
    key = wide("uint32", 2)
    given = {k: numpy_type(v) if k == "dtype" else v for k, v in args.items()}
    result = np.asarray(getattr(jax.random, name)(key, **given))
    if name == "categorical" or isinstance(args.get("x"), int):
        result = result.astype("int32")
    return known(rule, label, f"random.{name}", result, rtol, atol, key=key, **args)


def fine(key, shape, dtype, digits=23):
    """JAX's uniform number in float64, and for a half with the further digits of its bits."""
    plain = np.asarray(jax.random.uniform(key, shape, numpy_type(dtype)), float)
    if dtype == "float64":
        return plain
    bits = np.asarray(jax.random.bits(key, shape, "uint32"), "uint64")
    width = {"bfloat16": 8, "float16": 16, "float32": 32}[dtype]
    rotated = (bits << (32 - width) | bits >> width) % 2**32
    number = (rotated >> (32 - digits)) / 2**digits
    assert ((plain <= number) & (number < plain + eps(dtype))).all()
    return number


def keys():
    seeds = [0, 1, 42, 2**31 - 1, 2**31, 2**32 - 1, 2**32, 2**32 + 5, 2**53 + 1, 2**63 - 1]
    for seed in seeds + [-1, -42, -(2**31), -(2**32), -(2**63)]:
        yield known("RANDOM-1", f"seed-{seed}", "random.key", jax.random.PRNGKey(seed), seed=seed)
    for num in 0, 1, 2, 3, 4, 5, 8, 16, 17, 37, 64:
        yield drawn("RANDOM-1", f"into-{num}", "split", num=num)
    for words in product((0, 2**32 - 1), repeat=2):
        key = tensor(words, "uint32")
        label = f"key-{words[0]}-{words[1]}"
        yield known("RANDOM-1", label, "random.split", jax.random.split(key), key=key)
    for data in 0, 1, 7, 2**16, 2**31 - 1, 2**31, 2**32 - 1:
        yield drawn("RANDOM-1", f"number-{data}", "fold_in", data=data)
    for dtype in INTEGERS:
        yield drawn("RANDOM-1", dtype, "fold_in", data=wide(dtype, ()))
    for label, key in {"signed-key": wide("int32", 2), "two-keys": wide("uint32", (2, 2))}.items():
        yield refusal("RANDOM-1", label, "random.split", key=key)
    yield refusal("RANDOM-1", "negative", "random.fold_in", key=wide("uint32", 2), data=-1)


def exact():
    for dtype, shape in product(UNSIGNED, [[], [0], [3, 11], [2, 1, 3]]):
        yield drawn("RANDOM-2", f"{dtype}-{len(shape)}", "bits", shape=shape, dtype=dtype)
    for dtype in INTEGERS:
        least, greatest = limits(dtype)
        for label, low, high in [("small", 3, 100), ("wide", least, greatest), ("empty", 5, 5)]:
            ends = {"minval": tensor(low, dtype), "maxval": tensor(high, dtype)}
            yield drawn("RANDOM-2", f"{dtype}-{label}", "randint", shape=[19], dtype=dtype, **ends)
    for n in 0, 1, 2, 10, 1700:
        yield drawn("RANDOM-2", f"of-{n}", "permutation", x=n)
    for dtype, axis in product(["float16", "float32", "int64", "complex64", "bool"], (0, -1)):
        x = bit_patterns(dtype, (3, 5))
        yield drawn("RANDOM-2", f"{dtype}-axis-{axis}", "permutation", x=x, axis=axis)
    shuffled = Program(
        "RANDOM-2", "random.permutation", x=uniform("float32", (5, 2)), key=key_of(3)
    )
    yield shuffled.gradients("rows")


@formula("random.permutation")
def permutation(key, x):
    return jax.random.permutation(key, x)


def key_of(seed):
    return tensor([0, seed], "uint32")


def uniforms():
    for dtype in FLOATS:
        args = {"shape": [3, 11], "dtype": dtype}
        yield drawn("RANDOM-2", dtype, "uniform", **args)
        yield drawn("RANDOM-2", f"{dtype}-range", "uniform", minval=-2.0, maxval=2.0, **args)
        lows = tensor([[0], [-1], [-3]], dtype)
        yield drawn("RANDOM-2", f"{dtype}-tensors", "uniform", minval=lows, maxval=1.0, **args)
        # Two floats lie in this range, and JAX gives its end a quarter of the time.
        key, low = wide("uint32", 2), 1 / eps(dtype)
        fraction = np.asarray(jax.random.uniform(key, [3, 11], numpy_type(dtype)), float)
        below = (low + (fraction > 0.25)).astype(dtype)
        ends = {"minval": low, "maxval": low + 2}
        yield known("RANDOM-2", f"{dtype}-narrow", "random.uniform", below, key=key, **ends, **args)
        # The width of this one overflows.
        end = 2.0 ** (float_info(dtype).maxexp - 1)
        spread, ends = ((2 * fraction - 1) * end).astype(dtype), {"minval": -end, "maxval": end}
        yield known("RANDOM-2", f"{dtype}-vast", "random.uniform", spread, key=key, **ends, **args)


def trials():
    for dtype in FLOATS:
        # JAX is right for chances that are whole steps of its fraction.
        steps = tensor([0, 0.25, 0.5, 0.875, 1, -1, 2, NAN], dtype)
        yield drawn("RANDOM-2", f"{dtype}-steps", "bernoulli", p=steps, shape=[6, 8])
        key, p = wide("uint32", 2), uniform(dtype, 11, 0.001, 1)
        expected = fine(key, [3, 11], dtype) < p.astype(float)
        yield known("RANDOM-2", dtype, "random.bernoulli", expected, key=key, p=p, shape=[3, 11])
    for p in 0.0, 0.3, 0.999, 1.0:
        key = wide("uint32", 2)
        expected = jax.random.bernoulli(key, np.float32(p), [40])
        yield known(
            "RANDOM-2", f"chance-{p}", "random.bernoulli", expected, key=key, p=p, shape=[40]
        )
    for dtype in HALVES:
        # JAX would give 8 times as many in float16, and 64 times in bfloat16.
        key, p = wide("uint32", 2), tensor(2.0**-13, dtype)
        expected = fine(key, [4096], dtype) < 2.0**-13
        yield known(
            "RANDOM-2", f"{dtype}-rare", "random.bernoulli", expected, key=key, p=p, shape=[4096]
        )
    key, place = first_key_with_a_zero()
    expected = fine(key, [place + 1], "float32", 32) < 2.0**-32
    assert not expected.any()
    yield known(
        "RANDOM-2",
        "below-a-step",
        "random.bernoulli",
        expected,
        key=key,
        p=2.0**-32,
        shape=[place + 1],
    )


def first_key_with_a_zero():
    """A key whose uniform float32s hold a 0 early on, and where."""
    draw = jax.vmap(lambda key: jax.random.uniform(key, [256], "float32"))
    for start in range(0, 2**20, 2**14):
        candidates = np.array([key_of(seed) for seed in range(start, start + 2**14)])
        for row, place in np.argwhere(np.asarray(draw(candidates)) == 0):
            return candidates[row], int(place)
    raise AssertionError("no key gives a zero")


def classes():
    for dtype in "float32", "float64":
        logits = uniform(dtype, (6, 5), -1, 1)
        yield drawn("RANDOM-2", dtype, "categorical", logits=logits)
        yield drawn("RANDOM-2", f"{dtype}-more", "categorical", logits=logits, axis=0, shape=[3, 5])
        masked = tensor([0, -INF, 1, -INF], dtype)
        yield drawn("RANDOM-2", f"{dtype}-masked", "categorical", logits=masked, shape=[30])
    for dtype in FLOATS:
        level = 2.0 ** (15 if dtype == "float16" else 60)
        rows = {"spread": [0.5, -1, 0, 2], "rare": [0, -6], "high-level": [level] * 3}
        for label, logits in rows.items():
            key, logits, count = (
                wide("uint32", 2),
                tensor(logits, dtype),
                1000 if label == "rare" else 30,
            )
            scores = logits.astype(float) - logits.astype(float).max()
            gumbel = -np.log(-np.log(fine(key, [count, len(logits)], dtype)))
            expected = np.argmax(scores + gumbel, -1).astype("int32")
            args = {"key": key, "logits": logits, "shape": [count]}
            yield known("RANDOM-2", f"{dtype}-{label}", "random.categorical", expected, **args)


def normals():
    for dtype, shape in product(FLOATS, [[], [0, 2], [3, 4], [300]]):
        args, label = {"shape": shape, "dtype": dtype}, f"{dtype}-of-{np.prod(shape, dtype=int)}"
        if dtype not in HALVES:
            yield drawn("RANDOM-3", label, "normal", 4 * ftol(dtype), 0, **args)
            continue
        key = wide("uint32", 2)
        z = np.asarray(scipy.special.ndtri(fine(key, shape, dtype) + 2.0**-25)).astype(dtype)
        yield known("RANDOM-3", label, "random.normal", z, ftol(dtype), 2.0**-24, key=key, **args)


def quantile(share, lower, upper):
    """By bisection with 60 digits, on the side where the probabilities are small."""
    if lower + upper > 0:
        return -quantile(1 - share, -upper, -lower)
    wanted = mpmath.ncdf(lower) + share * (mpmath.ncdf(upper) - mpmath.ncdf(lower))
    low, high = mpmath.mpf(max(lower, upper - 50)), mpmath.mpf(upper)
    for _ in range(70):
        middle = (low + high) / 2
        low, high = (middle, high) if mpmath.ncdf(middle) < wanted else (low, middle)
    return low


def truncated():
    def case(label, dtype, lower, upper, key=None, count=8):
        key = wide("uint32", 2) if key is None else key
        shape = [count, *np.shape(lower)]
        with mpmath.workdps(60):
            ends = np.asarray(lower, float), np.asarray(upper, float)
            z = np.vectorize(quantile, [float])(fine(key, shape, dtype), *ends)
        central = z[np.broadcast_to((ends[0] <= 2) & (ends[1] >= -2), shape)]
        atol = 2 * ftol(accumulator(dtype)) * np.exp(np.max(central**2, initial=0) / 2)
        args = {"key": key, "lower": lower, "upper": upper, "shape": shape, "dtype": dtype}
        made = known(
            "RANDOM-3", label, "random.truncated_normal", z.astype(dtype), ftol(dtype), atol, **args
        )
        return made.renamed(f"erf/in-truncated-normal-{label}-{dtype}")

    for dtype in FLOATS:
        for lower, upper in (
            (-1.5, 1.0),
            (0.5, INF),
            (2.25, 3.0),
            (6.0, INF),
            (-9.0, -8.0),
            (31.875, 40.0),
            (-INF, -500.0),
        ):
            yield case(f"{lower}-to-{upper}", dtype, lower, upper)
        yield case(
            "tensors", dtype, tensor([-1, 7, -30], dtype), tensor([1, 8, -12], dtype), count=3
        )
    for dtype in "float32", "float64":
        args = {"lower": -1.5, "upper": 1.0, "shape": [100], "dtype": dtype}
        bounds = 4 * ftol(dtype), 2 * ftol(dtype) * np.exp(1.5**2 / 2)
        made = drawn("RANDOM-3", dtype, "truncated_normal", *bounds, **args)
        yield made.renamed(f"erf/in-truncated-normal-{dtype}")
    # A fraction of 0 must not give the lower end, however far that is.
    key, place = first_key_with_a_zero()
    z = scipy.special.ndtri(fine(key, [place + 1], "float32") + 2.0**-25).astype("float32")
    args = {"key": key, "lower": -INF, "upper": INF, "shape": [place + 1]}
    made = known("RANDOM-3", "zero", "random.truncated_normal", z, 1e-3, 1e-4, **args)
    yield made.renamed("erf/in-truncated-normal-of-a-zero-fraction")
    yield refusal(
        "RANDOM-3", "ends-exchanged", "random.truncated_normal", key=key, lower=1.0, upper=-1.0
    )


@formula("random.uniform")
def between(minval, maxval, key, shape, dtype):
    return minval + fine(key, shape, dtype) * (maxval - minval)


@formula("random.truncated_normal")
def between_ends(lower, upper, key, shape, dtype):
    return scipy.stats.truncnorm.ppf(fine(key, shape, dtype), lower, upper)


def ends():
    """Samples are differentiable in their ends."""
    for dtype in "float32", "float64":
        args = {"key": wide("uint32", 2), "shape": [4, 3], "dtype": dtype}
        low, high = tensor([-1, 5, -41], dtype), tensor([1.5, 5.5, -40], dtype)
        yield Program("RANDOM-2", "random.uniform", minval=low, maxval=high, **args).gradients(
            dtype
        )
    args["dtype"], low, high = "float32", low.astype("float32"), high.astype("float32")
    program = Program("RANDOM-3", "random.truncated_normal", lower=low, upper=high, **args)
    yield program.gradients("ends", numeric=True).renamed("erf/in-truncated-normal-gradient")


@formula("random.dropout")
def dropout(key, x, rate, noise_shape=None):
    kept = jax.random.bernoulli(key, np.float32(1 - rate), noise_shape or x.shape)
    return jax.numpy.where(kept, x / (1 - rate), 0)


def dropouts():
    for dtype in FLOATS:
        x = uniform(dtype, (4, 9))
        gaps = np.resize(tensor([NAN, INF, -INF, 1], dtype), (4, 9))
        for label, args in {
            "each": {"x": x, "rate": 0.75},
            "columns": {"x": x, "rate": 0.5, "noise_shape": [1, 9]},
            "none": {"x": x, "rate": 0.0},
            "not-finite": {"x": gaps, "rate": 0.5},
            "rare": {"x": np.ones(3000, dtype), "rate": 0.001},
        }.items():
            program = Program("RANDOM-4", "random.dropout", **args, key=wide("uint32", 2))
            yield program.values(f"{label}-{dtype}", each=1)
            if label in ("each", "not-finite"):
                yield program.gradients(f"{label}-{dtype}", each=1)
    yield refusal("RANDOM-4", "rate-of-1", "random.dropout", key=key_of(0), x=x, rate=1.0)


FAMILIES = [keys, exact, uniforms, trials, classes, normals, truncated, ends, dropouts]
