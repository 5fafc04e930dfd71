"""The rest of keras.ops: a few calls of each operation, their gradients and their refusals."""

import numpy as np

from .case import known, refusal
from .dtypes import tensor
from .keras_oracle import FLAT, cases, each_float, values
from .samples import INF, NAN, uniform

FUNCTIONS = {
    "FUNC-3": """tan arcsin arccos arctan sinh cosh arcsinh arccosh arctanh deg2rad rad2deg sinc log2
        log10 exp2 cbrt reciprocal erfc erfinv i0 lgamma""",
    "NUMBER-1": "absolute conjugate fabs trunc angle isneginf isposinf isreal signbit nan_to_num",
    "ACT-5": """elu celu selu leaky_relu relu6 hard_sigmoid hard_silu hard_swish swish hard_tanh
        hard_shrink soft_shrink tanh_shrink softplus log_sigmoid softsign squareplus sparse_plus
        sparse_sigmoid""",
}
PAIRS = """arctan2 hypot logaddexp logaddexp2 true_divide divide_no_nan heaviside fmax fmin fmod
    logical_xor isclose allclose"""
REDUCTIONS = "amax amin ptp std median"
SKIPPING = "nansum nanprod nanmax nanmin nanmean nanvar nanstd nanmedian nanargmax nanargmin"
DOMAINS = {"arccosh": (1.1, 4), "log2": (0.1, 4), "log10": (0.1, 4)}
DOMAINS |= dict.fromkeys(["arcsin", "arccos", "arctanh", "erfinv"], (-0.9, 0.9))
FLAT.update(
    """trunc angle isneginf isposinf isreal signbit heaviside logical_xor isclose allclose polar
    view_as_complex nanargmax nanargmin count_nonzero searchsorted digitize isin in_top_k nonzero
    where histogram unique empty_like ctc_decode segment_prod pad""".split()
)


def ints(*numbers):
    return tensor(list(numbers), "int32")


def functions():
    def table(t):
        for rule, ops in FUNCTIONS.items():
            for op in ops.split():
                low, high = DOMAINS.get(op, (-4, 4))
                yield rule, op, {"x": t(7, low=low, high=high)}
        for op in PAIRS.split():
            yield "NUMBER-1", op, {"x1": t(2, 1), "x2": t(3)}
        yield "NUMBER-1", "ldexp", {"x1": t(3), "x2": ints(-20, 0, 9)}
        yield "NUMBER-1", "view_as_real", {"x": t(3)}
        yield "NUMBER-1", "select", {"condlist": [t(4) > 0, t(4) > 0], "choicelist": [t(4), t(1)]}
        yield "ACT-5", "threshold", {"x": t(6), "threshold": 0.5, "default_value": -2.0}
        yield "ACT-6", "glu", {"x": t(4, 3), "axis": 0}
        yield "ACT-6", "sparsemax", {"x": t(3, 5, low=-1, high=1)}

    yield from each_float(table)


def extremes():
    """Each element keeps its own digits, also where the obvious formula cancels or overflows."""
    for dtype in "float32", "float64":
        for op, numbers in {
            "sinh": [1e-12, -1e-4, 89.2, -INF, NAN],
            "cosh": [1e-12, -89.2, INF],
            "arcsinh": [1e-12, -1e-4, 3e38, -1e20, INF],
            "arccosh": [1, 1.0001, 3e38, 0.5, -1e20, INF],
            "arctanh": [1e-12, -1, 1, 2],
            "arcsin": [1e-12, -1, 1, 2],
            "cbrt": [0, -1e-30, 1e38, -INF],
            "i0": [0, 19.9, -20.1, 80],
            "lgamma": [0, 1e-30, 0.5, 1, 1.0001, 2, 2.5, 9.9, 10.1, 1e30, -0.5, -7.25, -3, INF],
            "softplus": [-80, -20, 200, -INF, INF],
            "log_sigmoid": [-200, 20, 80],
            "elu": [-1e-12, -200, 200, NAN],
        }.items():
            yield values(
                "FUNC-3", f"{dtype}-extremes", op, dtype, {"x": tensor(numbers, dtype)}, True
            )
        x1, x2 = (
            tensor([1e38, 1e-30, INF, -INF, 0], dtype),
            tensor([1e38, 1e-30, INF, -INF, 0], dtype),
        )
        for op in "hypot", "logaddexp":
            yield values("FUNC-3", f"{dtype}-extremes", op, dtype, {"x1": x1, "x2": x2}, True)
        for op, base in ("log2", 2), ("log10", 10):
            powers = np.arange(30 if base == 2 else 10).astype(dtype)
            yield known(
                "FUNC-3",
                f"{dtype}-powers",
                op,
                powers,
                x=(base ** powers.astype(float)).astype(dtype),
            )
        x, to = tensor([1, -1, 2, INF, 3], dtype), tensor([2, 0, 2, 0, NAN], dtype)
        yield known("NUMBER-2", dtype, "nextafter", np.nextafter(x, to), x1=x, x2=to)


def complexes():
    def table(t):
        for (
            op
        ) in "tan arcsin arccos arctan sinh cosh arcsinh arccosh arctanh log2 log10 exp2".split():
            yield "FUNC-3", op, {"x": t(8)}
        for op in "reciprocal angle isreal std".split():
            yield "NUMBER-1", op, {"x": t(5)}
        for op in "vdot", "correlate", "kron":
            yield "PRODUCT-1", op, {"x1": t(4), "x2": t(4)}

    yield from each_float(table, ["complex64", "complex128"])
    for dtype in "float32", "float64":
        yield from cases("NUMBER-1", "view_as_complex", dtype, {"x": uniform(dtype, (3, 2))})
        yield from cases(
            "FUNC-3", "polar", dtype, {"abs_": uniform(dtype, 3), "angle": uniform(dtype, 3)}
        )


def integers():
    a, b = ints(12, -18, 0, 7, 1836311903), ints(18, 12, 0, -3, 1134903170)
    calls = [(op, {"x1": a, "x2": b}) for op in ("gcd", "lcm")]
    calls += [
        (f"bitwise_{way}_shift", {"x": a, "y": ints(1, 2, 3, 4, 0)}) for way in ("left", "right")
    ]
    calls += [
        ("bitwise_not", {"x": a}),
        ("unravel_index", {"indices": ints(0, 7, 11), "shape": [3, 4]}),
    ]
    calls += [
        ("bincount", {"x": ints(1, 4, 1, 0), "minlength": 7}),
        ("unique", {"x": a, "size": 7}),
    ]
    calls += [
        ("unique", {"x": ints(2, 1, 0, 5, 2, 1).reshape(3, 2), "axis": 0, "return_inverse": True})
    ]
    calls += [("multi_hot", {"inputs": ints(1, 3, 0, 0).reshape(2, 2), "num_classes": 4})]
    calls += [
        ("identity", {"n": 3}),
        ("tri", {"N": 2, "M": 4, "k": 1}),
        ("empty", {"shape": [2, 3]}),
    ]
    calls += [(op, {"x": 7}) for op in ("bartlett", "blackman", "hamming", "hanning")]
    calls += [("kaiser", {"x": 6, "beta": 5.0})]
    for index, (op, args) in enumerate(calls):
        yield values("KERAS-1", str(index), op, "float32", args)
    yield known("NUMBER-1", "int32", "fmod", np.fmod(a, b), x1=a, x2=b)
    yield known("SEARCH-1", "int32", "argpartition", np.argsort(a).astype("int32"), x=a, kth=2)
    wide = ints(-300, 5, 300)
    yield known(
        "NUMBER-2", "int8", "saturate_cast", tensor([-128, 5, 127], "int8"), x=wide, dtype="int8"
    )
    halves = tensor([-65504, 65504], "float16")
    yield known(
        "NUMBER-2",
        "float16",
        "saturate_cast",
        halves,
        x=tensor([-1e9, INF], "float32"),
        dtype="float16",
    )


def statistics():
    def table(t):
        gappy = t(3, 4)
        gappy[0, 1] = gappy[2, 0] = NAN
        for op in REDUCTIONS.split():
            yield "STAT-1", op, {"x": t(2, 3, 2), "axis": [0, 2]}
        for op in SKIPPING.split() + ["nancumsum", "nancumprod"]:
            yield "STAT-1", op, {"x": gappy, "axis": 1}
        for method in "linear lower higher midpoint nearest".split():
            yield "STAT-2", "quantile", {"x": t(2, 6), "q": 0.43, "axis": 1, "method": method}
        yield "STAT-2", "percentile", {"x": t(7), "q": [10.0, 65.0]}
        yield "STAT-2", "nanquantile", {"x": gappy, "q": 0.3, "axis": 1}
        yield "STAT-2", "nanpercentile", {"x": gappy, "q": 80.5}
        yield "STAT-1", "moments", {"x": t(3, 4), "axes": [0]}
        yield "STAT-1", "average", {"x": t(3, 4), "axis": 1, "weights": t(4, low=0.5)}
        yield "STAT-1", "cumprod", {"x": t(2, 7), "axis": 1}
        yield "STAT-1", "diff", {"a": t(2, 5), "n": 2}
        yield "STAT-1", "trapezoid", {"y": t(2, 4), "x": t(4)}
        yield "STAT-1", "corrcoef", {"x": t(3, 6)}
        for op in "segment_max", "segment_min", "segment_prod":
            yield (
                "SCATTER-4",
                op,
                {"data": t(4, 2), "segment_ids": ints(2, 0, 2, -1), "num_segments": 4},
            )
        sparse = t(2, 4) * (t(2, 4) > 0)
        yield "STAT-1", "count_nonzero", {"x": sparse, "axis": 1}
        yield "SEARCH-2", "nonzero", {"x": sparse}
        yield "SEARCH-2", "where", {"condition": sparse}
        yield "SEARCH-2", "unique", {"x": abs(sparse), "return_index": True, "return_counts": True}
        yield (
            "SEARCH-1",
            "searchsorted",
            {"sorted_sequence": np.sort(t(6)), "values": t(5), "side": "right"},
        )
        yield "SEARCH-1", "digitize", {"x": t(5), "bins": np.sort(t(4))[::-1].copy()}
        yield "SEARCH-1", "isin", {"x1": sparse, "x2": sparse[0]}
        yield "SEARCH-1", "in_top_k", {"targets": ints(0, 3, 1), "predictions": t(3, 4), "k": 2}
        yield "SEARCH-1", "histogram", {"x": t(12), "bins": 4, "range": (-1.0, 2.0)}

    yield from each_float(table)


def arrangements():
    def table(t):
        for op in "copy ravel fliplr flipud diag diagflat unstack empty_like".split():
            yield "KERAS-1", op, {"x": t(2, 3)}
        for op in "hsplit", "vsplit", "dsplit":
            yield "KERAS-1", op, {"x": t(2, 4, 2), "indices_or_sections": 2}
        for op in "hstack", "vstack", "dstack":
            yield "KERAS-1", op, {"xs": [t(2, 3), t(2, 3)]}
        for op in "space_to_depth", "depth_to_space":
            yield (
                "KERAS-1",
                op,
                {"x": t(1, 4, 2, 4), "block_size": 2, "data_format": "channels_first"},
            )
        for mode in "maximum minimum mean median linear_ramp".split():
            yield "LAYOUT-12", "pad", {"x": t(2, 3), "pad_width": [[1, 0], [2, 3]], "mode": mode}
        yield "KERAS-1", "array_split", {"x": t(7), "indices_or_sections": 3}
        yield "KERAS-1", "moveaxis", {"x": t(2, 3, 2), "source": [0, 1], "destination": [2, 0]}
        yield "KERAS-1", "roll", {"x": t(3, 4), "shift": [1, -5], "axis": [0, 1]}
        yield "KERAS-1", "rot90", {"array": t(2, 3), "k": 3}
        yield "KERAS-1", "repeat", {"x": t(2, 3), "repeats": ints(2, 0, 1), "axis": 1}
        yield "KERAS-1", "diagonal", {"x": t(2, 3, 4), "offset": -1, "axis1": 2, "axis2": 1}
        yield "KERAS-1", "append", {"x1": t(2, 2), "x2": t(3)}
        yield "KERAS-1", "meshgrid", {"x": [t(2), t(3)]}
        yield (
            "KERAS-1",
            "extract_sequences",
            {"x": t(8), "sequence_length": 3, "sequence_stride": 2},
        )
        yield "PATTERN-1", "rearrange", {"tensor": t(2, 6), "pattern": "b (h w) -> w (b h)", "h": 2}
        yield "KERAS-1", "vander", {"x": t(3), "N": 4}
        yield "KERAS-1", "logspace", {"start": t(2), "stop": t(2), "num": 3, "base": 2}
        yield "KERAS-1", "geomspace", {"start": t(2, low=0.5), "stop": t(2, low=0.5), "num": 4}

    yield from each_float(table)


def products():
    def table(t):
        for op in "inner", "vdot", "outer", "kron", "cross":
            yield "PRODUCT-1", op, {"x1": t(2, 3), "x2": t(2, 3)}
        yield "PRODUCT-1", "dot", {"x1": t(2, 3), "x2": t(2, 3, 2)}
        yield "PRODUCT-1", "tensordot", {"x1": t(2, 3, 4), "x2": t(4, 2), "axes": [[2, 0], [0, 1]]}
        yield "PRODUCT-1", "trace", {"x": t(3, 4), "offset": 1}
        yield "PRODUCT-1", "cdist", {"x": t(3, 4), "y": t(2, 4)}
        for mode in "valid", "same", "full":
            for first, second in (6, 4), (4, 7):
                yield "PRODUCT-1", "correlate", {"x1": t(first), "x2": t(second), "mode": mode}
        for subscripts, shapes in {
            "bqhd,bkhd->bhqk": [(2, 2, 2, 3), (2, 3, 2, 3)],
            "...ij,...kj": [(2, 1, 2, 3), (3, 2, 3)],
            "iij,jk,kl->li": [(2, 2, 3), (3, 2), (2, 4)],
            "ab, cd -> c": [(2, 3), (3, 2)],
        }.items():
            yield (
                "PATTERN-1",
                "einsum",
                {"subscripts": subscripts, "operands": [t(*s) for s in shapes]},
            )

    yield from each_float(table)


def networks():
    def table(t):
        x = t(1, 5, 4, 2)
        for options in {}, {"strides": 2, "padding": "same"}, {"dilation_rate": 2}:
            yield "CONV-4", "depthwise_conv", {"inputs": x, "kernel": t(2, 2, 2, 2), **options}
        for size, stride, padding, extra in [
            (3, 2, "same", None), (4, 3, "same", None), (2, 3, "valid", None), (2, 3, "same", None),
            (3, 2, "same", 0), (4, 2, "same", 1), (3, 2, "valid", 1),
        ]:  # fmt: skip
            options = {"strides": stride, "padding": padding, "output_padding": extra}
            yield (
                "CONV-4",
                "conv_transpose",
                {"inputs": t(1, 3, 2), "kernel": t(size, 1, 2), **options},
            )
        kernels = {"depthwise_kernel": t(2, 2, 2, 2), "pointwise_kernel": t(1, 1, 4, 3)}
        yield "CONV-4", "separable_conv", {"inputs": x, **kernels}
        for op in "adaptive_average_pool", "adaptive_max_pool":
            yield "CONV-4", op, {"inputs": x, "output_size": [3, 2]}
        window = {"kernel_size": 2, "padding": 1, "stride": 2}
        yield "CONV-4", "unfold", {"x": t(1, 2, 3, 3), **window}
        yield "CONV-4", "fold", {"x": t(1, 8, 4), "output_size": [3, 3], "kernel_size": 2}
        moments = {"mean": t(2), "variance": t(2, low=0.1), "axis": -1}
        yield (
            "NORM-3",
            "batch_normalization",
            {"x": t(3, 2), **moments, "offset": t(2), "scale": t(2)},
        )
        yield "NORM-3", "rms_normalization", {"x": t(2, 4), "scale": t(4)}
        yield "NORM-3", "layer_normalization", {"x": t(2, 4), "gamma": t(4), "rms_scaling": True}
        yield "NORM-3", "normalize", {"x": t(2, 4), "order": 3}
        heads = {"query": t(1, 3, 4, 2), "key": t(1, 3, 2, 2), "value": t(1, 3, 2, 3)}
        yield (
            "ATTENTION-1",
            "dot_product_attention",
            {**heads, "bias": t(4, 3, 3), "is_causal": True},
        )
        yield (
            "ATTENTION-1",
            "dot_product_attention",
            {**heads, "mask": np.array([True, False, True])},
        )
        for from_logits in False, True:
            given = {"output": t(2, 3, low=0.1, high=0.9), "from_logits": from_logits}
            for op in "binary_crossentropy", "categorical_crossentropy":
                yield "LOSS-1", op, {"target": t(2, 3, low=0, high=1), **given}
            yield "LOSS-1", "sparse_categorical_crossentropy", {"target": ints(2, -1), **given}
        yield "LOSS-1", "psnr", {"x1": t(5), "x2": t(5), "max_val": 4.0}

    def sequences(t):
        labels = {"target": ints(1, 1, 2, 2, 1, 0).reshape(2, 3), "target_length": ints(3, 2)}
        yield "CTC-1", "ctc_loss", {**labels, "output": t(2, 6, 3), "output_length": ints(6, 4)}
        for options in {}, {"strategy": "beam_search", "beam_width": 4, "top_paths": 2}:
            yield (
                "CTC-1",
                "ctc_decode",
                {"inputs": t(2, 6, 3), "sequence_lengths": ints(6, 4), **options},
            )

    yield from each_float(table)
    yield from each_float(sequences, ["float32", "float64"])


def refusals():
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
    for why, pattern in {
        "no-arrow": "a b",
        "lost-name": "a b -> a",
        "open-bracket": "a b -> (a b",
        "nested": "a b -> ((a b))",
        "two-unknowns": "a (b c) -> a b c",
    }.items():
        yield refusal("PATTERN-1", why, "rearrange", tensor=x, pattern=pattern)
    yield refusal("STAT-2", "above-one", "quantile", x=x, q=1.5)
    yield refusal("SEARCH-2", "negative", "bincount", x=ints(1, -1))
    yield refusal("SEARCH-1", "infinite-range", "histogram", x=tensor([0, INF], "float32"))
    yield refusal(
        "CTC-1",
        "no-such-label",
        "ctc_loss",
        target=ints(5)[None],
        output=x[None],
        target_length=ints(1),
        output_length=ints(2),
    )


FAMILIES = [
    functions,
    extremes,
    complexes,
    integers,
    statistics,
    arrangements,
    products,
    networks,
    refusals,
]
