"""The 18 dtypes, by name, and their properties. A string tensor is an array of objects."""

import ml_dtypes
import numpy as np

SIGNED = ["int8", "int16", "int32", "int64"]
UNSIGNED = ["uint8", "uint16", "uint32", "uint64"]
INTEGERS = SIGNED + UNSIGNED
HALVES = ["float16", "bfloat16"]
FLOATS = HALVES + ["float32", "float64"]
FLOAT8 = ["float8_e4m3fn", "float8_e5m2"]
COMPLEX = ["complex64", "complex128"]
WHOLE = ["bool"] + INTEGERS
ORDERED = WHOLE + FLOATS
ARITHMETIC = ORDERED + COMPLEX
NUMERIC = ARITHMETIC + FLOAT8
ALL = NUMERIC + ["string"]


def numpy_type(dtype):
    return np.dtype(object if dtype == "string" else dtype)


def dtype_of(x):
    return "string" if x.dtype == object else x.dtype.name


def tensor(values, dtype):
    return np.array(values, numpy_type(dtype))


def is_tensor(x):
    return isinstance(x, np.ndarray)


def item_size(dtype):
    return numpy_type(dtype).itemsize


def limits(dtype):
    """The least and the greatest value of an integer dtype."""
    info = np.iinfo(dtype)
    return int(info.min), int(info.max)


def real_part(dtype):
    return {"complex64": "float32", "complex128": "float64"}.get(dtype, dtype)


def float_info(dtype):
    return ml_dtypes.finfo(real_part(dtype))


def float_of(dtype):
    if dtype in WHOLE:
        return "float64" if item_size(dtype) == 8 else "float32"
    return dtype


def accumulator(dtype):
    return "float32" if dtype in HALVES else dtype


def eps(dtype):
    return float(float_info(dtype).eps)


def ftol(dtype):
    return (2 if dtype in HALVES else 8) * eps(dtype)


def tiny(dtype):
    return float(float_info(dtype).smallest_normal)


def may_be_flushed(value, dtype):
    """Whether a backend that flushes subnormals may take this real number as zero."""
    return real_part(dtype) in ("bfloat16", "float32", "float64") and 0 < abs(value) < tiny(dtype)
