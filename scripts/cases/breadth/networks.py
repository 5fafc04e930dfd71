"""Convolutions, normalisations and attention."""

import numpy as np

from ..case import refusal
from ..dtypes import FLOATS, float_info, tensor
from ..samples import INF, NAN, uniform
from .tables import FORMULAS, VALUES, Inputs, gradients, ints, jax, jnp, keras, table, values


def attention(
    query, key, value, bias=0.0, mask=True, is_causal=False, scale=None, attn_logits_soft_cap=None
):
    """JAX's own takes its softmax in float32. A query that sees nothing weighs all keys alike."""
    key, value = (jnp.repeat(x, query.shape[2] // key.shape[2], 2) for x in (key, value))
    scores = jnp.einsum("bqhd,bkhd->bhqk", query, key) * (scale or query.shape[3] ** -0.5)
    if attn_logits_soft_cap:
        scores = jnp.tanh(scores / attn_logits_soft_cap) * attn_logits_soft_cap
    seen = (mask != 0) & (bias > -INF) & (np.tri(*scores.shape[2:], dtype=bool) | (not is_causal))
    weights = jax.nn.softmax(jnp.where(seen, scores + bias, np.finfo(float).min))
    return jnp.einsum("bhqk,bkhd->bqhd", weights, value)


def adaptive(combine):
    """CONV-4, on (batch, height, width, channels)."""

    def pool(inputs, output_size):
        for axis, n in enumerate(output_size, 1):
            length = inputs.shape[axis]
            spans = [np.arange(i * length // n, -(-(i + 1) * length // n)) for i in range(n)]
            inputs = np.stack([combine(inputs.take(span, axis), axis) for span in spans], axis)
        return inputs

    return pool


def fold(x, output_size, kernel_size, dilation=1, padding=0, stride=1):
    """Keras's spreads one NaN over the whole image."""
    side = output_size[0] + 2 * padding
    taps = dilation * np.arange(kernel_size)[:, None]
    at = taps + np.arange(0, side - taps.max(), stride)
    image = np.zeros((len(x), x.shape[1] // kernel_size**2, side, side), x.dtype)
    terms = x.reshape(*image.shape[:2], kernel_size, kernel_size, at.shape[1], at.shape[1])
    np.add.at(image, (..., at[:, None, :, None], at[:, None]), terms)
    return image[..., padding : side - padding, padding : side - padding]


def in_float64(op):
    """For small integers, of which Keras takes none."""

    def call(**args):
        wide = {
            k: jnp.asarray(x, float) if isinstance(x, np.ndarray) else x for k, x in args.items()
        }
        return getattr(keras.ops, op)(**wide)

    return call


FORMULAS["dot_product_attention"] = attention
FORMULAS["normalize"] = lambda x, axis=-1, order=2, epsilon=1e-7: (
    x
    / jnp.maximum(
        (abs(x) ** order).sum(axis and tuple(np.atleast_1d(axis)), keepdims=True) ** (1 / order),
        epsilon,
    )
)
VALUES |= {
    "adaptive_average_pool": adaptive(np.mean),
    "adaptive_max_pool": adaptive(np.max),
    "fold": fold,
}
VALUES |= {
    op: in_float64(op) for op in "depthwise_conv separable_conv conv_transpose unfold".split()
}


@table("CONV-4", "int32", keeps=True)
def convolutions(t):
    for options in {}, {"strides": 2, "padding": "same"}, {"dilation_rate": 2}:
        yield "depthwise_conv", {"inputs": t(1, 5, 4, 2), "kernel": t(2, 2, 2, 2), **options}
    for options in (
        {"strides": 2, "padding": "same"},
        {"dilation_rate": 2, "data_format": "channels_first"},
    ):
        kernels = {"depthwise_kernel": t(2, 3, 2), "pointwise_kernel": t(1, 6, 2)}
        yield "separable_conv", {"inputs": t(1, 3, 3), **kernels, **options}


@table("CONV-4", "int32", ["float32"], ["bfloat16", "float32"], keeps=True)
def transposed(t):
    for size, stride, padding, extra in [
        (3, 2, "same", None), (4, 3, "same", None), (2, 3, "valid", None), (2, 3, "same", None),
        (3, 2, "same", 0), (4, 2, "same", 1), (3, 2, "valid", 1),
    ]:  # fmt: skip
        options = {"strides": stride, "padding": padding, "output_padding": extra}
        yield "conv_transpose", {"inputs": t(1, 3, 2), "kernel": t(size, 1, 2), **options}


@table("CONV-4", "int8 int32 int64 ties nan infinities empty", keeps=True)
def windows(t):
    yield "adaptive_max_pool", {"inputs": t(1, 5, 4, 2), "output_size": [3, 2]}
    if t.kind == "empty":
        return
    for window in {"stride": 2, "padding": 1}, {"dilation": 2}:
        places = 4 if "stride" in window else 1
        if t.kind not in ("nan", "infinities"):
            yield "unfold", {"x": t(1, 2, 3, 3), "kernel_size": 2, **window}
        yield "fold", {"x": t(1, 8, places), "output_size": [3, 3], "kernel_size": 2, **window}


@table("CONV-4", "int32 uint8 ties nan infinities huge empty")
def averages(t):
    yield "adaptive_average_pool", {"inputs": t(1, 5, 4, 2), "output_size": [3, 2]}


@table("NORM-3", "int32 uint8 ties nan huge tiny empty")
def normalisations(t):
    weights = Inputs(t.dtype if t.dtype in FLOATS else "float32")
    moments = {"mean": weights(2), "variance": weights(2, low=0.1), "axis": -1}
    yield (
        "batch_normalization",
        {"x": t(3, 2), **moments, "offset": weights(2), "scale": weights(2)},
    )
    yield "rms_normalization", {"x": t(2, 4), "scale": weights(4)}
    yield "normalize", {"x": t(2, 4), "order": 2 + len(t.kind) % 2}


@table("NORM-3", "timestamps huge", ["float32", "huge"], ["float32"])
def whole_tensors(t):
    yield "normalize", {"x": t(2, 3), "axis": None}
    yield "rms_normalization", {"x": t(2, 3), "axis": None}
    yield "layer_normalization", {"x": t(2, 4)}
    if t.dtype == "float32":
        yield (
            "layer_normalization",
            {"x": t(2, 4), "gamma": uniform("float32", 4), "rms_scaling": True},
        )


def heads(t, queries=3, keys=3):
    return {"query": t(2, queries, 4, 2), "key": t(2, keys, 2, 2), "value": t(2, keys, 2, 1)}


@table("ATTENTION-1")
def attending(t):
    op = "dot_product_attention"
    yield op, {**heads(t), "bias": t(4, 3, 3), "is_causal": True}
    yield op, {**heads(t), "mask": np.array([True, False, True])}
    yield op, {**heads(t), "scale": 0.75, "attn_logits_soft_cap": 1.5}


def masked_attention():
    def both(label, dtype, args, like=None):
        yield values("ATTENTION-1", label, op, dtype, args, like=like)
        yield gradients("ATTENTION-1", label, op, dtype, args, like)

    op = "dot_product_attention"
    seen = np.array([[0, 1, 1], [1, 1, 0]], bool)
    for dtype in "float16", "float32", "float64":
        t = Inputs(dtype)
        bias = np.where(seen, t(2, 3), -INF).astype(dtype)[:, None, None]
        blind = np.where(np.tri(3, k=-1), t(3, 3), -INF).astype(dtype)
        for label, masks in {
            "left-padding": {"bias": bias, "is_causal": True},
            "blind-by-bias": {"bias": blind},
            "blind-by-both": {"bias": bias, "mask": np.eye(3, dtype="int32")},
            "by-head": {"mask": uniform("bool", (4, 1, 3))},
        }.items():
            yield from both(f"{label}-{dtype}", dtype, heads(t) | masks)
        for label, masks in {
            "mask": {"mask": seen[:, None, None], "attn_logits_soft_cap": 2.0},
            "bias": {"bias": bias},
        }.items():
            clean = heads(t)
            junk = {
                k: np.where(seen[..., None, None], clean[k], v).astype(dtype)
                for k, v in (("key", NAN), ("value", INF))
            }
            yield from both(f"padding-by-{label}-{dtype}", dtype, clean | junk | masks, clean)
    t = Inputs("float32")
    clean = heads(t, queries=2)
    junk = {k: np.where(ints(0, 0, 1)[:, None, None], NAN, clean[k]) for k in ("key", "value")}
    yield from both("unwritten-cache", "float32", clean | junk | {"is_causal": True}, clean)
    # The lowest float is still a score, so the later keys stay hidden.
    lowest = tensor([float_info("float32").min, 0, 0], "float32")
    yield values(
        "ATTENTION-1", "lowest-bias", op, "float32", heads(t) | {"bias": lowest, "is_causal": True}
    )
    for why, masks in {
        "additive-mask": {"mask": tensor([0, 0, -1e9], "float32")},
        "additive-mask-of-zeros": {"mask": tensor([0, 0, 0], "float32")},
        "additive-integer-mask": {"mask": ints(0, 0, -10_000)},
        "bools-as-bias": {"bias": seen[0]},
    }.items():
        yield refusal("ATTENTION-1", why, op, **heads(t), **masks)


FAMILIES = [convolutions, transposed, windows, averages, normalisations, whole_tensors, attending]
FAMILIES += [masked_attention]
