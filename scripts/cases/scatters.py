"""Values sent to places. They are small whole numbers, so that every order of summing agrees."""

from itertools import product

import numpy as np

from .case import known, refusal
from .dtypes import ALL, ARITHMETIC, ORDERED, tensor
from .exact import cast
from .samples import INF, NAN, uniform

PLACES = {
    "rows": ([[2], [0], [2], [-1]], (4, 3)),
    "elements": ([[0, 1], [3, -1], [0, 1]], (3,)),
    "batched": ([[[1], [1]], [[0], [3]]], (2, 2, 3)),
    "broadcast": ([[1], [2]], (3,)),
}
REDUCTIONS = {"add": np.add, "mul": np.multiply, "max": np.maximum, "min": np.minimum}


def whole(dtype, shape):
    return cast(uniform("int32", shape, 0, 3), dtype)


def combined(ufunc, x, places, values):
    result = x.copy()
    ufunc.at(result, tuple(np.moveaxis(np.array(places), -1, 0)), values)
    return result


def scatters():
    for dtype, (name, (places, shape)) in product(ARITHMETIC, PLACES.items()):
        values = whole(dtype, shape)
        result = combined(np.add, np.zeros((4, 3), values.dtype), places, values)
        args = {"indices": tensor(places, "int32"), "values": values, "shape": [4, 3]}
        yield known("SCATTER-1", f"{name}-{dtype}", "scatter", result, 0, 0, **args)
    args = {"indices": tensor([[0], [2], [2]], "uint8"), "shape": [4]}
    values, result = tensor([NAN, INF, 1], "float32"), tensor([NAN, 0, INF, 0], "float32")
    yield known("SCATTER-1", "nan-stays-in-place", "scatter", result, 0, 0, values=values, **args)
    for label, indices in {
        "out-of-range": tensor([[4]], "int64"),
        "far-below": tensor([[-5]], "int32"),
        "float-indices": tensor([[0]], "float32"),
        "too-many-coordinates": tensor([[0, 0]], "int32"),
    }.items():
        yield refusal("SCATTER-1", label, "scatter", indices=indices, values=values[:1], shape=[4])


def updates():
    for dtype in ALL:
        x, values = uniform(dtype, (4, 3)), uniform(dtype, (4, 3))
        places = PLACES["rows"][0]
        result = x.copy()
        for (row,), value in zip(places, values):
            result[row] = value
        args = {"inputs": x, "indices": tensor(places, "int64"), "updates": values}
        yield known("SCATTER-2", f"last-wins-{dtype}", "scatter_update", result, **args)
    for dtype, (name, ufunc) in product(ORDERED, REDUCTIONS.items()):
        places, shape = PLACES["elements"]
        x, values = whole(dtype, (4, 3)), whole(dtype, shape)
        args = {"inputs": x, "indices": tensor(places, "int32"), "updates": values}
        result = combined(ufunc, x, places, values)
        label = f"{name}-{dtype}"
        yield known("SCATTER-2", label, "scatter_update", result, 0, 0, reduction=name, **args)


def segments():
    ids = tensor([2, 0, -1, 2, 2], "int32")
    for dtype, count in product(ARITHMETIC, [None, 5]):
        data = whole(dtype, (5, 2))
        zeros = np.zeros((count or 3, 2), data.dtype)
        result = combined(np.add, zeros, ids[ids >= 0, None], data[ids >= 0])
        args = {"data": data, "segment_ids": ids, "num_segments": count}
        yield known("SCATTER-3", f"{dtype}-of-{count}", "segment_sum", result, 0, 0, **args)
    data = whole("float32", 5)
    yield refusal("SCATTER-3", "too-few", "segment_sum", data=data, segment_ids=ids, num_segments=2)
    yield refusal("SCATTER-3", "other-length", "segment_sum", data=data, segment_ids=ids[:4])


FAMILIES = [scatters, updates, segments]
