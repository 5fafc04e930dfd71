"""Linear algebra, Fourier transforms and images."""

import numpy as np

from . import numerics_oracle  # noqa: F401 (it registers its oracles)
from .case import known, refusal
from .dtypes import tensor
from .keras_oracle import cases, each_float
from .samples import INF, NAN, uniform


def complex_matrices():
    def table(t):
        for op in "det slogdet inv pinv norm qr eigh eig".split():
            yield "LINALG-1", op, {"x": t(3, 3) + 3 * np.eye(3, dtype="float32")}
        yield "LINALG-4", "svd", {"x": t(2, 3), "full_matrices": False}
        yield "LINALG-2", "cholesky", {"x": t(3, 3) + 9 * np.eye(3, dtype="float32")}

    yield from each_float(table, ["complex64", "complex128"])


def matrices():
    def table(t):
        square = t(2, 3, 3, low=-1, high=1)
        square = square + 4 * np.eye(3, dtype=square.dtype)
        for op in "det", "slogdet", "logdet", "inv":
            yield "LINALG-1", op, {"x": square[:, ::-1].copy()}
        yield "LINALG-1", "solve", {"a": square[:, ::-1].copy(), "b": t(2, 3)}
        yield "LINALG-1", "solve_triangular", {"a": square, "b": t(2, 3, 2), "lower": True}
        yield "LINALG-2", "cholesky", {"x": square, "upper": True}
        yield "LINALG-1", "cholesky_inverse", {"x": square[0]}
        yield "LINALG-1", "lstsq", {"a": t(5, 2), "b": t(5)}
        yield "LINALG-1", "pinv", {"x": np.eye(3, 2, dtype=square.dtype)}
        for shape in (4, 2), (2, 2, 3):
            for op in "lu_factor", "qr", "pinv", "matrix_rank":
                yield "LINALG-4", op, {"x": t(*shape)}
            yield "LINALG-4", "svd", {"x": t(*shape), "full_matrices": False}
        yield "LINALG-4", "eigh", {"x": square + np.diag([0, 3, 6]).astype(square.dtype)}
        yield "LINALG-4", "eig", {"x": t(4, 4)}
        yield "LINALG-4", "eig", {"x": np.roll(np.eye(4, dtype=square.dtype), 1, 0)}
        for order in None, "nuc", 1, -2, INF:
            yield "LINALG-1", "norm", {"x": t(2, 3), "ord": order}

    def spectra(t):
        for length in 1, 8, 12, 37:
            yield "FFT-1", "fft", {"x": [t(2, length), t(2, length)]}
        for op in "fft2", "ifft2":
            yield "FFT-1", op, {"x": [t(3, 4), t(3, 4)]}
        for length in 5, 8:
            yield "FFT-1", "rfft", {"x": t(2, 7), "fft_length": length}
            yield "FFT-1", "irfft", {"x": [t(2, 4), t(2, 4)], "fft_length": length}
        frames = {"sequence_length": 5, "sequence_stride": 2, "fft_length": 6}
        for window in "hann", "hamming", None:
            yield "FFT-2", "stft", {"x": t(11), **frames, "window": window}
            yield "FFT-2", "istft", {"x": [t(4, 4), t(4, 4)], **frames, "window": window}

    yield from each_float(table, ["float32", "float64"])
    yield from each_float(spectra, ["float32", "float64"])


def awkward_matrices():
    for dtype in "float32", "float64":
        singular = (np.arange(1, 10).reshape(3, 3) / 10).astype(dtype)
        spoilt = tensor([[[2, 0], [0, 4]], [[1, NAN], [0, 1]], [[INF, 0], [0, 1]]], dtype)
        gaps = lambda first: np.stack([first, first * NAN, first * NAN]).astype(dtype)
        for name, x in ("rounded", singular), ("zero", singular * 0):
            yield known("LINALG-2", f"{dtype}-{name}", "det", tensor(0, dtype), 0, 0, x=x)
            pair = [tensor(0, dtype), tensor(-INF, dtype)]
            yield known("LINALG-2", f"{dtype}-{name}", "slogdet", pair, 0, 0, x=x)
            yield refusal("LINALG-2", f"{dtype}-{name}-singular", "inv", x=x)
            yield refusal("LINALG-2", f"{dtype}-{name}-singular", "solve", a=x, b=x[0])
            yield refusal("LINALG-2", f"{dtype}-{name}-indefinite", "cholesky", x=x)
        yield refusal(
            "LINALG-2", f"{dtype}-singular", "solve_triangular", a=singular * 0, b=singular
        )
        scaled = np.diag([2.0**60, 2.0**-60]).astype(dtype)
        yield known("LINALG-2", f"{dtype}-scaled", "inv", scaled[::-1, ::-1].copy(), 0, 0, x=scaled)
        close = 1e-6, 0
        for op in "inv", "pinv":
            yield known(
                "LINALG-3", f"{dtype}-nan", op, gaps(np.diag([0.5, 0.25])), *close, x=spoilt
            )
        yield known("LINALG-3", f"{dtype}-nan", "det", gaps(np.array(8.0)), *close, x=spoilt)
        values_alone = {"x": spoilt, "compute_uv": False}
        yield known(
            "LINALG-3", f"{dtype}-nan", "svd", gaps(np.array([4.0, 2])), *close, **values_alone
        )
        pair = [gaps(np.array([2.0, 4])), gaps(np.eye(2))]
        yield known("LINALG-3", f"{dtype}-nan", "eigh", pair, 1e-6, 1e-6, x=spoilt)


def images():
    def table(t):
        x = t(4, 5, 3, low=0.05, high=0.95)
        for op in "rgb_to_grayscale", "rgb_to_hsv", "hsv_to_rgb":
            yield "IMAGE-1", op, {"images": x[:2]}
        for verb, noun in ("pad", "padding"), ("crop", "cropping"):
            sides = {f"{side}_{noun}": 1 for side in ("top", "left", "right")}
            yield (
                "IMAGE-1",
                f"{verb}_images",
                {"images": x, **sides, "target_height": 6 if verb == "pad" else 2},
            )
        yield "IMAGE-1", "extract_patches", {"images": x, "size": 2, "padding": "same"}
        yield "IMAGE-1", "extract_patches_3d", {"volumes": t(2, 3, 2, 1), "size": 2, "strides": 1}
        yield (
            "IMAGE-1",
            "gaussian_blur",
            {
                "images": x,
                "kernel_size": [3, 4],
                "sigma": [0.6, 1.5],
                "data_format": "channels_last",
            },
        )
        yield "IMAGE-1", "sobel_edges", {"images": x[None]}
        yield "IMAGE-1", "ssim", {"image1": x, "image2": x[::-1].copy(), "filter_size": 3}
        for method in "nearest bilinear bicubic lanczos3 lanczos5".split():
            for antialias in False, True:
                options = {"interpolation": method, "antialias": antialias}
                yield "IMAGE-2", "resize", {"images": t(5, 7, 1), "size": [8, 3], **options}
        moves = {"scale": t(1, low=0.5), "translation": t(1, low=0, high=1), "spatial_dims": [1]}
        yield (
            "IMAGE-2",
            "scale_and_translate",
            {"images": t(2, 5), "output_shape": [2, 3], **moves, "method": "cubic"},
        )
        for mode in "constant nearest wrap mirror reflect".split():
            places = {
                "coordinates": np.concatenate(
                    [t(2, 4, low=-5, high=8), t(2, 3, low=-1, high=3)], 1
                ),
                "order": 1,
                "fill_mode": mode,
            }
            yield "IMAGE-3", "map_coordinates", {"inputs": t(3, 4), **places, "fill_value": 0.5}
        affine = np.concatenate([t(6, low=0, high=1), t(2) * 0])
        yield "IMAGE-3", "affine_transform", {"images": x, "transform": affine}
        key = tensor([0, 7], "uint32")
        yield (
            "IMAGE-3",
            "elastic_transform",
            {"images": t(4, 5, 1), "key": key, "alpha": 2.0, "sigma": 0.5},
        )

    named = lambda t: ((rule, "image." + op, args) for rule, op, args in table(t))
    yield from each_float(named, ["float32", "float64"])
    corners = tensor([[0, 0], [4, 0], [4, 3], [0, 3]], "float32")
    args = {"images": uniform("float32", (4, 5, 1)), "start_points": corners}
    args["end_points"] = corners + uniform("float32", (4, 2), -0.5, 0.5)
    yield from cases("IMAGE-3", "image.perspective_transform", "float32", args)


FAMILIES = [matrices, complex_matrices, awkward_matrices, images]
