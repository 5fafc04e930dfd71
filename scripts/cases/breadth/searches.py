"""Finding and counting values."""

import numpy as np

from ..case import known, refusal
from ..dtypes import FLOATS, INTEGERS, tensor
from ..samples import INF, uniform
from .tables import VALUES, ints, table, values

KINDS = "int8 int32 int64 uint8 timestamps ties nan infinities huge tiny empty"


def in_top_k(targets, predictions, k):
    own = np.take_along_axis(predictions, targets[:, None], 1)
    return ((predictions > own).sum(1) < k) & ~np.isnan(own[:, 0])


def unique(x, size=None, **options):
    if size is None:
        return np.unique(x, equal_nan=False, **options)
    found = np.unique(x)[:size]
    return np.concatenate([found, np.full(size - len(found), options["fill_value"], x.dtype)])


VALUES |= {
    "in_top_k": in_top_k,
    "unique": unique,
    # SEARCH-1: a sorted order is one of the partitions that NumPy allows.
    "argpartition": lambda x, kth, axis: np.argsort(x, axis, kind="stable"),
    "unravel_index": lambda indices, shape: np.unravel_index(indices.astype(int), shape),
}


def sparse(t, *shape):
    x = t(*shape)
    x.reshape(-1)[::3] = 0
    return x


@table("SEARCH-1", KINDS, [])
def searches(t):
    ordered = np.sort(t(6))
    wanted = np.concatenate([t(3), ordered[::2]])
    for side in "left", "right":
        yield "searchsorted", {"sorted_sequence": ordered, "values": wanted, "side": side}
    bins = ordered[ordered == ordered]
    yield (
        "digitize",
        {"x": wanted, "bins": bins[:: -1 if t.kind in ("float32", "int32") else 1].copy()},
    )
    yield "isin", {"x1": wanted, "x2": ordered, "invert": t.kind == "int32"}
    yield "argpartition", {"x": t(2, 5), "kth": 2, "axis": 1}
    targets = ints() if t.kind == "empty" else ints(1, 3, 0)
    yield "in_top_k", {"targets": targets, "predictions": t(3, 4), "k": 2}


@table("SEARCH-2", KINDS + " bool", [])
def nonzeros(t):
    yield "nonzero", {"x": sparse(t, 2, 4)}


@table("SEARCH-2", KINDS, [], keeps=True, exact=True)
def uniques(t):
    yield "unique", {"x": sparse(t, 2, 4), "return_index": True, "return_counts": True}
    if t.kind in ("int32", "ties"):
        yield "unique", {"x": np.tile(t(2, 2), (2, 1)), "axis": 0, "return_inverse": True}
        yield "unique", {"x": t(5), "size": 7, "fill_value": 9}


@table("SEARCH-1", "int8 int32 int64 uint8 timestamps ties huge empty", [])
def histograms(t):
    yield "histogram", {"x": t(12), "bins": 4}
    yield "histogram", {"x": t(12), "bins": 3, "range": (-1.0, 2.0)}


def mixed_dtypes():
    """An integer keeps its digits beside a float."""
    times = ints(1_699_999_990, 1_700_000_000, 1_700_000_010)
    for label, x, edge in (
        ("large", times, tensor([1.7e9], "float32")),
        ("half", ints(2049, 2048, 70_000), tensor([2048, INF], "float16")),
    ):
        yield values(
            "SEARCH-1", label, "searchsorted", "float32", {"sorted_sequence": edge, "values": x}
        )
        yield values("SEARCH-1", label, "digitize", "float32", {"x": x, "bins": edge})
        yield values("SEARCH-1", label, "isin", "float32", {"x1": x, "x2": edge})
    args = {"x": times, "bins": 2, "range": (1_699_999_995.0, 1_700_000_015.0)}
    yield values("SEARCH-1", "narrow-range", "histogram", "float32", args)
    yield values("SEARCH-1", "one-value", "histogram", "float32", {"x": ints(3, 3), "bins": 2})


def counts():
    for dtype in INTEGERS:
        x = uniform(dtype, 9, 0, 5)
        for label, least in ("short", 2), ("long", 8):
            result = np.bincount(x.astype(int), minlength=least).astype("int32")
            yield known("SEARCH-2", f"{dtype}-{label}", "bincount", result, x=x, minlength=least)
        for shape in [12, 10], [2, 3, 20]:
            args = {"indices": uniform(dtype, (2, 2), 0, 119), "shape": shape}
            yield values("KERAS-1", f"{dtype}-{len(shape)}", "unravel_index", "int32", args)
    x = ints(1, 4, 1, 0)
    for dtype in FLOATS:
        weights = uniform("int32", 4).astype(dtype)
        result = np.bincount(x, weights.astype(float)).astype(dtype)
        yield known("SEARCH-2", f"{dtype}-weights", "bincount", result, 0, 0, x=x, weights=weights)
    yield known("SEARCH-2", "empty", "bincount", ints(0, 0), x=ints(), minlength=2)
    flags = x.reshape(2, 2) > 0
    yield known(
        "SEARCH-2", "alone", "where", [i.astype("int32") for i in np.where(flags)], condition=flags
    )
    yield refusal("SEARCH-1", "unsorted-bins", "digitize", x=x, bins=ints(0, 5, 2))
    yield refusal("SEARCH-2", "negative", "bincount", x=ints(1, -1))
    yield refusal("SEARCH-1", "infinite-range", "histogram", x=tensor([0, INF], "float32"))
    yield refusal("KERAS-1", "past-the-end", "unravel_index", indices=x, shape=[2, 2])


FAMILIES = [searches, nonzeros, uniques, histograms, mixed_dtypes, counts]
