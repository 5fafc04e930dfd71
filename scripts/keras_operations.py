#!/usr/bin/env python3
"""Lists the class behind each function of keras.ops, with the arguments of its call.

A model that is built in Java needs them to save an operation as Keras does.
"""
import importlib
import inspect
import os
from pathlib import Path

os.environ["KERAS_BACKEND"] = "jax"
from keras.src.ops.operation import Operation

FILE = Path(__file__).parent.parent / "keras/src/main/resources/io/isomer/keras/internal/layers/operations.txt"

lines = []
for name in ("core", "numpy", "nn", "math", "linalg", "image", "einops"):
    module = importlib.import_module(f"keras.src.ops.{name}")
    for cls in vars(module).values():
        if isinstance(cls, type) and issubclass(cls, Operation) and cls.__module__ == module.__name__:
            lines.append(" ".join([name, cls.__name__, *list(inspect.signature(cls.call).parameters)[1:]]))
FILE.write_text("\n".join(lines) + "\n")
