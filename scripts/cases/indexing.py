"""slice, slice_update, take and take_along_axis."""

from itertools import product

import numpy as np

from .case import Bits, Refused, case, oracle
from .dtypes import ALL, INTEGERS, SIGNED, dtype_of, limits, tensor
from .exact import cast, numbers
from .layout import CUBE, EMPTY, MATRIX, RANK_64, ROW, SCALAR, ints, table
from .promotion import require
from .samples import counting, deep, edges, uniform, wide


def block(x, starts, lengths):
    starts = [start + n if start < 0 else start for start, n in zip(starts, x.shape)]
    return (*(slice(s, None if n == -1 else s + n) for s, n in zip(starts, lengths)), ...)


@oracle
def slice_(inputs, start_indices, shape):
    return Bits(inputs[block(inputs, start_indices, shape)])


@oracle
def slice_update(inputs, start_indices, updates):
    result = inputs.copy()
    result[block(inputs, start_indices, updates.shape)] = cast(updates, dtype_of(inputs))
    return Bits(result)


def picked(pick, x, indices, axis):
    require(dtype_of(indices), INTEGERS, "LAYOUT-10")
    x, axis = (x.ravel(), 0) if axis is None else (x, axis)
    if not all(-x.shape[axis] <= i < x.shape[axis] for i in numbers(indices)):
        raise Refused("LAYOUT-10", "an index out of range")
    return Bits(np.asarray(pick(x, indices.astype(np.int64), axis), x.dtype))


@oracle
def take(x, indices, axis=None):
    return picked(np.take, x, indices, axis)


@oracle
def take_along_axis(x, indices, axis=None):
    return picked(np.take_along_axis, x, indices, axis)


def slices():
    blocks = [("inner", CUBE, [1, 1, 1], [1, 2, 2]), ("whole", MATRIX, [0, 0], [3, 4])]
    blocks += [("negative-start", MATRIX, [-2, -4], [2, 3]), ("scalar", SCALAR, [], [])]
    blocks += [("nothing-at-the-end", ROW, [5], [0]), ("empty", EMPTY, [1, 0, 1], [1, 0, 2])]
    blocks += [("rank-9", (3, 2) * 2 + (2,) * 5, [1, 0] * 4 + [1], [1, 2] * 4 + [1])]
    blocks += [("rank-64", RANK_64, [n // 3 for n in RANK_64], deep(1, 2, 2))]
    outside = [("past-the-end", ROW, [3], [3]), ("start-past-the-end", ROW, [6], [0])]
    outside += [("before-the-start", ROW, [-6], [1]), ("other-rank", MATRIX, [0], [1])]
    outside += [("end-overflows", ROW, [2**63 - 1], [2])]
    reads = blocks + [("to-the-end", MATRIX, [1, -3], [-1, -1])]
    yield from table(
        "slice",
        *(
            [(label, shape, {"start_indices": at, "shape": n}) for label, shape, at, n in rows]
            for rows in (reads, outside + [("negative-length", ROW, [0], [-2])])
        ),
    )
    yield from table(
        "slice_update",
        *(
            [(k, s, {"start_indices": at, "updates": wide("uint8", n)}) for k, s, at, n in rows]
            for rows in (blocks, outside)
        ),
    )
    args = {"inputs": counting((14,), "int8"), "start_indices": [1]}
    yield case("LAYOUT-8", "updates-cast", "slice_update", **args, updates=edges("float32"))
    yield case("LAYOUT-8", "strings-into-numbers", "slice_update", **args, updates=edges("string"))


def takes():
    def pick(label, shape, indices, axis=None):
        return label, shape, {"indices": ints(indices)} | ({} if axis is None else {"axis": axis})

    nothing = np.zeros((0,))
    valid = [pick("flat", MATRIX, [[11, 0], [-1, 5]]), pick("scalar-index", CUBE, -1, 1)]
    valid += [pick("matrix-of-indices", CUBE, [[0, 2], [1, 1]], -2), pick("first", CUBE, [1], 0)]
    valid += [pick("scalar", SCALAR, [0, -1]), pick("no-indices", MATRIX, nothing, 1)]
    valid += [pick("empty", EMPTY, [2, 0], 2), pick("rank-64", RANK_64, [2, 0], 42)]
    invalid = [pick("axis-too-high", ROW, [0], 1), pick("rank-65", RANK_64, [[0]], 0)]
    invalid += [pick("from-nothing", EMPTY, [0], 1), pick("outside-of-empty", EMPTY, [3], 2)]
    yield from table("take", valid, invalid)
    valid = [pick("flat", MATRIX, [11, -12, 5]), pick("first", MATRIX, [[2, 0, 1, -1]], 0)]
    valid += [
        pick("indices-stretch", CUBE, [[[2], [0]]], 1),
        pick("x-stretches", (1, 3), [[2], [0]], 1),
    ]
    valid += [pick("no-indices", MATRIX, nothing.reshape(3, 0), -1)]
    valid += [pick("rank-43", RANK_64[21:], uniform("int32", RANK_64[21:], -3, 2), 21)]
    invalid = [pick("other-rank", MATRIX, [0], 0), pick("mismatch", MATRIX, [[0], [1]], 1)]
    invalid += [
        pick("flat-by-matrix", MATRIX, [[0]]),
        pick("into-next-row", MATRIX, [[4], [0], [0]], 1),
    ]
    yield from table("take_along_axis", valid, invalid)
    for op, dtype in product(["take", "take_along_axis"], ALL):
        x, rule = counting((300,), "int16"), "LAYOUT-10"
        if dtype not in INTEGERS:
            yield case(rule, f"{dtype}-indices", op, x=x[:5], indices=uniform(dtype, 1, 0, 1))
            continue
        least, greatest = limits(dtype)
        indices = tensor([0, min(greatest, 299), max(least, -300)], dtype)
        yield case(rule, f"{dtype}-indices", op, x=x, indices=indices)
        outside = [5, greatest] + ([-6, least] if dtype in SIGNED else [])
        for index in outside + ([2**32] if greatest > 2**32 else []):
            indices = tensor([0, index], dtype)
            yield case(rule, f"{dtype}-index-{index}", op, x=x[:5], indices=indices)


FAMILIES = [slices, takes]
