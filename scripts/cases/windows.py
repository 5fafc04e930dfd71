"""conv, max_pool and average_pool, by a plain visit to each window."""

import math
from itertools import product

import numpy as np

from .arithmetic import any_zero
from .case import case, oracle, refusal
from .dtypes import ALL, FLOATS, HALVES, INTEGERS, ORDERED, dtype_of, float_of, tensor
from .exact import cast, precise, rounded, summed
from .promotion import promote, require
from .reductions import absolute_average, average, peak
from .samples import INF, NAN, among_edges, choice, counting, randint, uniform, wide


def per_axis(value, rank):
    return [value] * rank if isinstance(value, int) else value


def taps(length, size, stride, dilation, padding):
    """For each window on one axis, the (tap, place) pairs that fall inside the input."""
    span = (size - 1) * dilation + 1
    count, before = (length - span) // stride + 1, 0
    if padding == "same":
        count = -(-length // stride)
        before = max(0, (count - 1) * stride + span - length) // 2
    return [
        [(t, p) for t in range(size) if 0 <= (p := i * stride - before + t * dilation) < length]
        for i in range(count)
    ]


def over_windows(visit, x, channels, size, strides, padding, data_format, dilation_rate=1):
    """Calls visit with each window's list of (tap, channel values), for a row of the result."""
    x = np.moveaxis(x, 1, -1) if data_format == "channels_first" else x
    rank = x.ndim - 2
    settings = [per_axis(value, rank) for value in (size, strides, dilation_rate)]
    axes = [taps(*axis, padding) for axis in zip(x.shape[1:-1], *settings)]
    rows = [
        visit([(tap, image[place]) for tap, place in (zip(*pairs) for pairs in product(*window))])
        for image in x
        for window in product(*axes)
    ]
    result = np.array(rows, object).reshape(len(x), *map(len, axes), channels or x.shape[-1])
    return np.moveaxis(result, -1, 1) if data_format == "channels_first" else result


@oracle
def conv(inputs, kernel, strides=1, padding="valid", data_format="channels_last", dilation_rate=1):
    dtype = require(require(promote(inputs, kernel), ORDERED), INTEGERS + FLOATS, "CONV-1")
    *size, depth, outputs = kernel.shape
    groups = inputs.shape[1 if data_format == "channels_first" else -1] // depth

    def convolve(x, weights):
        def output(window, o):
            first = o // (outputs // groups) * depth
            return sum(v[first : first + depth] @ weights[tap][:, o] for tap, v in window)

        def visit(window):
            return [output(window, o) for o in range(outputs)]

        return over_windows(visit, x, outputs, size, strides, padding, data_format, dilation_rate)

    x, weights = precise(cast(inputs, dtype)), precise(cast(kernel, dtype))
    terms = math.prod(size) * depth
    return summed(convolve(x, weights), convolve(abs(x), abs(weights)), terms, dtype)


def pooled(function, x, pool_size, strides=None, padding="valid", data_format="channels_last"):
    def visit(window):
        return [function(list(channel)) for channel in zip(*(values for _, values in window))]

    strides = strides or pool_size
    return over_windows(visit, precise(x), None, pool_size, strides, padding, data_format)


@oracle
def max_pool(inputs, **options):
    dtype = require(dtype_of(inputs), ORDERED)
    return any_zero(rounded(pooled(peak, inputs, **options), dtype))


@oracle
def average_pool(inputs, **options):
    x = cast(inputs, float_of(require(dtype_of(inputs), ORDERED)))
    terms = math.prod(per_axis(options["pool_size"], x.ndim - 2))
    means = [pooled(function, x, **options) for function in (average, absolute_average)]
    return summed(*means, terms, dtype_of(x))


FORMATS = ["channels_last", "channels_first"]
PADDINGS = ["valid", "same"]
EXTENTS = {1: [9], 2: [5, 6], 3: [3, 4, 5]}
TURNS = ["float32", "float32", "int32", "float64", "float32", "bfloat16", "uint8"]


def image(dtype, rank, channels, data_format):
    x = uniform(dtype, [2 if rank == 1 else 1, *EXTENTS[rank], channels])
    return np.moveaxis(x, -1, 1) if data_format == "channels_first" else x


def convolutions():
    for dtype in ALL:
        inputs, kernel = wide(dtype, (1, 3, 4, 2)), wide(dtype, (2, 2, 2, 2))
        yield case("CONV-1", dtype, "conv", inputs=inputs, kernel=kernel)
    for dtype, rank in product(INTEGERS + FLOATS, [1, 3]):
        inputs, kernel = wide(dtype, (1, *[3] * rank, 2)), wide(dtype, (*[2] * rank, 1, 2))
        args = {"inputs": inputs, "kernel": kernel, "strides": 2, "padding": "same"}
        yield case("CONV-1 CONV-3", f"{dtype}-{rank}d-groups", "conv", **args)
    grouped = {"groups": (2, 4, 2), "depthwise-dilation": (1, 2, 4)}
    variants = ["plain", "strides", "dilation", "strides-dilation", *grouped]
    for rank, data_format, padding, variant in product(EXTENTS, FORMATS, PADDINGS, variants):
        dtype = choice(TURNS)
        depth, channels, outputs = grouped.get(variant, (2, 2, 2))
        options = {"padding": padding, "data_format": data_format}
        if "strides" in variant:
            options["strides"] = choice([2, [3, 1, 2][:rank]])
        if "dilation" in variant:
            options["dilation_rate"] = choice([2, [2, 1, 2][:rank]])
        size = [2] + [randint(1, 2) for _ in range(2)] if rank == 3 else [choice([2, 3]), 2][:rank]
        inputs = image(dtype, rank, channels, data_format)
        kernel = uniform(dtype, [*size, depth, outputs])
        rule = "CONV-1 CONV-2 WINDOW-1" + (" CONV-3" if depth < channels else "")
        label = f"{rank}d-{data_format}-{padding}-{variant}"
        yield case(rule, label, "conv", inputs=inputs, kernel=kernel, **options)


def convolution_edges():
    for label, (shape, size, options) in {
        "pointwise": ((1, 2, 3, 9), (1, 1, 9, 5), {}),
        "kernel-fills-input": ((2, 3, 3, 2), (3, 3, 2, 3), {}),
        "kernel-past-input-same": ((1, 2, 1), (6, 1, 2), {"padding": "same"}),
        "stride-past-kernel-same": ((1, 8, 1), (2, 1, 1), {"strides": 5, "padding": "same"}),
        "no-window-fits": ((1, 2, 1), (3, 1, 2), {}),
        "empty-batch": ((0, 4, 4, 1), (2, 2, 1, 3), {}),
        "empty-image-same": ((1, 0, 4, 1), (2, 2, 1, 3), {"padding": "same"}),
    }.items():
        inputs, kernel = uniform("float32", shape), uniform("float32", size)
        yield case("CONV-1 WINDOW-1", label, "conv", inputs=inputs, kernel=kernel, **options)
    for left, right in ("uint8", "float32"), ("uint8", "int8"), ("bool", "int8"):
        inputs, kernel = wide(left, (1, 4, 2)), wide(right, (2, 2, 1))
        yield case("CONV-1 PROMOTE-1", f"{left}-{right}", "conv", inputs=inputs, kernel=kernel)
    for dtype in HALVES:
        ones = tensor([[[1] * 700] * 3], dtype)
        yield case("HALF-1", f"{dtype}-long", "conv", inputs=ones, kernel=ones.reshape(3, 700, 1))
    inputs = tensor([1, NAN, 2, 3, INF, 4, 5], "float32").reshape(1, 7, 1)
    kernel = tensor([0, 2], "float32").reshape(2, 1, 1)
    for rate in 1, 2:
        args = {"inputs": inputs, "kernel": kernel, "dilation_rate": rate}
        yield case("CONV-1", f"specials-dilation-{rate}", "conv", **args)
    line = (1, 5, 2)
    for rule, label, shape, size, options in [
        ("CONV-1", "no-spatial-axes", (1, 2), (2, 1), {}),
        ("CONV-1", "four-spatial-axes", (1,) * 6, (1,) * 6, {}),
        ("CONV-1", "kernel-of-another-rank", line, (1, 1, 2, 1), {}),
        ("CONV-2", "zero-stride", line, (2, 2, 1), {"strides": 0}),
        ("CONV-2", "negative-dilation", line, (2, 2, 1), {"dilation_rate": -1}),
        ("CONV-2", "too-many-strides", line, (2, 2, 1), {"strides": [1, 1]}),
        ("CONV-3", "channels-not-a-multiple", (1, 5, 3), (2, 2, 2), {}),
        ("CONV-3", "groups-do-not-divide-outputs", line, (2, 1, 3), {}),
        ("WINDOW-1", "kernel-far-past-input", line, (7, 2, 1), {}),
        ("WINDOW-1", "dilated-far-past-input", line, (3, 2, 1), {"dilation_rate": 2**30}),
    ]:
        yield refusal(rule, label, "conv", inputs=counting(shape), kernel=counting(size), **options)


def pools():
    for op, rule in ("max_pool", "POOL-1"), ("average_pool", "POOL-2"):
        same = {"pool_size": 2, "padding": "same"}
        for dtype in ALL:
            yield case(rule, dtype, op, inputs=wide(dtype, (1, 3, 5, 2)), **same)
        for dtype, rank in product(FLOATS, EXTENTS):
            inputs = among_edges(dtype, (1, *[5, 2, 2][:rank], 3))
            inputs[0, -1, ..., 0] = -INF
            if op == "average_pool":
                inputs[np.isfinite(inputs)] = 1
            yield case(rule, f"{dtype}-{rank}d-specials", op, inputs=inputs, **same)
        for dtype in "int8", "int64", "float32":
            inputs = uniform(dtype, (1, 3, 1), -9, -1)
            yield case(rule, f"{dtype}-padding-never-counts", op, inputs=inputs, **same)
        for rank, data_format, padding in product(EXTENTS, FORMATS, PADDINGS):
            windows = {"square": {"pool_size": 2}, "overlapping": {"pool_size": 3, "strides": 2}}
            windows["uneven"] = {"pool_size": [2, 1, 4][:rank], "strides": [3, 2, 1][:rank]}
            for name, window in windows.items():
                inputs = image(choice(TURNS), rank, 2, data_format)
                options = window | {"padding": padding, "data_format": data_format}
                label = f"{rank}d-{data_format}-{padding}-{name}"
                yield case(f"{rule} WINDOW-1", label, op, inputs=inputs, **options)
        for label, (shape, options) in {
            "defaults": ((2, 4, 5, 1), {"pool_size": 2}),
            "size-one": ((1, 3, 2), {"pool_size": 1}),
            "window-past-input-same": (
                (1, 3, 1),
                {"pool_size": 8, "strides": 1, "padding": "same"},
            ),
            "no-window-fits": ((1, 2, 1), {"pool_size": 3}),
            "empty-batch": ((0, 4, 2), {"pool_size": 2}),
            "no-channels": ((1, 4, 0), {"pool_size": 2}),
        }.items():
            yield case(f"{rule} WINDOW-1", label, op, inputs=uniform("float32", shape), **options)
        for label, (shape, options) in {
            "no-spatial-axes": ((2, 2), {"pool_size": 1}),
            "four-spatial-axes": ((1,) * 6, {"pool_size": 1}),
            "zero-size": ((1, 4, 1), {"pool_size": 0, "strides": 1}),
            "zero-stride": ((1, 4, 1), {"pool_size": 2, "strides": 0}),
            "too-many-sizes": ((1, 4, 1), {"pool_size": [2, 2]}),
            "window-far-past-input": ((1, 2, 1), {"pool_size": 4, "strides": 1}),
        }.items():
            yield refusal(rule, label, op, inputs=counting(shape), **options)
    inputs = tensor([60000] * 4, "float16").reshape(1, 2, 2, 1)
    yield case("HALF-1", "float16-passes-its-range", "average_pool", inputs=inputs, pool_size=2)


FAMILIES = [convolutions, convolution_edges, pools]
