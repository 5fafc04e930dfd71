"""Every kind of operation on scalars, empty tensors and ranks that kernels tend to lack."""

from itertools import cycle

import numpy as np

from .arithmetic import BINARY, UNARY
from .case import case
from .comparison import COMPARISONS
from .dtypes import tensor
from .functions import FUNCTIONS
from .operands import ON_BITS, operands
from .reductions import RULES as REDUCTIONS
from .samples import deep, uniform

ELEMENTWISE = [*UNARY, *FUNCTIONS, "relu", "sigmoid", "silu", "gelu", "isnan", "isinf", "isfinite"]
ELEMENTWISE += ["logical_not", "bitwise_invert"]
SHAPES = {
    "scalar": ("TENSOR-3", ()),
    "empty": ("TENSOR-4", (2, 0, 3)),
    "rank-9": ("TENSOR-3", (2, 1, 2, 1, 1, 2, 1, 1, 2)),
    "rank-64": ("TENSOR-3", deep(2, 3)),
}
# A backend takes a path of its own for most of these.
DTYPES = ["float32", "uint64", "bfloat16", "complex64", "bool", "int8", "float64"]


def calls(dtype, shape):
    """Each operation with arguments that suit a tensor of this shape."""
    x = uniform(dtype, shape, 1, 3)
    other = uniform(dtype, [1 if a % 4 == 2 else n for a, n in enumerate(shape)], 1, 3)
    yield from ((op, {"x": x}) for op in ELEMENTWISE)
    yield from ((op, operands(op, x, other)) for op in [*BINARY, *ON_BITS, *COMPARISONS])
    yield "cast", {"x": x, "dtype": "float16" if dtype in ("uint64", "float64") else "int16"}
    yield "clip", {"x": x, "x_min": other, "x_max": 2}
    yield "where", {"condition": other, "x1": x, "x2": 0}
    yield "complex", {"real": x, "imag": other}
    if not shape:
        return
    axis = int(np.argmax(shape))
    along_axis = [*REDUCTIONS, "cumsum", "argmax", "argmin", "sort", "argsort", "flip"]
    along_axis += ["softmax", "log_softmax", "layer_normalization"]
    yield from ((op, {"x": x, "axis": axis}) for op in along_axis)
    yield from ((op, {"x": x}) for op in ("transpose", "tril"))
    yield "top_k", {"x": x, "k": 2}
    yield "matmul", {"x1": x, "x2": uniform(dtype, (shape[-1], 2))}
    yield "take", {"x": x, "indices": tensor([1, -2], "int32"), "axis": axis}
    yield "tile", {"x": x, "repeats": [2, 1]}
    yield "pad", {"x": x, "pad_width": [[n // 3, n // 2] for n in shape]}
    yield "concatenate", {"xs": [x, x], "axis": axis}


def unusual_shapes():
    """Dtypes take turns, as their whole product with operations and shapes would be too many."""
    turns = cycle(range(len(DTYPES)))
    for label, (rule, shape) in SHAPES.items():
        for choices in zip(*(list(calls(dtype, shape)) for dtype in DTYPES)):
            first = next(turns)
            for dtype, (op, args) in (list(zip(DTYPES, choices)) * 2)[first:]:
                candidate = case(rule, f"{dtype}-of-{label}", op, **args)
                if not candidate.refused:
                    yield candidate
                    break


FAMILIES = [unusual_shapes]
