"""Linear algebra: each operation on every kind of number, and on awkward matrices."""

from itertools import product

import jax.scipy.linalg
import mpmath
import numpy as np
import scipy.linalg

from .case import known, refusal
from .dtypes import COMPLEX, FLOATS, eps, tensor
from .numerics_oracle import FORMULAS, Program, differences, far, formula, jnp, ref, scaled
from .samples import INF, NAN, uniform

FULL = ["float32", "float64"]


def phases(columns):
    """LINALG-4: each column's first large element is positive."""
    if columns.size == 0:
        return jnp.ones((1, 1))
    sizes = abs(columns)
    first = jnp.argmax(sizes > 0.73 * sizes.max(-2, keepdims=True), -2, keepdims=True)
    chosen = jnp.take_along_axis(columns, first, -2)
    return abs(chosen) / chosen


@formula("qr")
def qr(x, mode="reduced"):
    # Q of a wide matrix is that of its first columns, which JAX can differentiate.
    rank = min(x.shape[-2:])
    q, r = jnp.linalg.qr(x[..., :rank], mode)
    r = jnp.concatenate([r, q.conj().mT @ x[..., rank:]], -1)
    signs = jnp.sign(jnp.diagonal(r, 0, -2, -1).real)
    signs = (
        jnp.concatenate([signs[..., None, :], phases(q)[..., rank:]], -1)
        if mode == "complete"
        else signs[..., None, :]
    )
    return q * signs, r / signs.mT


@formula("svd")
def svd(x, full_matrices=True, compute_uv=True):
    """For whole bases, x is square."""
    if not compute_uv:
        return jnp.linalg.svd(x, compute_uv=False)
    u, s, vh = jnp.linalg.svd(x, full_matrices=False)
    return u * phases(u), s, vh / phases(u).mT


@formula("eigh")
def eigh(x):
    w, v = jnp.linalg.eigh(x)
    return w, v * phases(v)


def in_order(w, v):
    order = np.argsort(w.real + 0.0137 * w.imag)
    v = np.take_along_axis(np.asarray(v * phases(v)), order[..., None, :], -1)
    return np.take_along_axis(w, order, -1), v


@formula("eig")
def eig(x):
    return in_order(*np.linalg.eig(np.asarray(x, complex)))


@formula("solve")
def solve(a, b):
    vectors = b.ndim in (1, a.ndim - 1)
    return jnp.linalg.solve(a, b[..., None])[..., 0] if vectors else jnp.linalg.solve(a, b)


@formula("cholesky_inverse")
def cholesky_inverse(x, upper=False):
    lower = jnp.tril(x.conj().mT if upper else x)
    return jnp.linalg.inv(lower @ lower.conj().mT)


FORMULAS |= {
    "det": lambda x: jnp.linalg.det(x),
    "slogdet": lambda x: tuple(jnp.linalg.slogdet(x)),
    "logdet": lambda x: jnp.linalg.slogdet(x)[1],
    "inv": lambda x: jnp.linalg.inv(x),
    "cholesky": lambda x, upper=False: jnp.linalg.cholesky(x, upper=upper),
    "solve_triangular": jax.scipy.linalg.solve_triangular,
    "lu_factor": lambda x: jax.scipy.linalg.lu_factor(x),
    # The cut-off lies between the rounding of float32 and any value that a case means to keep.
    "pinv": lambda x, rcond=1e-6: jnp.linalg.pinv(x, rtol=rcond),
    "lstsq": lambda a, b, rcond=1e-6: jnp.linalg.pinv(a, rtol=rcond) @ b,
    "matrix_rank": lambda x, tol=None: np.linalg.matrix_rank(x, tol),
    "norm": lambda x, axis=None, **options: jnp.linalg.norm(
        x, axis=tuple(axis) if isinstance(axis, list) else axis, **options
    ),
}


def sample(dtype, *shape, diagonal=(5, 9, 14, 20)):
    """Well conditioned, with values far apart, and without zeros."""
    x = uniform(dtype, shape, 1, 2)
    return x + (np.eye(*shape[-2:]) * diagonal[: shape[-1]]).astype(x.dtype)


def calls(dtype, batch=(), exponent=0):
    """A call of each operation. The rows are reversed where that makes it pivot."""
    t = lambda *shape: (
        scaled(sample(dtype, *batch, *shape), exponent)
        if exponent
        else sample(dtype, *batch, *shape)
    )
    swapped = lambda *shape: t(*shape)[..., ::-1, :].copy()
    for op in "det", "slogdet", "logdet", "inv":
        yield Program("LINALG-1", op, x=swapped(3, 3))
    yield Program("LINALG-1", "solve", a=swapped(3, 3), b=t(3, 2))
    yield Program("LINALG-1", "solve_triangular", a=t(3, 3), b=t(3, 2))
    yield Program("LINALG-1", "cholesky", x=t(3, 3))
    yield Program("LINALG-1", "cholesky_inverse", x=t(3, 3).real.astype(dtype))
    yield Program("LINALG-1", "lu_factor", x=swapped(3, 3))
    yield Program("LINALG-4", "qr", x=swapped(3, 2))
    yield Program("LINALG-4", "svd", x=swapped(3, 2), full_matrices=False)
    yield Program("LINALG-4", "eigh", x=t(3, 3))
    yield Program("LINALG-4", "eig", x=t(3, 3))
    yield Program("LINALG-1", "matrix_rank", x=t(3, 2))
    yield Program("LINALG-1", "pinv", x=swapped(3, 2))
    yield Program("LINALG-1", "norm", x=t(3, 2))
    if not batch:
        yield Program("LINALG-1", "lstsq", a=t(3, 2), b=t(3, 2))


def dtypes():
    for dtype in FLOATS + COMPLEX + ["int8", "uint8", "int32", "int64"]:
        for call in calls(dtype):
            yield call.values(dtype)
            if dtype in FLOATS and call.op not in ("eig", "lu_factor", "matrix_rank"):
                yield call.gradients(dtype)
    for batch in (2, 1), (0,):
        for call in calls("float32", batch):
            yield call.values(f"batch-of-{batch[0]}")
    for op in "det slogdet logdet inv cholesky qr eigh eig pinv".split():
        yield Program("LINALG-1", op, x=np.zeros((0, 0), "float32")).values("empty")
        yield Program("LINALG-1", op, x=tensor([[3]], "float64")).values("one-element")
    for dtype in "bfloat16", "float32":
        factors = Program("LINALG-1", "array", x=sample(dtype, 3, 3)[::-1].copy())
        factors = factors.then("a", "lu_factor", x=ref("a")).then("f", "array", x=ref("f", 0))
        yield factors.gradients(dtype, "a")


def through_complex_numbers():
    """Gradients of real parts, with complex numbers on the way."""
    square = [(op, None) for op in ("det", "inv", "cholesky", "pinv")]
    square += [("slogdet", 0), ("eig", 0), ("eig", 1), ("eigh", 1), ("lu_factor", 0)]
    tall = [("qr", 0), ("qr", 1), ("svd", 0), ("svd", 2)]
    for op, item in square + tall:
        z = sample("complex64", 3, 2 if (op, item) in tall else 3)
        options = {"full_matrices": False} if op == "svd" else {}
        yield (
            Program("LINALG-1", "array", x=np.stack([z.real, z.imag], -1))
            .then("parts", "view_as_complex", x=ref("parts"))
            .then("z", op, x=ref("z"), **options)
            .then("f", "view_as_real", x=ref("f", item))
            .gradients(f"complex-{item or 0}", "parts", numeric=True)
        )


def options():
    for dtype in FULL:
        t = lambda *shape: sample(dtype, *shape)
        table = [
            ("vectors", "solve", {"a": t(2, 3, 3), "b": t(2, 3)}),
            ("shared-matrix", "solve", {"a": t(3, 3), "b": t(2, 3, 1)}),
            ("lower", "solve_triangular", {"a": t(2, 3, 3), "b": t(2, 3, 2), "lower": True}),
            ("vector", "solve_triangular", {"a": t(3, 3), "b": t(1, 3)[0]}),
            ("upper", "cholesky", {"x": t(2, 3, 3), "upper": True}),
            ("upper", "cholesky_inverse", {"x": t(3, 3), "upper": True}),
            ("wide", "qr", {"x": t(2, 2, 3)}),
            ("wide", "svd", {"x": t(2, 2, 3), "full_matrices": False}),
            ("square", "svd", {"x": t(3, 3)}),
            ("values", "svd", {"x": t(2, 3), "compute_uv": False}),
            ("wide", "pinv", {"x": t(2, 2, 3)}),
            ("identity", "pinv", {"x": np.eye(3, 2, dtype=dtype)}),
            ("wide", "lstsq", {"a": t(2, 3), "b": t(1, 2)[0]}),
            ("long", "lstsq", {"a": uniform(dtype, (40, 2)), "b": uniform(dtype, 40)}),
            ("long", "pinv", {"x": uniform(dtype, (2, 40))}),
        ]
        for order in "fro", "nuc", 1, -1, 2, -2, INF, -INF:
            table.append((f"matrix-{order}", "norm", {"x": t(3, 2), "ord": order}))
        for order in 1, 3, 0.5, -2, INF, -INF:
            along = {"ord": order, "axis": 0, "keepdims": True}
            table.append((f"vector-{order}", "norm", {"x": uniform(dtype, (3, 2)), **along}))
        table.append(("two-axes", "norm", {"x": t(2, 2, 3), "ord": 1, "axis": [2, 0]}))
        for label, op, args in table:
            yield from Program("LINALG-1", op, **args).both(f"{label}-{dtype}")
        for label, op, args in [
            ("complete", "qr", {"x": t(3, 2), "mode": "complete"}),
            ("tall", "lu_factor", {"x": t(4, 2)[::-1].copy()}),
            ("wide", "lu_factor", {"x": t(2, 3)[::-1].copy()}),
            ("singular", "lu_factor", {"x": tensor([[0, 1, 2], [0, 2, 4], [0, 4, 1]], dtype)}),
            ("cycle", "eig", {"x": np.roll(np.eye(4, dtype=dtype), 1, 0)}),
            ("triangle", "eig", {"x": np.triu(t(3, 3))}),
            ("cut", "pinv", {"x": t(3, 3), "rcond": 0.5}),
            ("cut", "lstsq", {"a": t(3, 3), "b": t(3, 1), "rcond": 0.5}),
            ("tol", "matrix_rank", {"x": t(3, 3), "tol": 8.0}),
            ("count", "norm", {"x": tensor([0, -2, 0, 3], dtype), "ord": 0}),
            ("infinite", "norm", {"x": tensor([[1, -INF], [NAN, 2]], dtype), "axis": 1}),
        ]:
            yield Program("LINALG-1", op, **args).values(f"{label}-{dtype}")


def precisely(function, x):
    """With a thousand digits, for scales at which LAPACK itself loses some."""
    with mpmath.workdps(1000):
        result = function(mpmath.matrix(x.tolist()))
        kind = complex if x.dtype.kind == "c" else float
        return np.array(result.tolist() if hasattr(result, "tolist") else result).astype(kind)


def scales():
    for dtype, sign in product(FULL + ["complex64"], (1, -1)):
        size, name = sign * far(dtype), f"{dtype}-{'large' if sign > 0 else 'small'}"
        for call in calls(dtype, exponent=size):
            # These are of a higher degree, and out of range themselves.
            if call.op in ("det", "cholesky_inverse"):
                call.args["x"] = scaled(call.args["x"], -size * 2 // 3)
            if call.op == "norm":
                plain = np.linalg.norm(scaled(call.args["x"], -size).astype(complex))
                yield call.values(name, expected=plain * 2.0**size)
            else:
                # Their factors differ in scale, so one bound for all would not check the smaller.
                mixed = call.op in ("lu_factor", "qr", "svd", "eigh", "eig")
                yield call.values(name, each=2048 if mixed else None)
        if dtype in FULL:
            # Vectors do not change with the scale, so their gradient goes as its inverse.
            for op, item in ("svd", 0), ("eigh", 1), ("qr", 0):
                x, g = sample(dtype, 3, 3), uniform(dtype, (3, 3))
                pull_back = jax.vjp(lambda a: FORMULAS[op](a)[item], x.astype(float))[1]
                expected = [scaled(np.asarray(pull_back(g.astype(float))[0]), -size)]
                call = factor(op, item, scaled(x, size))
                yield call.gradients(name, "a", cotangent=g, expected=expected)


def units():
    """Rows or columns in units that are far apart."""
    for dtype in FULL + ["complex64"]:
        steps = np.array([1, 0, -1]) * far(dtype)
        x = sample(dtype, 3, 3)
        for label, a in ("rows", scaled(x, steps[:, None])), ("columns", scaled(x, steps)):
            name, det = f"{label}-{dtype}", precisely(mpmath.det, a)
            yield Program("LINALG-2", "det", x=a).values(name, expected=det)
            inverse = precisely(mpmath.inverse, a)
            yield Program("LINALG-2", "inv", x=a).values(name, each=128, expected=inverse)
        a = scaled(x, steps[:, None])
        yield Program("LINALG-2", "solve", a=a, b=a.sum(1)).values(
            f"rows-{dtype}", expected=np.ones(3, a.dtype)
        )
        yield Program("LINALG-4", "qr", x=scaled(x, steps)).values(f"columns-{dtype}", each=512)
        balanced = np.linalg.eig(x.astype(complex))
        vectors = scaled(balanced[1], steps[:, None] // 2)
        vectors /= abs(vectors).max(0)
        expected = in_order(balanced[0], vectors / np.linalg.norm(vectors, axis=0))
        call = Program("LINALG-4", "eig", x=scaled(x, steps[:, None] // 2 - steps // 2))
        yield call.values(f"units-{dtype}", each=2048, expected=expected)
    for dtype in FULL:
        size = 2.0 ** far(dtype)
        pivots = np.diag([size] * 12 + [1 / size] * 12).astype(dtype)
        yield known(
            "LINALG-2", f"partial-products-{dtype}", "det", tensor(1, dtype), 0, 0, x=pivots
        )
        a, b = tensor([[2, 2.0**70], [1, 1]], dtype), tensor([2.0**70, 2], dtype)
        yield Program("LINALG-2", "solve", a=a, b=b).values(
            f"false-pivot-{dtype}", expected=np.ones(2)
        )
        chain = 3 * np.eye(6) + 2.0**20 * np.eye(6, k=1) + 2.0**-20 * np.eye(6, k=-1)
        roots = 3 + 2 * np.cos(np.arange(6, 0, -1) * np.pi / 7) + 0j
        yield factor("eig", 0, chain.astype(dtype)).values(f"chain-{dtype}", expected=roots)


def factor(op, item, x, **options):
    """One result of a factorisation of the array "a"."""
    call = Program("LINALG-4", "array", x=x).then("a", op, x=ref("a"), **options)
    return call.then("f", "array", x=ref("f", item))


def orthonormal():
    """Elimination takes these down to the smallest floats, where the basis must stay one."""
    for dtype, n in product(FULL, (24, 100)):
        depth = 43 if dtype == "float32" else 430
        grades = np.round(np.linspace(0, -depth, n))
        graded = scaled(uniform(dtype, (n, 1), 1, 2), grades[:, None])
        # The larger matrix has rank 1, and is made by the case itself.
        source = Program("LINALG-4", "matmul", x1=np.ones((n, 1), dtype), x2=np.ones((1, n), dtype))
        if n == 24:
            source = Program("LINALG-4", "array", x=scaled(uniform(dtype, (n, n)) * graded, grades))
        for op in "qr", "svd":
            basis = source.then("a", op, x=ref("a")).then("f", "norm", x=ref("f", 0), axis=0)
            yield basis.values(f"unit-columns-{n}-{dtype}", expected=np.ones(n))


def cofactors(x):
    minor = lambda i, j: precisely(mpmath.det, np.delete(np.delete(x, i, 0), j, 1))
    return np.array([[(-1) ** (i + j) * minor(i, j) for j in range(len(x))] for i in range(len(x))])


def singular():
    for dtype in FULL:
        tenths = (np.arange(1, 10).reshape(3, 3) / 10).astype(dtype)
        for name, x in ("rounded", tenths), ("zero", tenths * 0):
            yield known("LINALG-2", f"{dtype}-{name}", "det", tensor(0, dtype), 0, 0, x=x)
            pair = [tensor(0, dtype), tensor(-INF, dtype)]
            yield known("LINALG-2", f"{dtype}-{name}", "slogdet", pair, 0, 0, x=x)
            yield refusal("LINALG-2", f"{dtype}-{name}-singular", "inv", x=x)
            yield refusal("LINALG-2", f"{dtype}-{name}-singular", "solve", a=x, b=x[0])
            yield refusal("LINALG-2", f"{dtype}-{name}-indefinite", "cholesky", x=x)
        yield refusal("LINALG-2", f"{dtype}-singular", "solve_triangular", a=tenths * 0, b=tenths)
        repeated = sample(dtype, 4, 4)[[0, 2, 1, 2]]
        for name, x in {
            "rounded": tenths,
            "zero-column": sample(dtype, 3, 3) * tensor([0, 1, 1], dtype),
            "repeated-row": repeated,
            "units": scaled(repeated, [[0], [40], [0], [-40]]),
            "nearly": tenths + np.diag([0, 0, 2.0**-18]).astype(dtype),
        }.items():
            one = tensor(1, dtype)
            call = Program("LINALG-2", "det", x=x)
            yield call.gradients(f"{name}-{dtype}", cotangent=one, expected=[cofactors(x)])
        batch = np.stack([tenths, tenths, sample(dtype, 3, 3), tenths * 0])
        expected = np.stack(
            [tenths * NAN, tenths * 0, np.linalg.inv(batch[2].astype(float)).T, tenths * 0]
        )
        yield Program("LINALG-2", "logdet", x=batch).gradients(
            f"singular-{dtype}", cotangent=tensor([1, 0, 1, 0], dtype), expected=[expected]
        )


def low_rank():
    for dtype in FULL:
        steps = np.arange(600)
        groups = np.stack([steps * 0 + 1, steps % 3 == 0, steps % 3 != 0], 1).astype(dtype)
        line = np.stack([steps * 0 + 1, steps * 64], 1).astype(dtype)
        short = uniform(dtype, (4, 1), 1, 2) * uniform(dtype, (1, 3), 1, 2)
        for name, a, rank in ("groups", groups, 2), ("line", line, 2), ("short", short, 1):
            yield known("LINALG-1", f"{name}-{dtype}", "matrix_rank", tensor(rank, "int32"), x=a)
            if name != "line":
                yield Program("LINALG-1", "lstsq", a=a, b=uniform(dtype, len(a), 0, 2)).values(
                    f"{name}-{dtype}"
                )
        yield Program("LINALG-1", "pinv", x=short).values(f"short-{dtype}")
        # The intercept is as uncertain as the largest b, of 76,677, is.
        fit, atol = tensor([5, 2], dtype), 76677 * eps(dtype)
        yield known("LINALG-1", f"line-{dtype}", "lstsq", fit, 0, atol, a=line, b=line @ fit)
        inverse = Program("LINALG-1", "pinv", x=line).then(
            "p", "take", x=ref("p"), indices=[0, 599], axis=1
        )
        yield inverse.values(
            f"line-{dtype}", expected=scipy.linalg.pinv(line.astype(float))[:, [0, 599]]
        )
        yield Program("LINALG-1", "pinv", x=short * 0).values(f"zero-{dtype}")


def ties():
    turn = np.linalg.qr(uniform("float64", (3, 3)))[0]
    for label, basis in ("plain", np.eye(3)), ("turned", turn):
        x = (basis * [1, 1, 3] @ basis.T).astype("float32")
        for op, values, vectors, lone in ("eigh", 0, 1, 2), ("svd", 1, 0, 0), ("eig", 0, 1, 2):
            real = lambda call: call.then("r", "real", x=ref("r")) if op == "eig" else call
            column = lambda i: real(
                factor(op, vectors, x).then("v", "take", x=ref("v"), indices=i, axis=1)
            )
            yield column(lone).gradients(f"untied-vector-{label}", "a", numeric=True)
            yield column(1).gradients(f"tied-vector-{label}", "a", expected=[x * NAN])
            total = real(factor(op, values, x))
            yield total.gradients(
                f"tied-values-{label}", "a", cotangent=np.ones(3, "float32"), expected=[np.eye(3)]
            )
    for dtype, (op, item) in product(FULL, [("eigh", 1), ("svd", 0), ("svd", 2), ("qr", 0)]):
        # Of two matrices without a gradient, one is used.
        bad = np.ones((3, 3), dtype)
        good, g = sample(dtype, 3, 3), uniform(dtype, (3, 3, 3))
        g[1] = 0
        alone = jax.vjp(lambda a: FORMULAS[op](a)[item], good.astype(float))[1](g[2].astype(float))
        expected = [np.stack([bad * NAN, bad * 0, alone[0]])]
        call = factor(op, item, np.stack([bad, bad, good]))
        yield call.gradients(f"tied-in-batch-{item}-{dtype}", "a", cotangent=g, expected=expected)
    tied = {"identity": np.eye(3), "rank-one": np.diag([2, 0, 0]), "zero": np.zeros((3, 3))}
    for label, x in (tied | {"tall": np.eye(3, 2) * [1, 0]}).items():
        x = x.astype("float32")
        for op in ["svd"] if label == "tall" else ["svd", "eigh"]:
            options = {"full_matrices": False} if op == "svd" else {}
            start = Program("LINALG-4", "array", x=x).then("a", op, x=ref("a"), **options)
            left, values = (ref("f", 0), ref("f", 1)) if op == "svd" else (ref("f", 1), ref("f", 0))
            start = start.then("f", "transpose", x=left).then("t", "multiply", x1=left, x2=values)
            again = start.then(
                "w", "matmul", x1=ref("w"), x2=ref("f", 2) if op == "svd" else ref("t")
            )
            g = uniform("float32", x.shape) if label == "zero" else np.ones_like(x)
            yield again.gradients(f"rebuilt-{label}", "a", cotangent=g, expected=[x * NAN])
    # The null vector of a tall matrix has a derivative, but for its sign, which squaring removes.
    x = sample("float32", 4, 3)[:, [0, 1, 1]].copy()
    null = factor("svd", 2, x, full_matrices=False).then("v", "take", x=ref("v"), indices=2, axis=0)
    squared = null.then("n", "multiply", x1=ref("n"), x2=ref("n"))
    yield squared.gradients("null-vector", "a", numeric=True)
    for rows, (op, options) in product((3, 4), [("qr", {"mode": "complete"}), ("svd", {})]):
        # One column that completes a basis is the normal of the others. Two are tied.
        x, g = sample("float32", rows, 2), uniform("float32", rows)
        last = factor(op, 0, x, **options).then("q", "take", x=ref("q"), indices=-1, axis=1)
        normal = lambda a: qr(a, "complete")[0][:, -1]
        expected = differences(normal, [x.astype(float)], g) if rows == 3 else [x * NAN]
        yield last.gradients(f"completing-{rows - 2}", "a", cotangent=g, expected=expected)
    dependent = sample("float32", 3, 3)[:, [0, 1, 1]].copy()
    first = factor("qr", 0, dependent).then("q", "take", x=ref("q"), indices=[0, 1], axis=1)
    g = uniform("float32", (3, 2))
    early = jax.vjp(lambda a: qr(a[:, :2])[0], dependent.astype(float))[1](g.astype(float))
    yield first.gradients("before-a-dependent-column", "a", cotangent=g, expected=early)


def not_finite():
    for dtype in "float16", "float32", "float64":
        for call in calls(dtype, (3,)):
            if call.op == "norm":
                continue
            finite = call.evaluate({})
            x = next(iter(call.args.values()))
            x[1, 1, 1], x[2, 0, 0] = NAN, -INF

            def spoilt(y):
                y = np.array(y)
                y[1:] = (
                    NAN if y.dtype.kind != "i" else 0 if call.op == "matrix_rank" else np.arange(3)
                )
                return y

            call.rule = "LINALG-3"
            yield call.values(f"not-finite-{dtype}", expected=jax.tree.map(spoilt, finite))
    x = np.stack([sample("float32", 2, 2)] * 3)
    x[1:, 0, 1] = NAN
    expected = [np.stack([cofactors(x[0]), x[0] * NAN, x[0] * 0])]
    used = tensor([1, 1, 0], "float32")
    yield Program("LINALG-3", "det", x=x).gradients("not-finite", cotangent=used, expected=expected)


FAMILIES = [dtypes, through_complex_numbers, options, scales, units, orthonormal, singular]
FAMILIES += [low_rank, ties, not_finite]
