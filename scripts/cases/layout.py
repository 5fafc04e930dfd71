"""Operations that move elements."""

import numpy as np

from .case import Bits, case, oracle, refusal
from .core import zero
from .dtypes import ALL, dtype_of, tensor
from .exact import as_tensor, cast
from .promotion import promote
from .samples import bit_patterns, counting, deep, uniform, wide


def as_axes(axis):
    return tuple(axis) if isinstance(axis, list) else axis


@oracle
def transpose(x, axes=None):
    return Bits(np.transpose(x, axes))


@oracle
def expand_dims(x, axis):
    return Bits(np.expand_dims(x, as_axes(axis)))


@oracle
def squeeze(x, axis=None):
    return Bits(np.squeeze(x, as_axes(axis)))


@oracle
def broadcast_to(x, shape):
    return Bits(np.broadcast_to(x, shape))


@oracle
def tile(x, repeats):
    return Bits(np.tile(x, repeats))


def joined(join, tensors, axis):
    result = join([cast(x, promote(*tensors)) for x in tensors], axis)
    return Bits(result) if all(x.dtype == result.dtype for x in tensors) else result


@oracle
def concatenate(xs, axis=0):
    return joined(np.concatenate, xs, axis)


@oracle
def stack(x, axis=0):
    return joined(np.stack, x, axis)


@oracle
def split(x, indices_or_sections, axis=0):
    return Bits(np.split(x, indices_or_sections, axis))


@oracle
def flip(x, axis=None):
    return Bits(np.flip(x, as_axes(axis)))


@oracle
def pad(x, pad_width, mode="constant", constant_values=None):
    dtype = dtype_of(x)
    fill = zero(dtype) if constant_values is None else as_tensor(constant_values, dtype)
    # Places are padded and not values, which np.pad might convert. The last place is the fill.
    options = {"constant_values": x.size} if mode == "constant" else {}
    places = np.pad(counting(x.shape), pad_width, mode, **options)
    return Bits(np.concatenate([x.ravel(), fill.ravel()])[places.ravel()].reshape(places.shape))


def triangle(x, keep):
    rows, columns = x.shape[-2:] if x.ndim > 1 else x.shape * 2
    mask = tensor([keep(j - i) for i in range(rows) for j in range(columns)], "bool")
    return Bits(np.where(mask.reshape(rows, columns), x, zero(dtype_of(x))))


@oracle
def tril(x, k=0):
    return triangle(x, lambda diagonal: diagonal <= k)


@oracle
def triu(x, k=0):
    return triangle(x, lambda diagonal: diagonal >= k)


RULES = {"transpose": 1, "expand_dims": 2, "squeeze": 2, "broadcast_to": 3, "tile": 3}
RULES |= {"concatenate": 4, "stack": 4, "split": 5, "flip": 6, "pad": 7, "slice": 8}
RULES |= {"slice_update": 8, "take": 9, "take_along_axis": 9, "tril": 11, "triu": 11}
RULES = {op: f"LAYOUT-{number}" for op, number in RULES.items()}


def ints(values):
    return tensor(values, "int32")


def layout_by_dtype():
    for dtype in ALL:
        x, y = bit_patterns(dtype, (2, 3)), bit_patterns(dtype, (2, 3))
        for op, variant, args in [
            ("transpose", "", {"x": x}),
            ("expand_dims", "", {"x": x, "axis": 1}),
            ("squeeze", "", {"x": x[None]}),
            ("broadcast_to", "", {"x": x[:, None], "shape": [2, 2, 3]}),
            ("tile", "", {"x": x, "repeats": [1, 2]}),
            ("concatenate", "", {"xs": [x, y[:, :1]], "axis": 1}),
            ("stack", "", {"x": [x, y], "axis": -1}),
            ("split", "", {"x": x, "indices_or_sections": [1], "axis": 1}),
            ("flip", "", {"x": x, "axis": 1}),
            ("pad", "", {"x": x, "pad_width": [[1, 0], [0, 1]]}),
            ("pad", "-fill", {"x": x[0], "pad_width": [[1, 2]], "constant_values": y[0, 0, ...]}),
            ("pad", "-reflect", {"x": x, "pad_width": [[0, 0], [2, 1]], "mode": "reflect"}),
            ("pad", "-symmetric", {"x": x, "pad_width": [[1, 0], [0, 2]], "mode": "symmetric"}),
            ("slice", "", {"inputs": x, "start_indices": [0, 1], "shape": [2, 2]}),
            ("slice_update", "", {"inputs": x, "start_indices": [1, 1], "updates": y[:1, :2]}),
            ("take", "", {"x": x, "indices": ints([2, -3, 2]), "axis": 1}),
            ("take_along_axis", "", {"x": x, "indices": ints([[2, 0], [-1, 1]]), "axis": 1}),
            ("tril", "", {"x": x}),
            ("triu", "", {"x": x, "k": 1}),
        ]:
            yield case(f"{RULES[op]} TENSOR-7", dtype + variant, op, **args)


CUBE, MATRIX, ROW, SCALAR, EMPTY = (2, 3, 4), (3, 4), (5,), (), (2, 0, 3)
RANK_9, RANK_64 = (2,) * 9, deep(2, 3, 2)


def table(op, valid, invalid):
    """Cases from rows of a label, the input's shape and the other arguments."""
    name = "inputs" if op.startswith("slice") else "x"
    for make, rows in (case, valid), (refusal, invalid):
        for label, shape, options in rows:
            rule = RULES[op] + (" AXIS-1" if label.startswith("axis") else "")
            rule += " TENSOR-3" if label.startswith("rank-6") else ""
            rule += " TENSOR-4" if 0 in shape else ""
            yield make(rule, label, op, **{name: counting(shape, "uint8")}, **options)


def rearrangements():
    def rows(key, *entries):
        return [(label, shape, {} if v is None else {key: v}) for label, shape, v in entries]

    yield from table(
        "transpose",
        rows(
            "axes",
            ("reversed", CUBE, None),
            ("rotated", CUBE, [1, -1, 0]),
            ("unchanged", CUBE, [0, 1, 2]),
            ("scalar", SCALAR, None),
            ("empty", EMPTY, [2, 0, 1]),
            ("past-a-block", (35, 19), None),
            ("rank-9", RANK_9, [8, 6, 4, 2, 0, 7, 5, 3, 1]),
            ("rank-64", RANK_64, None),
        ),
        rows("axes", ("axis-twice", CUBE, [0, 1, -2]), ("axis-missing", CUBE, [1, 0])),
    )
    yield from table(
        "expand_dims",
        rows(
            "axis",
            ("last", MATRIX, -1),
            ("several", MATRIX, [3, 0, -1]),
            ("scalar", SCALAR, 0),
            ("empty", EMPTY, 3),
            ("rank-64", RANK_64[1:], 30),
        ),
        rows(
            "axis", ("axis-too-high", ROW, 2), ("axis-twice", ROW, [0, 0]), ("rank-65", RANK_64, 0)
        ),
    )
    yield from table(
        "squeeze",
        rows(
            "axis",
            ("one", (1, 2, 1), -1),
            ("several", (1, 2, 1, 1), [3, 0]),
            ("to-scalar", (1, 1), None),
            ("empty", (1, 0, 1), None),
            ("rank-64", RANK_64, None),
        ),
        rows("axis", ("not-one", MATRIX, 0), ("zero-is-not-one", EMPTY, 1), ("axis-high", (1,), 1)),
    )
    yield from table(
        "broadcast_to",
        rows(
            "shape",
            ("scalar", SCALAR, [2, 3]),
            ("unchanged", MATRIX, [3, 4]),
            ("leading", (3, 1), [2, 3, 2]),
            ("one-to-zero", (1, 3), [0, 3]),
            ("rank-9", (2, 1) * 4 + (2,), RANK_9),
            ("rank-64", (2,), RANK_64),
        ),
        rows(
            "shape",
            ("mismatch", ROW, [4]),
            ("shrinks", ROW, [1]),
            ("lower-rank", (1, 5), [5]),
            ("negative", (1,), [-1]),
            ("rank-65", SCALAR, [1] * 65),
        ),
    )
    yield from table(
        "tile",
        rows(
            "repeats",
            ("both", MATRIX, [2, 3]),
            ("fewer-repeats", CUBE, [2]),
            ("more-repeats", ROW, [2, 1, 2]),
            ("scalar", SCALAR, [3]),
            ("zero-times", MATRIX, [0, 2]),
            ("empty", EMPTY, [2, 2, 2]),
            ("rank-9", (2, 1) * 4 + (2,), (1, 2) * 4 + (2,)),
            ("rank-64", RANK_64, deep(2, 1, 2)),
        ),
        rows("repeats", ("negative", ROW, [-1]), ("overflow", (4,), [2**62])),
    )
    yield from table(
        "flip",
        rows(
            "axis",
            ("all", CUBE, None),
            ("two", CUBE, [-1, 0]),
            ("none", MATRIX, []),
            ("scalar", SCALAR, None),
            ("empty", EMPTY, None),
            ("rank-9", RANK_9, [0, 2, 4, 6, 8]),
            ("rank-64", RANK_64, 42),
        ),
        rows("axis", ("axis-too-high", ROW, 1), ("axis-twice", ROW, [0, -1])),
    )
    for op in "tril", "triu":
        valid = [(f"diagonal-{k}", MATRIX, k) for k in (-3, -1, 0, 2, 4, 2**63 - 1, -(2**63))]
        valid += [("batch", (2, 4, 3), None), ("vector", ROW, 1), ("empty", EMPTY, None)]
        valid += [("rank-64", deep(2, 3)[1:] + (3,), None)]
        yield from table(op, rows("k", *valid), [("scalar", SCALAR, {})])


def joins():
    for op, key in ("concatenate", "xs"), ("stack", "x"):
        rank_64 = RANK_64 if op == "concatenate" else RANK_64[1:]
        groups = {"one": ([MATRIX], {}), "default": ([MATRIX] * 3, {}), "many": ([(1,)] * 40, {})}
        groups |= {"middle": ([CUBE] * 2, {"axis": -2}), "empty": ([EMPTY] * 2, {"axis": 1})}
        groups |= {"rank-64": ([rank_64] * 2, {"axis": 42})}
        if op == "stack":
            groups |= {"scalars": ([SCALAR] * 3, {})}
        else:
            groups |= {"some-empty": ([(2, 0), (2, 3), (2, 0), (2, 1)], {"axis": 1})}
        for label, (shapes, options) in groups.items():
            yield case("LAYOUT-4", label, op, **{key: [wide("int8", s) for s in shapes]}, **options)
        mixes = [["uint8", "int8"], ["bool", "float16", "bfloat16"]]
        for dtypes in mixes + [["string", "int8"], ["float8_e5m2", "float32"]]:
            tensors = [wide(dtype, 2) for dtype in dtypes]
            yield case("LAYOUT-4 PROMOTE-1", "-".join(dtypes), op, **{key: tensors})
        invalid = {"nothing": [], "other-length": [(2, 3), (2, 4)], "other-rank": [(2,), (1, 2)]}
        for label, shapes in invalid.items():
            yield refusal("LAYOUT-4", label, op, **{key: [counting(s) for s in shapes]})
        yield refusal("AXIS-1", "axis-too-high", op, **{key: [counting(ROW)]}, axis=2)
    yield refusal("LAYOUT-4", "scalars", "concatenate", xs=[counting(SCALAR)] * 2)
    yield refusal("TENSOR-3", "rank-65", "stack", x=[counting(RANK_64)])


def splits():
    def cut(label, shape, at, axis=0):
        return label, shape, {"indices_or_sections": at} | ({"axis": axis} if axis else {})

    valid = [cut("sections", MATRIX, 3), cut("last-axis", CUBE, 2, -1), cut("whole", ROW, 1)]
    valid += [
        cut("indices", ROW, [1, 1, 4]),
        cut("past-the-end", ROW, [3, 9]),
        cut("uncut", ROW, []),
    ]
    valid += [
        cut("negative", ROW, [-9, -2]),
        cut("backwards", ROW, [4, 2]),
        cut("empty", EMPTY, 3, 1),
    ]
    valid += [cut("rank-64", RANK_64, 3, 42)]
    invalid = [cut("uneven", ROW, 2), cut("no-sections", ROW, 0), cut("scalar", SCALAR, 1)]
    invalid += [cut("too-many-parts", (0,), 2**20 + 1), cut("axis-too-high", ROW, 1, 1)]
    yield from table("split", valid, invalid)


def pads():
    for mode in "constant", "reflect", "symmetric", "edge", "wrap":
        valid = {"each": (MATRIX, [[1, 2], [2, 0]]), "one-pair": (MATRIX, [[1, 2]])}
        valid |= {"nothing": (ROW, [[0, 0]]), "wider-than-x": ((3,), [[7, 8]])}
        valid |= {"length-one": ((1, 2), [[2, 1], [0, 0]]), "empty": ((0, 2), [[0, 0], [1, 1]])}
        valid |= {"rank-7": ((2, 1) * 3 + (2,), [[0, 1], [1, 0]] * 3 + [[0, 1]])}
        valid |= {"rank-64": (RANK_64, [[n // 3, n // 2] for n in RANK_64])}
        invalid = {"negative": (ROW, [[-1, 0]]), "too-few-pairs": (CUBE, [[1, 1], [1, 1]])}
        invalid |= {"overflow": (ROW, [[2**63 - 1, 2**63 - 1]]), "not-a-pair": (ROW, [[1, 2, 3]])}
        (valid if mode == "constant" else invalid)["widens-empty"] = ((0, 2), [[1, 1], [0, 0]])
        yield from table(
            "pad",
            *(
                [(f"{k}-{mode}", s, {"pad_width": w, "mode": mode}) for k, (s, w) in rows.items()]
                for rows in (valid, invalid)
            ),
        )
    fills = [("float32", -0.0), ("bfloat16", 0.1), ("uint64", 2**64 - 1), ("int8", -2.5)]
    for dtype, fill in fills + [("bool", True), ("string", "é"), ("uint8", -1), ("complex64", 2)]:
        args = {"x": uniform(dtype, 2), "pad_width": [[1, 1]], "constant_values": fill}
        yield case("LAYOUT-7", f"{dtype}-literal", "pad", **args)


FAMILIES = [layout_by_dtype, rearrangements, joins, splits, pads]
