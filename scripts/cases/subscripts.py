"""NumPy's indexing, and the operations that take as a tensor what is elsewhere a number."""

import numpy as np

from .case import known, refusal
from .dtypes import ALL, eps, tensor
from .samples import uniform

KEYS = [
    "-1",
    "1, -1",
    "0, 2, 4",
    ":, -1",
    "..., 1:",
    "::-1",
    ":, ::2, ::-2",
    ":, 1:99, -99:3",
    "1:1",
    ":, 3:0:-1, 9:-9:-3",
    "None, ..., None, 0",
]


def items():
    x = uniform("float32", (2, 3, 5))
    for key in KEYS:
        label = key.replace(" ", "")
        yield known("INDEX-1", label, "get_item", eval(f"x[{key}]"), x=x, key=key)
    for key in "2", "-3", "::0", "0,0,0,0", "...,...", "1.5", "1:2:3:4":
        yield refusal("INDEX-1", f"bad-key-{key}", "get_item", x=x, key=key)
    mask = tensor([[True, False, True], [False, False, True]], "bool")
    for label, key in {"rows": tensor([[1], [-2]], "int64"), "mask": mask}.items():
        yield known("INDEX-2", label, "get_item", x[key], x=x, key=key)
    yield refusal("INDEX-2", "mask-of-another-shape", "get_item", x=x, key=mask.T)
    for dtype in ALL:
        x = uniform(dtype, (2, 1, 3))
        yield known("INDEX-1", dtype, "get_item", x[-1, :, ::-2], x=x, key="-1, :, ::-2")
        yield known("LAYOUT-1", dtype, "swapaxes", x.swapaxes(0, 2), x=x, axis1=0, axis2=-1)
        yield known("GRAD-2", dtype, "stop_gradient", x, variable=x)


def several_tensors_and_assignments():
    x = uniform("float32", (3, 4, 5))
    rows, columns = tensor([[2], [-3]], "int64"), tensor([1, 3, -1], "int32")
    mask = tensor([True, False, True], "bool")
    keys = {key.replace(" ", ""): [key] for key in KEYS} | {
        "side-by-side": [":", rows, columns],
        "apart": [rows, "1:3", columns],
        "integer-apart": [0, ":", columns],
        "mask": [mask],
        "later-mask": [":", ":", tensor([0, 1, 1, 0, 1], "bool")],
        "mask-and-indices": [mask, tensor([3, 0], "int32")],
    }
    for label, key in keys.items():
        parts = [eval(f"np.s_[{part},]") if isinstance(part, str) else (part,) for part in key]
        index = sum(parts, ())
        yield known("INDEX-2", f"parts-{label}", "get_item", x[index], x=x, key=key)
        for name, shape in {"scalar": (), "each": x[index].shape}.items():
            value, updated = uniform("float32", shape), x.copy()
            updated[index] = value
            yield known(
                "INDEX-3", f"{name}-{label}", "set_item", updated, x=x, value=value, key=key
            )
    yield refusal("INDEX-2", "no-broadcast", "get_item", x=x, key=[mask, columns])
    yield refusal("INDEX-2", "second-out-of-range", "get_item", x=x, key=[columns[:1], columns + 1])
    yield refusal("INDEX-3", "value-too-long", "set_item", x=x, value=x, key="1:")


def tensor_starts():
    x, block = uniform("float32", (3, 5)), uniform("float32", (2, 2))
    updated = x.copy()
    updated[1:, 2:4] = block
    for dtype in "int32", "int64":
        args = {"inputs": x, "start_indices": tensor([1, -3], dtype)}
        label = f"starts-in-{dtype}"
        yield known("LAYOUT-8", label, "slice", x[1:, 2:4], shape=[2, 2], **args)
        yield known("LAYOUT-8", label, "slice_update", updated, updates=block, **args)
        yield refusal("LAYOUT-8", f"{label}-out-of-range", "slice", shape=[3, 2], **args)


def tensor_ends():
    start, stop = uniform("float32", 3), uniform("float32", (2, 1))
    for axis in 0, -1:
        line = np.linspace(start.astype(float), stop.astype(float), 5, axis=axis).astype("float32")
        args = {"start": start, "stop": stop, "num": 5, "axis": axis}
        label = f"tensor-ends-along-{axis}"
        yield known("LINSPACE-3", label, "linspace", line, 0, 8 * eps("float32"), **args)


FAMILIES = [items, tensor_starts, tensor_ends, several_tensors_and_assignments]
