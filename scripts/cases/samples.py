"""Input tensors: the edges of each dtype, and seeded random values."""

import math
import random

import numpy as np

from .dtypes import (
    COMPLEX,
    INTEGERS,
    SIGNED,
    float_info,
    item_size,
    limits,
    numpy_type,
    real_part,
    tensor,
)
from .exact import rounded

INF, NAN = math.inf, math.nan
WORDS = ["", "a", "A", "nul\0inside", "é", "日本語", "😀", "longer than twenty-four bytes of text"]

_random = random.Random()
choice = _random.choice
randint = _random.randint


def seed(name):
    _random.seed(name)


def _fill(shape, draw):
    shape = (shape,) if isinstance(shape, int) else shape
    return np.array([draw() for _ in range(math.prod(shape))], object).reshape(shape)


def uniform(dtype, shape, low=-4, high=4):
    """Values of moderate size, or as much of the range as the dtype has."""

    def real():
        return _random.uniform(low, high)

    if dtype == "string":
        return _fill(shape, lambda: choice(WORDS))
    if dtype in INTEGERS + ["bool"]:
        least, greatest = (0, 1) if dtype == "bool" else limits(dtype)
        ends = max(least, math.ceil(low)), min(greatest, math.floor(high))
        return rounded(_fill(shape, lambda: randint(*ends)), dtype)
    draw = (lambda: complex(real(), real())) if dtype in COMPLEX else real
    return rounded(_fill(shape, draw), dtype)


def wide(dtype, shape):
    """As `uniform`, but integers take their whole range, so that arithmetic on them wraps."""
    if dtype not in INTEGERS:
        return uniform(dtype, shape)
    return uniform(dtype, shape, *limits(dtype))


def edges(dtype):
    """The values at which code goes wrong. No sum, product or quotient of two is subnormal."""
    if dtype == "string":
        return tensor(WORDS, dtype)
    if dtype == "bool":
        return tensor([False, True], dtype)
    if dtype in INTEGERS:
        least, greatest = limits(dtype)
        half = greatest // 2
        signed = [least, least + 1, -7, -1] if dtype in SIGNED else [half]
        return tensor([0, 1, 2, 7, half + 1, greatest - 1, greatest] + signed, dtype)
    if dtype in COMPLEX:
        parts = [(0, 0), (-0.0, -0.0), (1, 0), (0, -1), (1, -1), (-2.5, 0.1), (300.7, 2)]
        parts += [(INF, 1), (0, -INF), (NAN, 0), (0, NAN), (INF, NAN)]
        return rounded([complex(*pair) for pair in parts], dtype)
    big = 1.375 * 2.0 ** (float_info(dtype).maxexp * 3 // 4)
    return rounded([0.0, -0.0, 1, -1, 0.1, -2.5, 3, big, -1 / big, INF, -INF, NAN], dtype)


def among_edges(dtype, shape):
    values = edges(dtype)
    return values[_fill(shape, lambda: randint(0, len(values) - 1)).astype(int), ...]


def bit_patterns(dtype, shape):
    """Values for operations that move data: NaN payloads, subnormals and -0 among them."""
    if dtype in ("bool", "string"):
        return uniform(dtype, shape)
    size = item_size(real_part(dtype))
    top = 1 << (8 * size - 1)
    patterns = [1, top, top + 3, top - 1, 2 * top - 1] + [randint(0, 2 * top - 1) for _ in range(8)]
    if dtype not in INTEGERS:
        signalling = top - (1 << float_info(dtype).nmant) + 1
        patterns += [signalling, top + signalling]
    shape = (shape,) if isinstance(shape, int) else shape
    count = math.prod(shape) * item_size(dtype) // size
    raw = np.array([choice(patterns) for _ in range(count)], f"<u{size}")
    return raw.view(numpy_type(dtype)).reshape(shape)


def counting(shape, dtype="int32"):
    """0, 1, 2… in this shape."""
    return rounded(list(range(math.prod(shape))), dtype).reshape(shape)


def deep(*lengths):
    """A shape of rank 64 with these lengths spread among ones, the last one at the end."""
    shape = [1] * 64
    for i, length in enumerate(reversed(lengths)):
        shape[63 - i * (63 // len(lengths))] = length
    return tuple(shape)
