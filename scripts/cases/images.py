"""Operations on images."""

from fractions import Fraction
from itertools import product

import jax.scipy.ndimage
import numpy as np

from .case import known, refusal
from .dtypes import FLOATS, INTEGERS, limits, tensor
from .numerics_oracle import FORMULAS, Program, far, formula, jnp, keras, scaled
from .samples import INF, NAN, bit_patterns, uniform, wide

MODES = "constant nearest wrap mirror reflect".split()
FIRST = {"data_format": "channels_first"}
KEY = tensor([0, 7], "uint32")
CORNERS = tensor([[0, 0], [3, 0], [3, 2], [0, 2]], "float64")


def channels_last(function):
    """Gives a function of a channels-last batch the other layouts."""

    def in_any_layout(images, data_format="channels_last", **options):
        batch = images if images.ndim == 4 else images[None]
        if data_format == "channels_last":
            result = function(batch, **options)
        else:
            result = jnp.moveaxis(function(jnp.moveaxis(batch, 1, 3), **options), 3, 1)
        return result if images.ndim == 4 else result[0]

    return in_any_layout


@formula("image.sobel_edges")
@channels_last
def sobel_edges(images):
    """Keras mirrors the border on TensorFlow, but not on JAX."""
    mirrored = jnp.pad(images, [(0, 0), (1, 1), (1, 1), (0, 0)], "reflect")
    return keras.ops.image.sobel_edges(mirrored)[:, 1:-1, 1:-1]


def warped(images, rows, columns, interpolation="bilinear", fill_mode="constant", fill_value=0.0):
    """Each image at its own coordinates."""
    order = int(interpolation == "bilinear")
    plane = lambda x, *at: jax.scipy.ndimage.map_coordinates(x, at, order, fill_mode, fill_value)
    places = (jnp.broadcast_to(at, images.shape[:3]) for at in (rows, columns))
    return jax.vmap(jax.vmap(plane, (2, None, None), 2))(images, *places)


@formula("image.affine_transform")
@channels_last
def affine_transform(images, transform, **options):
    """Keras divides by the last two numbers on TensorFlow, but not on JAX."""
    y, x = np.indices(images.shape[1:3])
    t = transform.reshape(-1, 8).T[..., None, None]
    column, row = ((t[i] * x + t[i + 1] * y + t[i + 2]) / (t[6] * x + t[7] * y + 1) for i in (0, 3))
    return warped(images, row, column, **options)


@formula("image.perspective_transform")
def perspective_transform(images, start_points, end_points, **options):
    """Keras rounds the points to float32."""
    points = (x.reshape(-1, 4, 2) for x in (start_points, end_points))
    transform = keras.src.backend.image.compute_homography_matrix(*points)
    return affine_transform(images, transform=transform, **options)


@formula("image.elastic_transform")
@channels_last
def elastic_transform(images, key, alpha, sigma, fill_mode="reflect", **options):
    noise = jax.random.normal(key, (*images.shape[:3], 2), float)
    size = int(6 * sigma) | 1
    shifts = keras.ops.image.gaussian_blur(noise, (size, size), (sigma, sigma), "channels_last")
    places = np.indices(images.shape[1:3])[:, None] + jnp.moveaxis(shifts, 3, 0) * alpha * sigma
    return warped(images, *places, fill_mode=fill_mode, **options)


@formula("image.gaussian_blur")
def gaussian_blur(images, data_format="channels_last", **options):
    return keras.ops.image.gaussian_blur(images, data_format=data_format, **options)


FORMULAS["image.map_coordinates"] = lambda coordinates, **args: keras.ops.image.map_coordinates(
    coordinates=jnp.stack(jnp.broadcast_arrays(*coordinates)), **args
)

RULES = dict.fromkeys(["resize", "scale_and_translate"], "IMAGE-2")
RULES |= dict.fromkeys(["map_coordinates", "affine_transform"], "IMAGE-3")
RULES |= dict.fromkeys(["perspective_transform", "elastic_transform"], "IMAGE-3")
NAMES = {"ssim": "image1", "map_coordinates": "inputs", "extract_patches_3d": "volumes"}
MOVES = "pad_images", "crop_images", "extract_patches", "extract_patches_3d"
WARPS = "map_coordinates", "affine_transform", "perspective_transform", "elastic_transform"


def call(op, x, **options):
    return Program(
        RULES.get(op, "IMAGE-1"), "image." + op, **{NAMES.get(op, "images"): x}, **options
    )


def between(*shape, low, high):
    return uniform("float64", shape, low, high)


def usual(x):
    """A call of each operation on a batch of three channels, or on what it takes instead."""
    sides = lambda noun: {f"{side}_{noun}": 1 for side in ("top", "left", "right")}
    for op in "rgb_to_grayscale", "rgb_to_hsv", "hsv_to_rgb", "gaussian_blur", "sobel_edges":
        yield op, call(op, x)
    moves = {"scale": tensor([0.7], "float64"), "translation": tensor([0.4], "float64")}
    moves |= {"output_shape": [*x.shape[:2], 3, x.shape[3]], "spatial_dims": [2], "method": "cubic"}
    projection = np.concatenate([between(6, low=0.1, high=0.9), between(2, low=0, high=0.05)])
    points = {"start_points": CORNERS, "end_points": CORNERS + between(4, 2, low=-0.4, high=0.4)}
    for op, options in {
        "pad_images": sides("padding") | {"target_height": 5},
        "crop_images": sides("cropping") | {"target_height": 2},
        "extract_patches": {"size": 2},
        "ssim": {"image2": x[:, ::-1].copy(), "filter_size": 3},
        "resize": {"size": [4, 3]},
        "scale_and_translate": moves,
        "affine_transform": {"transform": projection},
        "perspective_transform": points,
        "elastic_transform": {"key": KEY, "alpha": 2.0, "sigma": 0.5},
    }.items():
        yield op, call(op, x, **options)
    yield "extract_patches_3d", call("extract_patches_3d", x[..., None], size=2)
    if len(x):
        places = between(2, 5, low=-1, high=3)
        yield (
            "map_coordinates",
            call("map_coordinates", x[0, ..., 0].copy(), coordinates=places, order=1),
        )


def halves_away(x):
    return np.trunc(x + np.copysign(0.5, x))


def every_dtype():
    for dtype in FLOATS:
        for op, program in usual(uniform(dtype, (1, 3, 4, 3), 0.05, 0.95)):
            yield program.values(dtype)
            # Other arguments are float64, but get gradients that are no finer than the images.
            wrt = [] if dtype == "float64" else [next(iter(program.args))]
            yield program.gradients(dtype, *wrt)
    for dtype in "uint8", "int16", "int32", "int64":
        for op, program in usual(uniform(dtype, (1, 3, 4, 3), -200, 255)):
            if "hsv" in op:
                yield refusal("IMAGE-1", dtype, program.op, **program.args)
            elif op in MOVES + WARPS + ("rgb_to_grayscale",):
                yield program.values(dtype, dtype=dtype, expected=halves_away(program.evaluate({})))
            else:
                yield program.values(dtype)


def batches():
    x = uniform("float32", (2, 3, 4, 3), 0.05, 0.95)
    for (op, program), (_, empty) in zip(usual(x), usual(x[:0])):
        yield program.values("batch")
        yield empty.values("empty-batch", expected=program.evaluate({})[:0])
    for op, program in usual(x[:1]):
        if op in ("map_coordinates", "scale_and_translate"):
            continue
        images = [
            name for name in ("images", "image1", "image2", "volumes") if name in program.args
        ]
        batch = program.args
        program.args = (
            batch | {name: np.moveaxis(batch[name], -1, 1).copy() for name in images} | FIRST
        )
        yield program.values("channels-first")
        if op != "sobel_edges":
            program.args = batch | {name: batch[name][0] for name in images}
            yield program.values("one-image")
    for dtype, sign in product(("float32", "float64"), (1, -1)):
        for op, program in usual(scaled(uniform(dtype, (1, 3, 4, 3), 1, 2), sign * far(dtype))):
            if "hsv" not in op and op != "ssim":
                yield program.values(f"{dtype}-times-2-to-{sign * far(dtype)}")


def colours():
    pure = [[0, 0, 0], [1, 1, 1], [0.5, 0.5, 0.5], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0]]
    pure += [[0, 1, 1], [1, 0, 1], [1, 0, 2.0**-10], [2.0**-10, 0, 0]]
    hues = [[h, s, 0.75] for h in (0, 1, 0.5, 1 / 6, -0.25, 2.125) for s in (0, 1)]
    for dtype in FLOATS:
        yield call("rgb_to_hsv", tensor([pure], dtype)).values(f"pure-{dtype}")
        yield call("hsv_to_rgb", tensor([hues], dtype)).values(f"round-the-circle-{dtype}")
    yield call("rgb_to_hsv", uniform("float32", (2, 2, 3), 0, 255)).values("up-to-255", each=64)
    gaps = tensor([[[NAN, 0, 0], [0, INF, 0], [1, 1, 1]]], "float32")
    yield call("rgb_to_grayscale", gaps).values("not-finite")
    for dtype in INTEGERS:
        x = np.concatenate(
            [wide(dtype, (1, 4, 3)), tensor([[[end] * 3 for end in limits(dtype)]], dtype)], 1
        )
        exact = x.astype(object) @ [Fraction(w, 10000) for w in (2989, 5870, 1140)]
        nearest = ((exact + Fraction(1, 2)) // 1).astype(dtype)[..., None]
        yield known("IMAGE-1", f"whole-range-{dtype}", "image.rgb_to_grayscale", nearest, images=x)


def moves():
    for dtype in "uint64", "bfloat16", "complex64", "bool":
        x = bit_patterns(dtype, (1, 3, 4, 3))
        places = np.arange(1, x.size + 1).reshape(x.shape).astype(float)
        table = np.concatenate([np.zeros(1, x.dtype), x.ravel()])
        for op, program in usual(places):
            if op in MOVES:
                moved = table[np.asarray(program.evaluate({}), int)]
                name, like = next(iter(program.args.items()))
                args = program.args | {name: x.reshape(like.shape)}
                yield known("IMAGE-1", f"bits-{dtype}", program.op, moved, **args)
    x = uniform("float32", (5, 5, 1))
    for label, options in {
        "same": {"size": 2, "padding": "same"},
        "strided": {"size": [3, 2], "strides": [1, 2], "padding": "same"},
        "dilated": {"size": 2, "strides": 1, "dilation_rate": 2},
    }.items():
        yield from call("extract_patches", x, **options).both(label)
    volumes = uniform("float32", (3, 3, 2, 2))
    yield from call("extract_patches_3d", volumes, size=[2, 1, 2], padding="same").both("same")


def filters():
    for dtype in "float32", "float64":
        x = uniform(dtype, (4, 5, 1), 0, 1)
        for label, size, sigma in (
            ("even", [3, 4], [0.6, 1.5]),
            ("past-the-image", [9, 1], [2.0, 1.0]),
        ):
            yield from call("gaussian_blur", x, kernel_size=size, sigma=sigma).both(
                f"{label}-{dtype}"
            )
        yield call("ssim", x, image2=x, filter_size=4).values(f"equal-{dtype}")
        options = {"max_val": 255.0, "filter_size": 3, "filter_sigma": 0.8, "k1": 0.02, "k2": 0.05}
        yield from call("ssim", x * 255, image2=x[::-1] * 200, **options).both(f"options-{dtype}")
        yield call("sobel_edges", x[None, :1]).values(f"one-row-{dtype}")
        flat = np.full((1, 2, 3, 1), np.finfo(dtype).max, dtype)
        yield call("sobel_edges", flat).values(f"flat-{dtype}", expected=np.zeros((1, 2, 3, 1, 2)))
    for dtype in "int32", "uint32", "int64", "uint64":
        detail = uniform(dtype, (1, 3, 3, 1), 0, 9)
        expected = call("sobel_edges", detail).evaluate({})
        high = detail + tensor(limits(dtype)[1] - 9, dtype)
        yield call("sobel_edges", high).values(f"high-level-{dtype}", expected=expected)


def resampling():
    for dtype in "float32", "float64":
        x = uniform(dtype, (5, 7, 1))
        for method, antialias in product(
            "nearest bilinear bicubic lanczos3 lanczos5".split(), (False, True)
        ):
            label = f"{method}-{'antialiased-' * antialias}{dtype}"
            yield from call(
                "resize", x, size=[8, 3], interpolation=method, antialias=antialias
            ).both(label)
        for method, scale in product(["linear", "lanczos3"], [0.4, 2.5, -1.0]):
            moves = {
                "scale": tensor([scale], dtype),
                "translation": tensor([0.3 if scale > 0 else 3.3], dtype),
            }
            options = {"output_shape": [4, 7, 1], "spatial_dims": [0], "method": method, **moves}
            yield call("scale_and_translate", x, **options).values(f"{method}-by-{scale}-{dtype}")
    for dtype, fit in product(("float32", "uint8"), ("crop", "pad")):
        x = uniform(dtype, (2, 6, 1), 0, 255)
        options = {f"{fit}_to_aspect_ratio": True, "fill_value": -0.5}
        yield call("resize", x, size=[3, 3], **options).values(f"{fit}-{dtype}")
    yield call("resize", tensor([[[3]]], "float32"), size=[2, 3], interpolation="bicubic").values(
        "one-pixel"
    )
    labels = wide("int64", (2, 3, 1))
    doubled = labels.repeat(2, 0).repeat(2, 1)
    yield known(
        "IMAGE-2",
        "labels",
        "image.resize",
        doubled,
        images=labels,
        size=[4, 6],
        interpolation="nearest",
    )


def warps():
    for mode, order in product(MODES, (0, 1)):
        x, options = uniform("float32", (3, 4)), {"fill_mode": mode, "fill_value": 0.5}
        places = np.concatenate([between(2, 4, low=-6, high=9), between(2, 3, low=-1, high=3)], 1)
        program = call(
            "map_coordinates", x, coordinates=places.astype("float32"), order=order, **options
        )
        yield from program.both(f"{mode}-{order}")
        options["interpolation"] = "bilinear" if order else "nearest"
        transforms = np.concatenate([between(2, 6, low=-1.5, high=1.5), np.zeros((2, 2))], 1)
        images = uniform("float32", (2, 3, 4, 1))
        yield call("affine_transform", images, transform=transforms, **options).values(
            f"{mode}-{order}"
        )
        noise = {"key": KEY, "alpha": 6.0, "sigma": 0.5}
        yield call("elastic_transform", images, **noise, **options).values(f"{mode}-{order}")
    axes = [tensor([[0], [2]], "int32"), tensor([0.5, 1.25, 3], "float32")]
    yield call("map_coordinates", x, coordinates=axes, order=1).values("list")
    yield refusal(
        "IMAGE-3", "short-list", "image.map_coordinates", inputs=x, coordinates=axes[:1], order=1
    )
    yield call(
        "map_coordinates",
        uniform("float32", (2, 3, 2)),
        coordinates=between(3, 2, 2, low=0, high=1),
        order=1,
    ).values("volume")
    for order in 0, 1:
        args = {"inputs": tensor([1, 2], "float32"), "order": order, "fill_value": 7.0}
        beyond = tensor([[INF, -INF, 1e30, NAN]], "float32")
        yield known(
            "IMAGE-3",
            f"not-finite-{order}",
            "image.map_coordinates",
            tensor([7, 7, 7, NAN], "float32"),
            coordinates=beyond,
            **args,
        )


def labels():
    """Integers that no float32 holds, and in 64 bits no float64."""
    identity = {
        "affine_transform": {"transform": tensor([1, 0, 0, 0, 1, 0, 0, 0], "float32")},
        "elastic_transform": {"key": KEY, "alpha": 0.0, "sigma": 0.5},
    }
    for dtype in "int32", "uint32", "int64", "uint64":
        x = wide(dtype, (3, 4, 1))
        for (op, options), how in product(identity.items(), ("nearest", "bilinear")):
            yield known(
                "IMAGE-3",
                f"{how}-labels-{dtype}",
                "image." + op,
                x,
                images=x,
                interpolation=how,
                **options,
            )
        shift = {
            "start_points": CORNERS,
            "end_points": CORNERS + [1, 0],
            "interpolation": "nearest",
        }
        moved = np.concatenate([np.full((3, 1, 1), 9, dtype), x[:, :-1]], 1)
        yield known(
            "IMAGE-3",
            f"labels-{dtype}",
            "image.perspective_transform",
            moved,
            images=x,
            fill_value=9.0,
            **shift,
        )
    for dtype in INTEGERS:
        # Near each end of the range, with a half that rounds away from 0.
        least, greatest = limits(dtype)
        x = tensor([greatest - 9, greatest - 1, greatest, least, least + 1], dtype)
        expected = tensor([greatest - 7, greatest, least if least else 1, least + 1], dtype)
        places = tensor([[0.25, 1.5, 3.5, 4]], "float32")
        yield known(
            "IMAGE-3",
            f"halves-{dtype}",
            "image.map_coordinates",
            expected,
            inputs=x,
            coordinates=places,
            order=1,
        )


FAMILIES = [every_dtype, batches, colours, moves, filters, resampling, warps, labels]
