"""Times NumPy on the rows named as WORK:SIZE, and prints what the JVM workers print."""

import sys
import timeit

import ml_dtypes
import numpy as np

SIDE = 1024


def softmax(rows):
    powers = np.exp(rows - rows.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def unit(work, size):
    shape = {"MATMUL": (SIDE, SIDE), "SOFTMAX": (size // SIDE, SIDE)}.get(work, size)
    x = np.random.default_rng(1).random(shape, dtype=np.float32) * 16 - 8
    y = x.copy()
    return {
        "VIEW": lambda: x.view(np.int32),
        "VIEW_BYTES": lambda: x.view(np.uint8),
        "RESHAPE": lambda: x.reshape(4, size // 4),
        "CAST_FLOAT64": lambda: x.astype(np.float64),
        "CAST_BFLOAT16": lambda: x.astype(ml_dtypes.bfloat16),
        "CAST_INT32": lambda: x.astype(np.int32),
        "ZEROS_LIKE": lambda: np.zeros_like(x),
        "FULL_LIKE": lambda: np.full_like(x, 7),
        "ADD": lambda: x + y,
        "ARANGE": lambda: np.arange(size, dtype=np.int32),
        "UPLOAD": x.copy,
        "DOWNLOAD": x.copy,
        "MATMUL": lambda: x @ x,
        "SUM": x.sum,
        "SOFTMAX": lambda: softmax(x),
    }.get(work)


for row in sys.argv[1:]:
    work, size = row.split(":")
    call = unit(work, int(size))
    if call:
        timer = timeit.Timer(call)
        count = max(1, timer.autorange()[0] // 8)
        for seconds in timer.repeat(15, count):
            print("= numpy", row, seconds / count * 1e9, flush=True)
