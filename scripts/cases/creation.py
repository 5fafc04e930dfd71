"""zeros, ones, full, ones_like, eye, linspace and one_hot."""

import math

import numpy as np

from .case import case, oracle, refusal
from .core import filled, zero
from .dtypes import ALL, INTEGERS, NUMERIC, dtype_of, tensor
from .exact import as_tensor, cast, java_dtype, precise
from .promotion import require
from .samples import NAN, bit_patterns, counting, deep, edges, uniform


@oracle
def zeros(shape, dtype="float32"):
    return filled(shape, zero(dtype), None)


@oracle
def ones(shape, dtype="float32"):
    return filled(shape, 1, require(dtype, NUMERIC))


@oracle
def full(shape, fill_value, dtype=None):
    return filled(shape, fill_value, dtype)


@oracle
def ones_like(x, dtype=None):
    return ones(x.shape, dtype or dtype_of(x))


@oracle
def eye(N, M=None, k=0, dtype="float32"):
    columns = N if M is None else M
    ones_at = [[j - i == k for j in range(columns)] for i in range(N)]
    return cast(tensor(ones_at, "bool").reshape(N, columns), require(dtype, NUMERIC))


@oracle
def linspace(start, stop, num=50, endpoint=True, dtype=None):
    dtype = dtype or ("float32" if java_dtype([start, stop]) == "int32" else "float64")
    start, stop = float(start), float(stop)
    step = (stop - start) / max(1, num - endpoint)
    values = [start + i * step for i in range(num)]
    if endpoint and num > 1:
        values[-1] = stop
    if require(dtype, NUMERIC) in INTEGERS:
        values = [math.floor(value) for value in values]
    return as_tensor(values, dtype)


@oracle
def one_hot(x, num_classes, axis=-1, dtype="float32"):
    require(dtype_of(x), INTEGERS, "ONEHOT-1")
    hot = precise(x)[..., None] == np.arange(num_classes).astype(object)
    return cast(np.moveaxis(hot, -1, axis), require(dtype, NUMERIC))


def fills():
    for dtype in ALL:
        for op in "zeros", "ones":
            yield case("FILL-1", dtype, op, shape=[2, 3], dtype=dtype)
        yield case("FILL-1", dtype, "full", shape=[3], fill_value=2.5, dtype=dtype)
        column = bit_patterns(dtype, (2, 1))
        yield case("LIKE-2 TENSOR-7", f"{dtype}-column", "full", shape=[2, 3], fill_value=column)
        yield case("LIKE-1", dtype, "ones_like", x=uniform(dtype, (2, 2)))
        yield case("LIKE-1", f"as-{dtype}", "ones_like", x=counting((3,)), dtype=dtype)
    for op, fill in ("zeros", {}), ("ones", {}), ("full", {"fill_value": 3}):
        yield case("FILL-1", "scalar", op, shape=[], **fill)
        yield case("FILL-1", "long", op, shape=[131], **fill)
        yield case("TENSOR-4", "empty", op, shape=[2**33, 0], **fill)
        yield case("TENSOR-3", "rank-64", op, shape=deep(2, 3), **fill)
        yield refusal("TENSOR-3", "rank-65", op, shape=[1] * 65, **fill)
        yield refusal("TENSOR-5", "negative", op, shape=[2, -1], **fill)
        yield refusal("TENSOR-5", "overflow", op, shape=[2**31, 2**31], **fill)
    literals = {"long": 2**40, "double": NAN, "boolean": True, "string": "é", "list": [1, 2]}
    for label, fill in literals.items():
        yield case("FILL-1 LIT-1", f"{label}-fill", "full", shape=[2, 2], fill_value=fill)
    yield case("LIT-2", "unfit", "full", shape=[1], fill_value=128, dtype="int8")
    yield refusal("LIKE-2", "fill-mismatch", "full", shape=[3], fill_value=[1, 2])


def eyes():
    for dtype in ALL:
        yield case("EYE-1", dtype, "eye", N=3, M=4, k=1, dtype=dtype)
    for n in 0, 1, 3:
        yield case("EYE-1", f"square-{n}", "eye", N=n)
    for k in 0, -1, -3, -4, 2, 2**32, 2**63 - 1, -(2**63):
        yield case("EYE-1", f"diagonal-{k}", "eye", N=4, M=2, k=k)
    yield case("TENSOR-4", "no-columns", "eye", N=2, M=0)
    yield case("EYE-1", "wider-than-its-dtype", "eye", N=2, M=300, k=1, dtype="int8")
    yield refusal("TENSOR-5", "negative", "eye", N=-1)
    yield refusal("TENSOR-5", "overflow", "eye", N=2**32)


def linspaces():
    for dtype in ALL:
        yield case("LINSPACE-1", dtype, "linspace", start=0.1, stop=99.9, num=14, dtype=dtype)
        falling = {"start": 3, "stop": -4, "num": 6, "endpoint": False, "dtype": dtype}
        yield case("LINSPACE-2", f"{dtype}-falling", "linspace", **falling)
    for num in 0, 1, 2, 50:
        for endpoint in True, False:
            args = {"start": 0.0, "stop": 1.0, "num": num, "endpoint": endpoint}
            yield case("LINSPACE-1", f"{num}-endpoint-{endpoint}".lower(), "linspace", **args)
    yield case("LINSPACE-1 LINSPACE-2", "defaults", "linspace", start=-1, stop=2)
    yield case("LINSPACE-2", "long-end", "linspace", start=0, stop=2**40, num=4)
    yield case("LINSPACE-1", "equal-ends", "linspace", start=2.5, stop=2.5, num=3)
    yield case("LINSPACE-2", "floor-unfit", "linspace", start=-0.5, stop=1, num=2, dtype="uint8")
    yield case("LINSPACE-2", "top-half", "linspace", start=0, stop=1.8e19, num=4, dtype="uint64")
    yield refusal("TENSOR-5", "negative", "linspace", start=0, stop=1, num=-1)


def one_hots():
    labels = tensor([[0, 2, -1], [3, 1, 2]], "int32")
    for dtype in ALL:
        yield case("ONEHOT-1", f"{dtype}-labels", "one_hot", x=edges(dtype), num_classes=3)
        yield case("ONEHOT-1", dtype, "one_hot", x=labels, num_classes=3, dtype=dtype)
    for axis in 0, 1, 2, -2, -3:
        yield case("ONEHOT-1 AXIS-1", f"axis-{axis}", "one_hot", x=labels, num_classes=4, axis=axis)
    for dtype, values in {"int8": [-1, 4], "uint8": [255, 4], "int64": [2**32 + 1]}.items():
        x = tensor(values, dtype)
        yield case("ONEHOT-1", f"{dtype}-many-classes", "one_hot", x=x, num_classes=300)
    yield case("ONEHOT-1", "scalar", "one_hot", x=tensor(1, "int64"), num_classes=2)
    yield case("TENSOR-4", "no-classes", "one_hot", x=labels, num_classes=0)
    yield case("TENSOR-4", "no-labels", "one_hot", x=counting((0,)), num_classes=2)
    yield case("TENSOR-3", "rank-64", "one_hot", x=counting(deep(2, 2)[1:]), num_classes=3, axis=9)
    yield refusal("TENSOR-3", "rank-65", "one_hot", x=counting(deep(2)), num_classes=2)
    yield refusal("TENSOR-5", "negative-classes", "one_hot", x=labels, num_classes=-1)
    yield refusal("AXIS-1", "axis-out-of-range", "one_hot", x=labels, num_classes=2, axis=3)


FAMILIES = [fills, eyes, linspaces, one_hots]
