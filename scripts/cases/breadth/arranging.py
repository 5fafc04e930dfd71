"""The operations that rearrange a tensor, and the tensors that follow a formula."""

import numpy as np

from ..case import known, refusal
from ..dtypes import ARITHMETIC, INTEGERS, tensor
from ..samples import uniform
from .tables import FORMULAS, VALUES, ints, jnp, table, values

KINDS = "int8 int64 uint8 bool complex64 nan infinities empty"

FORMULAS |= {
    "meshgrid": lambda x, **options: jnp.meshgrid(*x, **options),
    "pad": lambda x, pad_width, mode: jnp.pad(x, pad_width, mode),
}
VALUES |= {
    "meshgrid": lambda x, **options: np.meshgrid(*x, **options),
    "empty_like": lambda x: np.zeros_like(x),
    "extract_sequences": lambda x, sequence_length, sequence_stride: (
        np.lib.stride_tricks.sliding_window_view(x, sequence_length, -1)[..., ::sequence_stride, :]
    ),
    "rearrange": lambda tensor, pattern, h: tensor.reshape(len(tensor) * h, 3).T,
    # Its ends are zero, and not the rounding error that is left of them.
    "blackman": lambda x: np.blackman(x).round(15),
    "bartlett": lambda x: np.bartlett(x),
    "hamming": lambda x: np.hamming(x),
    "hanning": lambda x: np.hanning(x),
    "kaiser": lambda x, beta: np.kaiser(x, beta),
}


@table("KERAS-1", KINDS, keeps=True, exact=True)
def moves(t):
    odd = t.kind in ("float16", "float64", "int8", "bool")
    for op in "copy", "ravel", "fliplr", "flipud":
        yield op, {"x": t(2, 3)}
    for op in "diag", "diagflat":
        yield op, {"x": t(3) if odd else t(2, 2), "k": -1 if odd else 1}
    yield "unstack", {"x": t(2, 3), "axis": 1}
    for op in "hsplit", "dsplit":
        yield op, {"x": t(2, 4, 2), "indices_or_sections": [1] if odd else 2}
    yield "vsplit", {"x": t(4, 2), "indices_or_sections": [1, 3] if odd else 2}
    for op in "hstack", "vstack", "dstack":
        yield op, {"xs": [t(3), t(3)] if odd else [t(2, 3), t(2, 3)]}
    layout = "channels_last" if odd else "channels_first"
    for op in "space_to_depth", "depth_to_space":
        yield op, {"x": t(1, 4, 2, 4), "block_size": 2, "data_format": layout}
    yield "array_split", {"x": t(7), "indices_or_sections": 3}
    yield "moveaxis", {"x": t(2, 3, 2), "source": [0, 1], "destination": [-1, 0]}
    yield (
        "roll",
        {"x": t(3, 4), "shift": 5} if odd else {"x": t(3, 4), "shift": [1, -5], "axis": [0, 1]},
    )
    yield "rot90", {"array": t(2, 3), "k": len(t.kind) - 6}
    yield "repeat", {"x": t(2, 3), "repeats": 2 if odd else ints(2, 0, 1), "axis": 1}
    yield "diagonal", {"x": t(2, 3, 4), "offset": 2 if odd else -1, "axis1": 2, "axis2": 1}
    yield "append", {"x1": t(2, 2), "x2": t(1, 2), "axis": 0 if odd else None}
    yield "meshgrid", {"x": [t(2), t(3)], "indexing": "ij" if odd else "xy"}
    yield "extract_sequences", {"x": t(2, 8), "sequence_length": 3, "sequence_stride": 2}


@table("PATTERN-1", KINDS, keeps=True, exact=True)
def patterns(t):
    yield "rearrange", {"tensor": t(2, 6), "pattern": "b (h w) -> w (b h)", "h": 2}


@table("LAYOUT-12", "int32", ["float32", "float64"], ["float32", "float64"], keeps=True)
def computed_pads(t):
    for mode in "maximum minimum mean median linear_ramp".split():
        yield "pad", {"x": t(2, 3), "pad_width": [[1, 0], [2, 3]], "mode": mode}


@table("KERAS-1", "int32 uint8 ties nan infinities empty complex64", keeps=True)
def powers(t):
    yield "vander", {"x": t(3), "N": 4, "increasing": t.kind in ("float64", "int32")}


@table("KERAS-1", "int32 empty")
def spacings(t):
    for options in {"num": 4}, {"num": 3, "endpoint": False, "axis": 1}:
        yield "logspace", {"start": t(2), "stop": t(2), "base": 2, **options}
        yield "geomspace", {"start": t(2, low=0.5), "stop": t(2, low=0.5), **options}


def whole_spacings():
    for base, count in (10, 7), (2, 9), (3, 6):
        result = (base ** np.arange(count)).astype("int32")
        args = {"num": count, "dtype": "int32"}
        yield known(
            "KERAS-1",
            f"powers-of-{base}",
            "geomspace",
            result,
            start=1,
            stop=int(result[-1]),
            **args,
        )
        yield known(
            "KERAS-1",
            f"powers-of-{base}",
            "logspace",
            result,
            start=0,
            stop=count - 1,
            base=base,
            **args,
        )


def created():
    for i, dtype in enumerate(ARITHMETIC):
        n, m, k = i % 4, (i + 2) % 5, i % 7 - 3
        yield known("KERAS-1", dtype, "identity", np.identity(n, dtype), n=n, dtype=dtype)
        yield known(
            "KERAS-1", dtype, "tri", np.tri(n, m, k).astype(dtype), N=n, M=m, k=k, dtype=dtype
        )
        yield known("KERAS-1", dtype, "empty", np.zeros((n, m), dtype), shape=[n, m], dtype=dtype)
        yield known(
            "KERAS-1", dtype, "empty_like", np.zeros((n, m), dtype), x=uniform(dtype, (n, m))
        )
    for length in [*range(12), 16, 33, 64]:
        for op in "bartlett", "blackman", "hamming", "hanning":
            yield values("KERAS-1", str(length), op, "float32", {"x": length})
        yield values(
            "KERAS-1", str(length), "kaiser", "float32", {"x": length, "beta": 1.0 * length}
        )
    for dtype in INTEGERS:
        for shape in (5,), (2, 3):
            labels = uniform(dtype, shape, -1, 4)
            result = (labels[..., None] == np.arange(4)).any(-2).astype("float32")
            yield known(
                "KERAS-1",
                f"{dtype}-{len(shape)}",
                "multi_hot",
                result,
                inputs=labels,
                num_classes=4,
            )


def starts_in_a_list():
    x, block = uniform("float32", (3, 4)), uniform("float32", (1, 2))
    updated = x.copy()
    updated[1:2, 2:] = block
    for label, starts in {
        "mixed": [tensor(1, "int32"), 2],
        "tensors": [tensor(1, "uint8"), tensor(-2, "int64")],
    }.items():
        args = {"inputs": x, "start_indices": starts}
        yield known("LAYOUT-8", f"listed-{label}", "slice", x[1:2, 2:], **args, shape=[1, 2])
        yield known("LAYOUT-8", f"listed-{label}", "slice_update", updated, **args, updates=block)
    for why, start in {
        "float": tensor(1, "float32"),
        "vector": ints(1),
        "too-far": tensor(3, "int32"),
    }.items():
        yield refusal(
            "LAYOUT-8", f"listed-{why}", "slice", inputs=x, start_indices=[start, 0], shape=[1, 2]
        )


def bad_patterns():
    for why, pattern in {
        "no-arrow": "a b",
        "lost-name": "a b -> a",
        "open-bracket": "a b -> (a b",
        "nested": "a b -> ((a b))",
        "two-unknowns": "a (b c) -> a b c",
    }.items():
        yield refusal(
            "PATTERN-1", why, "rearrange", tensor=uniform("float32", (2, 3)), pattern=pattern
        )


FAMILIES = [moves, patterns, computed_pads, powers, spacings, whole_spacings, created]
FAMILIES += [starts_in_a_list, bad_patterns]
