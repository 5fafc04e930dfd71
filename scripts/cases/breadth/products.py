"""The products that are composed from matmul."""

import numpy as np
import scipy.spatial

from ..case import refusal
from ..dtypes import FLOATS
from ..samples import uniform
from .tables import FORMULAS, VALUES, Inputs, ints, jnp, table, values

FORMULAS["einsum"] = lambda subscripts, operands: jnp.einsum(subscripts, *operands)
VALUES["einsum"] = lambda subscripts, operands: np.einsum(subscripts, *operands)
VALUES["cdist"] = lambda x, y: scipy.spatial.distance.cdist(x, y)


@table("PRODUCT-1", "int32 int64 uint8 complex64 nan infinities empty", keeps=True)
def products(t):
    for op in "inner", "vdot", "outer", "kron", "cross":
        yield op, {"x1": t(2, 3), "x2": t(2, 3)}
    yield "dot", {"x1": t(2, 3), "x2": t(2, 3, 2)}
    yield "tensordot", {"x1": t(2, 3, 4), "x2": t(2, 4), "axes": [[2, 0], [1, 0]]}
    yield "trace", {"x": t(3, 4), "offset": 1}


@table("PRODUCT-1", "int32 uint8 timestamps nan huge tiny empty", FLOATS + ["huge", "tiny"])
def distances(t):
    yield "cdist", {"x": t(3, 4), "y": t(2, 4)}


@table("PRODUCT-1", "int32 complex64", ["float32"], ["float16", "float32"])
def correlations(t):
    for mode in "valid", "same", "full":
        for first, second in (6, 4), (4, 7):
            yield "correlate", {"x1": t(first), "x2": t(second), "mode": mode}


@table("PATTERN-1", "int32 complex64", ["float32", "float64"], keeps=True)
def sums(t):
    for subscripts, shapes in {
        "bqhd,bkhd->bhqk": [(2, 2, 2, 3), (2, 3, 2, 3)],
        "...ij,...kj": [(2, 1, 2, 3), (3, 2, 3)],
        "iij,jk,kl->li": [(2, 2, 3), (3, 2), (2, 4)],
        "ab, cd -> c": [(2, 3), (3, 2)],
    }.items():
        yield "einsum", {"subscripts": subscripts, "operands": [t(*s) for s in shapes]}


def differences():
    args = {"x1": Inputs("timestamps")(5), "x2": ints(1, -1)}
    yield values("PRODUCT-1", "of-timestamps", "correlate", "int32", args)


def bad_subscripts():
    x = uniform("float32", (2, 3))
    for why, subscripts in {
        "unknown-letter": "ij->k",
        "repeated-result": "ij->ii",
        "unequal-diagonal": "ii",
        "too-few-letters": "i",
        "too-many-terms": "ij,jk",
        "two-ellipses": "...i...",
        "not-a-letter": "i1",
    }.items():
        yield refusal("PATTERN-1", why, "einsum", subscripts=subscripts, operands=[x])


FAMILIES = [products, distances, correlations, sums, differences, bad_subscripts]
