"""Which dtypes an operation takes, and the dtype and shape in which its operands meet."""

from functools import reduce

import jax
import numpy as np

from .case import Refused
from .dtypes import COMPLEX, FLOAT8, WHOLE, dtype_of, float_of, is_tensor
from .exact import as_tensor, java_dtype

jax.config.update("jax_enable_x64", True)


def require(dtype, allowed, rule=None):
    """Returns the dtype if it is allowed. `rule` is the one that refuses an ordinary dtype."""
    if dtype in allowed:
        return dtype
    if dtype in FLOAT8:
        rule = "PROMOTE-4"
    elif dtype == "string":
        rule = "PROMOTE-5"
    elif dtype in COMPLEX:
        rule = rule or "PROMOTE-6"
    raise Refused(rule, f"does not take {dtype}")


def promote_pair(first, second):
    if first == second:
        return first
    for dtype in first, second:
        if dtype in FLOAT8 + ["string"]:
            require(dtype, [])
    return jax.numpy.promote_types(first, second).name


def promote(*operands):
    """The common dtype of tensors and literals."""
    tensors = [dtype_of(x) for x in operands if is_tensor(x)]
    if not tensors:
        return reduce(promote_pair, map(java_dtype, operands))
    dtype = reduce(promote_pair, tensors)
    literals = [x for x in operands if not is_tensor(x)]
    if any(isinstance(x, str) != (dtype == "string") for x in literals):
        raise Refused("PROMOTE-5", "strings and numbers do not mix")
    if dtype in WHOLE and any(isinstance(x, float) for x in literals):
        return float_of(dtype)
    if dtype == "bool" and any(not isinstance(x, bool) for x in literals):
        return "int32"
    return dtype


def broadcast(*tensors):
    """As np.broadcast_arrays, which stops at rank 32."""
    rank = max(x.ndim for x in tensors)
    shapes = [(1,) * (rank - x.ndim) + x.shape for x in tensors]
    shape = [0 if 0 in lengths else max(lengths) for lengths in zip(*shapes)]
    return [np.broadcast_to(x, shape) for x in tensors]


def aligned(dtype, *operands):
    """The operands in one dtype and one shape."""
    try:
        return broadcast(*(as_tensor(x, dtype) for x in operands))
    except Refused as refused:
        raise Refused("PROMOTE-3", str(refused)) from refused
