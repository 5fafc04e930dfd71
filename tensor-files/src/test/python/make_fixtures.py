"""Writes the test fixtures with NumPy and the safetensors package.

Needs numpy, ml_dtypes and safetensors. Run it from anywhere, and commit what it writes.
"""

import pathlib

import ml_dtypes
import numpy as np
from safetensors.numpy import save_file

OUT = pathlib.Path(__file__).resolve().parent.parent / "resources" / "fixtures"
COMMON = (
    "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64 complex64"
).split()
WORDS = [["", "a\0b", "naïve"], ["日本", "😀", "z"]]


def counting(dtype):
    """0 to 23 in shape (2, 3, 4); complex values have the imaginary part -1."""
    values = np.arange(24).reshape(2, 3, 4)
    return (values - 1j if np.dtype(dtype).kind == "c" else values).astype(dtype)


def big_endian(array):
    return array.astype(array.dtype.newbyteorder(">"))


def main():
    OUT.mkdir(parents=True, exist_ok=True)
    arrays = {name: counting(name) for name in [*COMMON, "complex128"]}
    np.savez(OUT / "stored.npz", **arrays)
    np.savez_compressed(
        OUT / "deflated-big-endian-fortran.npz",
        **{name: np.asfortranarray(big_endian(a)) for name, a in arrays.items()},
    )
    for major in (1, 2, 3):
        with open(OUT / f"version{major}.npy", "wb") as file:
            np.lib.format.write_array(file, counting("float32"), version=(major, 0))
    np.save(OUT / "words.npy", np.array(WORDS))
    np.savez_compressed(
        OUT / "edges.npz",
        scalar=np.float64(2.5),
        empty=np.zeros((2, 0, 3), "int16"),
        utf8=np.char.encode(WORDS, "utf-8"),
        fortran_words=np.asfortranarray(big_endian(np.array(WORDS))),
    )
    np.savez_compressed(
        OUT / "refused.npz",
        readable=np.int32(7),
        pickled=np.array([{}, 1], dtype=object),
        structured=np.zeros(2, dtype=[("a", "i4"), ("b", "f4", (2,))]),
        bfloat16=counting(ml_dtypes.bfloat16),
        e4m3=counting(ml_dtypes.float8_e4m3fn),
        e5m2=counting(ml_dtypes.float8_e5m2),
        dates=np.array(["2020-01-01"], "datetime64[ns]"),
        latin1=np.array([b"caf\xe9"]),
    )
    small = {n: counting(getattr(ml_dtypes, n)) for n in ("bfloat16", "float8_e4m3fn", "float8_e5m2")}
    save_file(
        {**{name: arrays[name] for name in COMMON}, **small},
        OUT / "all.safetensors",
        metadata={"note": 'a "naïve"\nline 😀'},
    )


if __name__ == "__main__":
    main()
