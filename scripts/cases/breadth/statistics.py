"""Statistics, quantiles, and the reductions that skip NaN."""

import numpy as np

from ..case import known, refusal
from ..dtypes import FLOATS, limits, tensor
from ..samples import INF, NAN, uniform
from .tables import FORMULAS, VALUES, gradients, ints, jnp, table, values

METHODS = "linear lower higher midpoint nearest".split()


def segments(combine, neutral):
    def reduce(data, segment_ids, num_segments):
        chosen = (np.arange(num_segments)[:, None] == segment_ids)[..., None]
        first = neutral(data.dtype)
        home = np if isinstance(data, np.ndarray) else jnp
        return getattr(home, combine)(home.where(chosen, data, first), 1, initial=first)

    return reduce


def end(side):
    return lambda dtype: (-INF, INF)[side] if dtype.kind == "f" else limits(dtype)[side]


def nan_place(function):
    """STAT-1: -1 where all are NaN."""

    def find(x, axis=None, keepdims=False):
        gaps = np.isnan(x).all(axis, keepdims=True)
        places = function(np.where(gaps, 0, x), axis, keepdims=keepdims)
        return np.where(gaps.reshape(np.shape(places)), -1, places)

    return find


SEGMENTS = {
    "segment_max": segments("max", end(0)),
    "segment_min": segments("min", end(1)),
    "segment_prod": segments("prod", lambda dtype: 1),
}
FORMULAS |= SEGMENTS | {"nancumprod": lambda x, **o: jnp.nancumprod(x, **o)}
VALUES |= SEGMENTS | {
    "moments": lambda x, axes: [f(x, axes and tuple(axes)) for f in (np.mean, np.var)],
    "nanargmax": nan_place(np.nanargmax),
    "nanargmin": nan_place(np.nanargmin),
}


def gappy(t, *shape):
    x = t(*shape)
    if t.dtype in FLOATS:
        x.reshape(-1)[3::7] = NAN
    return x


@table("STAT-1", "int32 int64 uint8 ties nan infinities empty", FLOATS + ["ties"], keeps=True)
def extremes(t):
    for op in "amax", "amin", "ptp":
        yield op, {"x": t(2, 3, 2), "axis": [1, 2], "keepdims": t.kind == "int32"}
    for op in "nanmax", "nanmin":
        yield op, {"x": gappy(t, 3, 4), "axis": 1}


@table("STAT-1", "int32 uint8 ties nan infinities empty complex64", FLOATS + ["ties"], keeps=True)
def running(t):
    for op in "nansum", "nanprod", "nancumsum", "nancumprod":
        yield op, {"x": gappy(t, 3, 4), "axis": 0 if t.kind == "empty" else 1}
    yield "cumprod", {"x": t(2, 7), "axis": 1}
    yield "diff", {"a": t(2, 5), "n": 2}


@table("SCATTER-4", "int32 uint8 ties nan infinities empty", FLOATS + ["ties"], keeps=True)
def segmented(t):
    ids = ints() if t.kind == "empty" else ints(2, 0, 2, -1, 2)
    for op in SEGMENTS:
        yield op, {"data": t(5, 2), "segment_ids": ids, "num_segments": 4}


@table("STAT-1", "int32 uint8 timestamps nan huge tiny empty complex64", FLOATS + ["huge", "tiny"])
def spreads(t):
    yield "std", {"x": t(2, 3, 2), "axis": [0, 2]}
    for op in "nanmean", "nanstd":
        yield op, {"x": gappy(t, 3, 4), "axis": 1, "keepdims": t.kind == "int32"}
    if t.kind not in ("empty", "complex64"):
        yield "corrcoef", {"x": t(3, 6)}


@table("STAT-1", "int32 int64 uint8 bool timestamps nan infinities empty complex64")
def averages(t):
    yield "nanvar", {"x": gappy(t, 3, 4), "axis": 1}
    if t.kind == "timestamps":
        yield "var", {"x": t(3, 4), "axis": 1}
    else:
        yield "moments", {"x": t(3, 4), "axes": None if t.kind == "int32" else [0]}
    if t.kind not in ("empty", "bool"):
        yield "average", {"x": t(3, 4), "axis": 1, "weights": t(4, low=0.5)}
        yield "trapezoid", {"y": t(2, 4), "x": t(4)}
    else:
        yield "average", {"x": t(3, 4), "axis": 0}
        yield "trapezoid", {"y": t(2, 4), "dx": 0.25}


@table("STAT-1", "int32 int64 uint8 bool timestamps ties nan infinities huge tiny empty", [])
def places(t):
    for op in "nanargmax", "nanargmin":
        yield op, {"x": gappy(t, 3, 4), "axis": 1}
    yield "count_nonzero", {"x": t(2, 4) * (t(2, 4) > 0), "axis": 1}


@table("STAT-2", "int32 int64 uint8 timestamps ties nan huge")
def quantiles(t):
    method = METHODS[len(t.kind) % 5] if t.dtype not in FLOATS else "linear"
    yield "median", {"x": t(2, 3, 2), "axis": [0, 2]}
    yield "nanmedian", {"x": gappy(t, 3, 4), "axis": 1}
    yield "quantile", {"x": t(2, 6), "q": 0.43, "axis": 1, "method": method, "keepdims": True}
    yield "percentile", {"x": t(7), "q": [10.0, 65.0], "method": method}
    yield "nanquantile", {"x": gappy(t, 3, 4), "q": 0.3, "axis": 1, "method": method}
    yield "nanpercentile", {"x": gappy(t, 3, 4), "q": 80.5, "method": method}


@table("STAT-2", floats=["float32"])
def methods(t):
    for method in METHODS[1:]:
        yield "quantile", {"x": t(2, 6), "q": 0.43, "axis": 1, "method": method}
        yield "nanpercentile", {"x": gappy(t, 3, 4), "q": 43.0, "axis": 1, "method": method}


def narrow_shares():
    """A share in a small float names the element that its decimal does."""
    x = uniform("float32", 21)
    twentieths = np.array([1, 2, 4, 6, 7, 14, 18])
    for dtype in "float16", "float32":
        for method in METHODS[1:]:
            for op in "quantile", "nanquantile":
                q, result = (twentieths / 20).astype(dtype), np.sort(x)[twentieths]
                yield known(
                    "STAT-2", f"{dtype}-shares-{method}", op, result, x=x, q=q, method=method
                )


def mixed_dtypes():
    times, y = uniform("int32", 4, 1_700_000_000, 1_700_000_060), uniform("float32", 4)
    yield values("STAT-1", "at-timestamps", "trapezoid", "float32", {"y": y, "x": times})
    args = {"x": y.astype("float16"), "axis": 0, "weights": ints(70_000, 1, 90_000, 5)}
    yield values("STAT-1", "large-counts", "average", "float16", args)


def nothing_but_nan():
    x = tensor([[NAN, NAN], [1, 3]], "float32")
    for (
        op
    ) in "nansum nanprod nanmax nanmin nanmean nanvar nanstd nanmedian nanargmax nanargmin".split():
        yield values("STAT-1", "all-nan", op, "float32", {"x": x, "axis": 1})
    x = tensor([[-INF, 1, 2], [1, INF, INF], [-INF, 0, INF]], "float32")
    for op in "median", "nanmedian":
        yield values("STAT-2", "among-infinities", op, "float32", {"x": x, "axis": 1})
    yield gradients(
        "STAT-1", "with-zeros", "cumprod", "float32", {"x": tensor([2, 0, 3, 0], "float32")}
    )
    yield refusal("STAT-2", "above-one", "quantile", x=x, q=1.5)


FAMILIES = [extremes, running, segmented, spreads, averages, places, quantiles, methods]
FAMILIES += [narrow_shares, mixed_dtypes, nothing_but_nan]
