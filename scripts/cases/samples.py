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
    """Values that are easy to spoil in a move. Every other one is a signalling NaN or has a NUL."""
    values = uniform(dtype, shape)
    if dtype == "string":
        values.reshape(-1)[::2] += "\0"
    if dtype in ("bool", "string"):
        return values
    size = item_size(real_part(dtype))
    sign = 1 << (8 * size - 1)

    def pattern(place):
        if dtype in INTEGERS:
            return choice([sign, sign - 1, randint(0, 2 * sign - 1), randint(0, 2 * sign - 1)])
        if place % 2:
            subnormal, negative_zero = randint(1, 3), sign
            return [subnormal, negative_zero, randint(0, 2 * sign - 1)][place // 2 % 3]
        fraction = 1 << float_info(dtype).nmant
        return choice([0, sign]) + sign - fraction + randint(1, fraction // 2 - 1)

    raw = np.array([pattern(i) for i in range(values.nbytes // size)], f"<u{size}")
    return raw.view(numpy_type(dtype)).reshape(values.shape)


def counting(shape, dtype="int32"):
    """0, 1, 2… in this shape."""
    return rounded(list(range(math.prod(shape))), dtype).reshape(shape)


def deep(*lengths):
    """A shape of rank 64 with these lengths spread among ones, the last one at the end."""
    shape = [1] * 64
    for i, length in enumerate(reversed(lengths)):
        shape[63 - i * (63 // len(lengths))] = length
    return tuple(shape)
