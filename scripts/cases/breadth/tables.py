"""Runs a table of calls on several kinds of input. NumPy gives the values or, where it has no such
function, Keras does. JAX gives the gradients. All of them compute in float64."""

import functools
from collections import Counter

import numpy as np

from .. import core  # noqa: F401 (it has the oracle of `array`)
from ..case import Call, gradient, known
from ..dtypes import (
    COMPLEX,
    FLOATS,
    WHOLE,
    accumulator,
    dtype_of,
    eps,
    float_of,
    is_tensor,
    numpy_type,
    real_part,
    tensor,
)
from ..keras_oracle import jax, jnp, keras
from ..samples import INF, NAN, uniform

# Oracles that replace NumPy's values, and those that replace Keras's formulas.
VALUES, FORMULAS = {}, {}
WIDER_SUMS = {"nansum", "nanprod", "trace"}
# Their results differ so in size that a bound of the whole would leave the small ones unchecked.
BY_ELEMENT = {"angle", "histogram", "kaiser", "ldexp", "true_divide"}


def ints(*numbers):
    return tensor(list(numbers), "int32")


def spoilt(*specials):
    def draw(shape, low, high):
        x = uniform("float32", shape, low, high)
        places = x.reshape(-1)[1::5]
        places[:] = np.resize(specials, len(places))
        return x

    return draw


def scaled(factor):
    return lambda shape, low, high: uniform("float32", shape, low * factor, high * factor)


# How each kind of input is drawn. The four floats need no row.
KINDS = {
    "int32": lambda shape, low, high: uniform("int32", shape, 4 * low, 4 * high),
    "int64": lambda shape, low, high: uniform("int64", shape, 2**40 * low, 2**40 * high),
    "uint8": lambda shape, low, high: uniform("uint8", shape, low > 0, 255),
    "timestamps": lambda shape, *_: uniform("int32", shape, 1_700_000_000, 1_700_000_060),
    "ties": lambda shape, low, high: uniform("int32", shape, low, high).astype("float32"),
    "nan": spoilt(NAN),
    "infinities": spoilt(-INF, INF),
    "huge": scaled(1e25),
    "tiny": scaled(1e-25),
    "empty": lambda shape, *_: uniform("float32", (0, *shape[1:])),
}


class Inputs:
    """Draws tensors of one kind."""

    def __init__(self, kind):
        self.kind = kind
        self.draw = KINDS.get(kind, functools.partial(uniform, kind))
        self.dtype = dtype_of(self.draw((1,), 1, 2))

    def __call__(self, *shape, low=-2, high=2):
        return self.draw(shape, low, high)


def formula(op):
    return FORMULAS.get(op) or getattr(keras.ops, op)


def by_numpy(op, args):
    """NumPy names its leading tensors in its own way, and wants tuples of axes."""
    options = dict(args)
    operands = []
    for name, x in args.items():
        if not is_tensor(x[0] if isinstance(x, list) and x else x):
            break
        operands.append(options.pop(name))
    if isinstance(options.get("axis"), list):
        options["axis"] = tuple(options["axis"])
    return getattr(np, op)(*operands, **options)


def is_float(x):
    return is_tensor(x) and dtype_of(x) in FLOATS


def widened(x, integers=False):
    if isinstance(x, list):
        return [widened(item, integers) for item in x]
    if is_tensor(x) and x.dtype.kind == "c":
        return x.astype(complex)
    return x.astype(float) if is_float(x) or (integers and is_tensor(x)) else x


def answer(op, args):
    if op in VALUES:
        return VALUES[op](**args)
    if hasattr(np, op):
        return by_numpy(op, args)
    return formula(op)(**jax.tree.map(lambda x: jnp.asarray(x) if is_tensor(x) else x, args))


def inexact(x):
    return is_tensor(x) and dtype_of(x) in FLOATS + COMPLEX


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


def typed(result, op, dtype, keeps, place):
    """In the dtype that the specification gives it."""
    result = np.asarray(result)
    is_index = op == "unique" and place > 0
    if not keeps or dtype not in WHOLE or result.dtype == bool or is_index:
        return narrowed(result, float_of(dtype))
    if op in WIDER_SUMS:
        dtype = {"uint8": "uint32"}.get(dtype, dtype)
    return result.astype("int32" if dtype == "bool" else dtype)


INDICES = """target targets segment_ids repeats condlist mask target_length output_length
    sequence_lengths""".split()


def values(rule, label, op, dtype, args, keeps=False, exact=False, like=None):
    """`like` has arguments that are easier for the oracle, and give the same answer."""
    given = args | (like or {})
    wide = {k: widened(x, not keeps and k not in INDICES) for k, x in given.items()}
    result = answer(op, wide)
    many = isinstance(result, (list, tuple))
    results = [typed(x, op, dtype, keeps, i) for i, x in enumerate(result if many else [result])]
    rtol, atol = (0, 0) if exact else bounds(results, float_of(dtype), op in BY_ELEMENT)
    return known(rule, label, op, results if many else results[0], rtol, atol, **args)


def gradients(rule, label, op, dtype, args, like=None, wrt=None):
    """With respect to every float tensor, also in a list."""
    given = args | (like or {})
    floats = {
        name: widened(x)
        for name, x in given.items()
        if is_float(x[0] if isinstance(x, list) and x else x) and (wrt is None or name in wrt)
    }

    def call(floats):
        result = formula(op)(**{name: widened(x) for name, x in given.items()} | floats)
        return list(result) if isinstance(result, (list, tuple)) else result

    result, pull_back = jax.vjp(call, floats)
    cotangent = jax.tree.map(lambda x: uniform(dtype, x.shape, -2, 2), result)
    (found,) = pull_back(widened(cotangent))
    names, expected, args = [], [], dict(args)
    for name in floats:
        if isinstance(args[name], list):
            args[name] = [Call("array", f"{name}{i}", x=x) for i, x in enumerate(args[name])]
            names += [each.name for each in args[name]]
        else:
            names.append(name)
        expected += [narrowed(x, dtype) for x in jax.tree.leaves(found[name])]
    rtol, atol = bounds(expected, dtype, op in BY_ELEMENT)
    label = f"gradient-{label}"
    return gradient(f"{rule} GRAD-1", label, op, names, cotangent, expected, rtol, 4 * atol, **args)


def table(rule, kinds="", gradient_kinds=FLOATS, floats=FLOATS, keeps=False, exact=False):
    """Makes a family of a function that yields (operation, arguments) for some Inputs.

    Results are floats or indices, unless the operations keep an integer dtype.
    """

    def decorate(calls):
        @functools.wraps(calls)
        def family():
            for kind in floats + kinds.split():
                inputs, seen = Inputs(kind), Counter()
                for op, args in calls(inputs):
                    seen[op] += 1
                    label = f"{calls.__name__.replace('_', '-')}-{kind}-{seen[op]}"
                    cases = [values(rule, label, op, inputs.dtype, args, keeps, exact)]
                    if kind in gradient_kinds:
                        cases.append(gradients(rule, label, op, inputs.dtype, args))
                    yield from map(excusable, cases)

        return family

    return decorate


def excusable(case):
    """An engine without erf excuses the cases whose ids start with it."""
    return case.renamed(case.id.replace("erfc/", "erf/complement-"))
