"""The only cases whose answer depends on whether a backend flushes subnormals."""

from itertools import permutations

from .case import subnormal_case
from .core import rounding_traps
from .dtypes import FLOATS, float_info, tiny
from .exact import rounded


def near_zero(dtype):
    least, normal = float(float_info(dtype).smallest_subnormal), tiny(dtype)
    return [least, -3 * least, normal / 2, normal - least, -normal, 1.5 * normal]


def subnormals():
    for source, target in permutations(FLOATS, 2):
        # The values just under the smallest normal, which round up to it, are left out: a backend
        # may flush before it rounds or after.
        traps = [v for v in rounding_traps(source, target) if abs(v) < tiny(target) / 2]
        x = rounded(near_zero(source)[:3] + near_zero(target)[:3] + traps, source)
        yield subnormal_case(f"{source}-{target}", "cast", x=x, dtype=target)
    for dtype in FLOATS:
        x = rounded(near_zero(dtype), dtype)
        yield subnormal_case(f"{dtype}-bool", "cast", x=x, dtype="bool")
        yield subnormal_case(dtype, "add", x1=x, x2=x[::-1])
        yield subnormal_case(dtype, "multiply", x1=x, x2=4096)
        yield subnormal_case(dtype, "divide", x1=x, x2=2)
        yield subnormal_case(dtype, "greater", x1=x, x2=0)


FAMILIES = [subnormals]
