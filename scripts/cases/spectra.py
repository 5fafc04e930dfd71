"""Fourier transforms."""

from itertools import product

import numpy as np

from .case import refusal
from .dtypes import FLOATS, tensor
from .numerics_oracle import FORMULAS, Program, far, jnp, ref, scaled
from .samples import NAN, uniform

FRAMES = {"sequence_length": 5, "sequence_stride": 2, "fft_length": 6}


def _of_parts(transform):
    def formula(x):
        z = transform(x[0] + 1j * x[1])
        return z.real, z.imag

    return formula


FORMULAS |= {op: _of_parts(getattr(jnp.fft, op)) for op in ("fft", "fft2", "ifft2")}


def call(op, x, **options):
    """A pair of parts gets names, so that it can have gradients."""
    rule = "FFT-2" if op.endswith("stft") else "FFT-1"
    if op in ("rfft", "stft"):
        return Program(rule, "array", x=x[0]).then("re", op, x=ref("re"), **options)
    parts = Program(rule, "array", x=x[0]).then("re", "array", x=x[1])
    return parts.then("im", op, x=[ref("re"), ref("im")], **options)


def both(label, program):
    return program.both(label, *program.steps)


def transforms():
    usual = {op: ((3, 4), {}) for op in ("fft", "fft2", "ifft2", "rfft", "irfft")}
    usual |= {"stft": ((2, 9), FRAMES), "istft": ((3, 4), FRAMES)}
    for op, (shape, options) in usual.items():
        parts = lambda dtype, *batch: [uniform(dtype, batch + shape) for _ in range(2)]
        for dtype in FLOATS:
            yield from both(dtype, call(op, parts(dtype), **options))
        for dtype in "uint8", "int32", "int64":
            yield call(op, parts(dtype), **options).values(dtype)
        for dtype, sign in product(("float32", "float64"), (1, -1)):
            x = [scaled(part, sign * far(dtype)) for part in parts(dtype)]
            yield call(op, x, **options).values(f"{dtype}-times-2-to-{sign * far(dtype)}")
        batch = call(op, parts("float32", 2), **options)
        yield batch.values("batch")
        result = batch.evaluate({})
        none = [y[:0] for y in result] if isinstance(result, tuple) else result[:0]
        yield call(op, parts("float32", 0), **options).values("empty-batch", expected=none)
        # The first of a batch is not reached by NaN in the second.
        x = parts("float32", 2)
        x[0][1] = NAN
        item = 0 if isinstance(result, tuple) else None
        first = call(op, x, **options).then("y", "take", x=ref("y", item), indices=0, axis=0)
        yield first.values("beside-nan")


def lengths():
    for dtype in "float32", "float64":
        parts = lambda *shape: [uniform(dtype, shape) for _ in range(2)]
        for length in 1, 2, 12, 37:
            yield call("fft", parts(length)).values(f"of-{length}-{dtype}")
        for op, shape in product(("fft2", "ifft2"), [(1, 5), (5, 1)]):
            yield call(op, parts(*shape)).values(f"of-{shape[0]}-rows-{dtype}")
        for op, length in product(("rfft", "irfft"), (1, 3, 9, 10)):
            yield from both(f"to-{length}-{dtype}", call(op, parts(5), fft_length=length))
    yield refusal("FFT-1", "no-samples", "fft", x=[np.zeros((2, 0), "float32")] * 2)
    yield refusal("FFT-1", "unequal-parts", "fft2", x=[np.ones((2, n), "float32") for n in (2, 3)])


def windows():
    for dtype in "float32", "float64":
        signal, frames = [uniform(dtype, 11)], [uniform(dtype, (4, 4)) for _ in range(2)]
        named = {"hamming": "hamming", "none": None, "given": uniform(dtype, 5, 0.5, 1)}
        for (label, window), center in product(named.items(), (True, False)):
            options = FRAMES | {"window": window, "center": center}
            for op, x in ("stft", signal), ("istft", frames):
                yield from both(f"{label}-{'centred-' * center}{dtype}", call(op, x, **options))
        yield call("istft", frames, **FRAMES, length=4).values(f"cut-{dtype}")
        odd = FRAMES | {"fft_length": 7}
        yield call("stft", signal, **odd).values(f"odd-{dtype}")
        yield call("istft", frames, **odd).values(f"odd-{dtype}")
        # The inverse gives the signal back, whatever the scale of the window.
        faint = FRAMES | {"window": scaled(tensor([1, 2, 3, 2, 1], dtype), -30)}
        there = Program("FFT-2", "stft", x=signal[0][:10], **faint)
        back = there.then("s", "istft", x=ref("s"), **faint)
        yield back.values(f"round-trip-{dtype}", expected=signal[0][:10].astype(float))


FAMILIES = [transforms, lengths, windows]
