"""Cases of one or more calls, with the answers of Keras, JAX, NumPy and SciPy in float64."""

import json

import numpy as np

from .case import gradient, known, refusal
from .dtypes import FLOATS, accumulator, dtype_of, eps, float_of, is_tensor, numpy_type, real_part
from .keras_oracle import jax, jnp, keras
from .samples import uniform

# What Keras lacks, leaves open or computes in float32. The families add theirs.
FORMULAS = {
    "array": lambda x: x,
    "view_as_complex": lambda x: x[..., 0] + 1j * x[..., 1],
    "view_as_real": lambda x: jnp.stack([x.real, x.imag], -1),
    "matmul": lambda x1, x2: x1 @ x2,
    "multiply": lambda x1, x2: x1 * x2,
    "take": lambda x, indices, axis: jnp.take(x, indices, axis),
    "transpose": lambda x: x.T,
}


def formula(op):
    """Registers the oracle of an operation."""
    return lambda function: FORMULAS.setdefault(op, function)


def ref(name, item=None):
    return {"ref": name} if item is None else {"ref": name, "item": item}


def _tensors(value):
    if isinstance(value, (dict, list, tuple)):
        items = value.values() if isinstance(value, dict) else value
        return [x for item in items for x in _tensors(item)]
    return [value] if is_tensor(value) else []


def _wide(x):
    return x.astype(complex if x.dtype.kind == "c" else float)


def _clean(x, each):
    """With 0 for what the oracle's own rounding has left of a 0."""
    x = np.asarray(x)
    if each or x.dtype.kind in "iub":
        return x
    return np.where(abs(x) < 2.0**-50 * abs(x[np.isfinite(x)]).max(initial=0), 0, x)


def differences(function, inputs, cotangent):
    """Central differences of the fourth order, which are good to about 1e-11."""

    def total(which, step):
        moved = [x + step if i == which else x for i, x in enumerate(inputs)]
        pairs = zip(jax.tree.leaves(function(*moved)), jax.tree.leaves(cotangent))
        return sum(np.sum(np.asarray(y) * g) for y, g in pairs)

    def along(which, unit, h=2.0**-11):
        near, far = (total(which, k * h * unit) - total(which, -k * h * unit) for k in (1, 2))
        return (8 * near - far) / (12 * h)

    units = [np.eye(x.size).reshape(-1, *x.shape) for x in inputs]
    return [np.reshape([along(i, u) for u in each], each.shape[1:]) for i, each in enumerate(units)]


class Program:
    """A call, after some named ones. Its results have the float of its first tensor's dtype."""

    def __init__(self, rule, op, /, **args):
        self.rule, self.op, self.args, self.steps = rule, op, args, {}

    def then(self, name, op, /, **args):
        """Names the call so far, and goes on with another."""
        longer = Program(self.rule, op, **args)
        longer.steps = self.steps | {name: (self.op, self.args)}
        return longer

    def values(self, label, each=None, dtype=None, expected=None):
        """With `each`, every element is right to that many roundings of its own size."""
        result = self.evaluate({}) if expected is None else expected
        results = [self._narrowed(_clean(x, each), dtype) for x in jax.tree.leaves(result)]
        wanted = results if isinstance(result, (list, tuple)) else results[0]
        bounds = self._bounds(results, 32, each)
        return self._whole(known(self.rule, label, self.op, wanted, *bounds, **self.args))

    def gradients(self, label, *wrt, each=None, numeric=False, cotangent=None, expected=None):
        """Of arguments or named arrays: by default, of all float arguments."""
        floats = [n for n, x in self.args.items() if is_tensor(x) and dtype_of(x) in FLOATS]
        wrt = list(wrt or floats)
        given = [self.steps[n][1]["x"] if n in self.steps else self.args[n] for n in wrt]
        inputs = [_wide(x) for x in given]

        def function(*moved):
            result = self.evaluate(dict(zip(wrt, moved)))
            return list(result) if isinstance(result, (list, tuple)) else result

        if cotangent is None:
            draw = lambda y: uniform(self.dtype, y.shape, -2, 2)
            cotangent = jax.tree.map(draw, function(*inputs))
        if expected is None and numeric:
            expected = differences(function, inputs, jax.tree.map(_wide, cotangent))
        elif expected is None:
            expected = jax.vjp(function, *inputs)[1](jax.tree.map(_wide, cotangent))
        results = [_clean(g, each).astype(x.dtype) for g, x in zip(expected, given)]
        head = self.rule + " GRAD-1", "gradient-" + label, self.op, wrt, cotangent, results
        return self._whole(gradient(*head, *self._bounds(results, 128, each), **self.args))

    def both(self, label, *wrt, **options):
        return [self.values(label, **options), self.gradients(label, *wrt, **options)]

    @property
    def dtype(self):
        return real_part(float_of(dtype_of(_tensors([self.steps, self.args])[0])))

    def evaluate(self, replaced):
        named = {}

        def resolved(x):
            if isinstance(x, dict):
                return named[x["ref"]][x["item"]] if "item" in x else named[x["ref"]]
            return [resolved(item) for item in x] if isinstance(x, list) else x

        def run(op, args, own):
            args = {n: resolved(x) for n, x in args.items()} | own
            wide = lambda x: jnp.asarray(_wide(x)) if is_tensor(x) else x
            args = {n: x if n == "key" else jax.tree.map(wide, x) for n, x in args.items()}
            family = keras.ops.image if op.startswith("image.") else keras.ops
            return (FORMULAS.get(op) or getattr(family, op.split(".")[-1]))(**args)

        for name, (op, args) in self.steps.items():
            named[name] = replaced[name] if name in replaced else run(op, args, {})
        return run(self.op, self.args, {n: x for n, x in replaced.items() if n not in named})

    def _narrowed(self, x, dtype):
        pair = "complex128" if self.dtype == "float64" else "complex64"
        return x.astype(
            numpy_type(dtype or {"f": self.dtype, "c": pair}.get(x.dtype.kind, "int32"))
        )

    def _bounds(self, results, roundings, each):
        """The stable bound of the whole, for inputs that are well conditioned."""
        inexact = [abs(_wide(x)).ravel() for x in results if x.dtype.kind not in "iub"]
        if not inexact:
            return 0, 0
        error = (each or roundings) * eps(accumulator(self.dtype))
        sizes = np.concatenate(inexact)
        largest = 0 if each else sizes[np.isfinite(sizes)].max(initial=0)
        return eps(self.dtype) + error, error * largest

    def _whole(self, case):
        """With its `let`, and under the name of the operation that it checks."""
        fields = json.loads(case.line)
        for name, (op, args) in self.steps.items():
            encoded = json.loads(refusal(self.rule, name, op, **args).line)["args"]
            fields.setdefault("let", []).append({"name": name, "op": op, "args": encoded})
        helpers = "array", "view_as_complex", "matmul"
        checked = [op for op, _ in self.steps.values() if op not in helpers] + [self.op]
        fields["id"] = checked[0] + case.id[len(self.op) :]
        return case._replace(id=fields["id"], line=json.dumps(fields, separators=(",", ":")) + "\n")


def scaled(x, exponents):
    """Times powers of two, which is exact."""
    return (_wide(x) * 2.0 ** np.asarray(exponents, float)).astype(x.dtype)


def far(dtype):
    """An exponent whose power of two has no square in the dtype."""
    return 700 if real_part(dtype) == "float64" else 90
