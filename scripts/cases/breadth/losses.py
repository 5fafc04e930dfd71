"""Losses, and masks of -inf in the operations that they are made of."""

import itertools
from collections import defaultdict

import numpy as np
import scipy.special

from ..case import gradient, known, refusal
from ..dtypes import FLOATS, eps, tensor
from ..samples import INF, NAN, uniform
from .tables import FORMULAS, VALUES, Inputs, gradients, ints, jax, jnp, keras, table, values

SPARSE = "sparse_categorical_crossentropy"


def collapsed(path, blank, merge=True):
    return [k for k in ([k for k, _ in itertools.groupby(path)] if merge else path) if k != blank]


def ctc_loss(target, output, target_length, output_length, mask_index=0):
    """By adding up every alignment."""
    losses = []
    for labels, logits, used, steps in zip(target, output, target_length, output_length):
        paths = itertools.product(range(output.shape[2]), repeat=int(steps))
        right = np.array([p for p in paths if collapsed(p, mask_index) == labels[:used].tolist()])
        scores = jax.nn.log_softmax(logits)[np.arange(steps), right].sum(1)
        losses.append(-jax.nn.logsumexp(scores))
    return jnp.stack(losses)


def ctc_decode(
    inputs,
    sequence_lengths,
    strategy="greedy",
    merge_repeated=True,
    mask_index=0,
    top_paths=1,
    beam_width=None,
):
    """The beam is so wide that it finds what trying every alignment does."""
    labels = np.full((top_paths, *inputs.shape[:2]), -1)
    scores = np.zeros((len(inputs), top_paths))
    for row, (logits, steps) in enumerate(zip(inputs, sequence_lengths)):
        logits = logits[:steps]
        if strategy == "greedy":
            best = [(collapsed(logits.argmax(1), mask_index, merge_repeated), -logits.max(1).sum())]
        else:
            logs, totals = scipy.special.log_softmax(logits, 1), defaultdict(float)
            for path in itertools.product(range(logits.shape[1]), repeat=steps):
                totals[tuple(collapsed(path, mask_index))] += np.exp(logs[range(steps), path].sum())
            best = [
                (p, np.log(totals[p])) for p in sorted(totals, key=totals.get)[::-1][:top_paths]
            ]
        for rank, (path, score) in enumerate(best):
            labels[rank, row, : len(path)], scores[row, rank] = path, score
    return labels, scores


def binary_crossentropy(target, output, from_logits=False):
    if not from_logits:
        return keras.ops.binary_crossentropy(target, output)
    return target * jax.nn.softplus(-output) + (1 - target) * jax.nn.softplus(output)


def sparse(target, output, from_logits=False, axis=-1):
    """Keras's takes only the last axis."""
    return keras.ops.sparse_categorical_crossentropy(
        target, jnp.moveaxis(output, axis, -1), from_logits
    )


FORMULAS |= {SPARSE: sparse, "ctc_loss": ctc_loss, "binary_crossentropy": binary_crossentropy}
VALUES["ctc_decode"] = ctc_decode


@table("LOSS-1")
def entropies(t):
    for from_logits in False, True:
        given = {"output": t(2, 3, low=0.1, high=0.9), "from_logits": from_logits}
        yield "binary_crossentropy", {"target": t(2, 3, low=0, high=1), **given}
        axis = {"axis": 0} if t.kind in ("float16", "float64") else {}
        yield "categorical_crossentropy", {"target": t(2, 3, low=0, high=1), **given, **axis}
        yield SPARSE, {"target": ints(1, -1, 0) if axis else ints(2, -100), **given, **axis}


@table("LOSS-1", "int32 uint8 timestamps nan huge tiny", FLOATS + ["huge", "tiny"])
def ratios(t):
    yield "psnr", {"x1": t(5), "x2": t(5), "max_val": 255.0}


def both(rule, label, op, dtype, args, wrt):
    """The oracle gets a finite number for an infinity, which exp cannot tell from it, and 0 for NaN."""
    like = {k: np.nan_to_num(args[k].astype(float), posinf=1e4, neginf=-1e4) for k in wrt}
    yield values(rule, f"{label}-{dtype}", op, dtype, args, like=like)
    yield gradients(rule, f"{label}-{dtype}", op, dtype, args, like, wrt)


def masked_entropies():
    for dtype in "float16", "float32", "float64":
        logits = tensor([[-INF, 1, 2.5], [-INF] * 3, [NAN, 0, INF], [0.5, -INF, -INF]], dtype)
        chances = tensor([[0.25, 0.25, 0.5], [0, 0, 0], [NAN, 0, 1], [0.5, 0.25, 0.25]], dtype)
        labels = ints(1, -1, -100, 0)
        dense = (labels[:, None] == np.arange(3)).astype(dtype)
        for op, target in (SPARSE, labels), ("categorical_crossentropy", dense):
            args = {"target": target, "output": logits, "from_logits": True}
            yield from both("LOSS-1", "masked", op, dtype, args, ["output"])
            args = {"target": target, "output": chances}
            like = {"output": np.where(labels[:, None] < 0, 1, chances).astype(float)}
            yield values("LOSS-1", f"padded-{dtype}", op, dtype, args, like=like)
            yield gradients("LOSS-1", f"padded-{dtype}", op, dtype, args, like, ["output"])
        args = {"target": tensor([1, 0, 1, 0], dtype), "output": tensor([INF, -INF, 2, 3], dtype)}
        yield from both(
            "LOSS-1",
            "certain",
            "binary_crossentropy",
            dtype,
            args | {"from_logits": True},
            ["output"],
        )
    # An outcome that happened and was ruled out costs infinity, and NaN in a row that counts stays.
    output, costs = tensor([[-INF, 0], [NAN, 0]], "float32"), tensor([INF, NAN], "float32")
    for op, args in {
        SPARSE: {"target": ints(0, 1), "output": output},
        "categorical_crossentropy": {"target": np.eye(2, dtype="float32"), "output": output},
        "binary_crossentropy": {"target": tensor([1, 0], "float32"), "output": output[:, 0].copy()},
    }.items():
        yield known("LOSS-1", "ruled-out", op, costs, **args, from_logits=True)
    for why, target in {
        "label-past-classes": ints(0, 2),
        "label-past-int64": tensor([0, 2**63], "uint64"),
        "label-with-a-fraction": tensor([0, 0.5], "float32"),
        "label-of-nan": tensor([0, NAN], "float32"),
    }.items():
        yield refusal(
            "LOSS-1", why, SPARSE, target=target, output=uniform("float32", (2, 2), 0.1, 1)
        )


def masked_rows():
    """A row of -inf that nothing uses has no part in the gradient."""
    for dtype in FLOATS:
        x = tensor([[-INF] * 3, [1, -INF, 2.5]], dtype)
        for rule, op in ("REDUCE-8", "logsumexp"), ("ACT-4", "softmax"), ("ACT-4", "log_softmax"):
            result, pull_back = jax.vjp(getattr(jax.nn, op), jnp.array([1, 2.5]))
            weights = tensor([[0, 0, 0], [0.5, 0, -2]] if result.ndim else [0, 2], dtype)
            slope = pull_back(weights[1].astype(float)[::2] if result.ndim else 2.0)[0].tolist()
            expected = [tensor([[0, 0, 0], [slope[0], 0, slope[1]]], dtype)]
            yield gradient(
                rule,
                f"gradient-masked-row-{dtype}",
                op,
                ["x"],
                weights,
                expected,
                16 * eps(dtype),
                0,
                x=x,
                axis=1,
            )
        for op in "logaddexp", "logaddexp2":
            args = {"x1": tensor([-INF, -INF, 3], dtype), "x2": tensor([-INF, 1, -INF], dtype)}
            expected = [tensor([0, 0, 1], dtype), tensor([0, 1, 0], dtype)]
            yield gradient(
                "REDUCE-8",
                f"gradient-masked-{dtype}",
                op,
                list(args),
                np.ones(3, dtype),
                expected,
                0,
                0,
                **args,
            )


def alignments():
    lengths = {"target_length": ints(3, 1), "output_length": ints(5, 3)}
    for dtype in "float32", "float64":
        t = Inputs(dtype)
        target = ints(1, 1, 2, 2, 9, -1).reshape(2, 3)
        padded, masked = t(2, 5, 3), t(2, 5, 3)
        padded[1, 3:], masked[:, 1, 2], masked[1, :, 1] = [[NAN], [-INF]], -INF, -INF
        for label, args in {
            "plain": {"output": t(2, 5, 3)},
            "padded": {"output": padded},
            "masked": {"output": masked},
            "last-is-blank": {
                "output": t(2, 5, 3),
                "target": target.clip(1, 2) - 1,
                "mask_index": 2,
            },
            "no-labels": {"output": t(2, 5, 3), "target_length": ints(0, 0)},
        }.items():
            yield from both(
                "CTC-1", label, "ctc_loss", dtype, {"target": target} | lengths | args, ["output"]
            )
        unlikely = t(2, 5, 3) - tensor([0, 3e5, 3e5], dtype)
        args = {"target": target, "output": unlikely, **lengths}
        yield values("CTC-1", f"unlikely-{dtype}", "ctc_loss", dtype, args)
        # Too few steps for a repeated label, and a label that every step rules out.
        masked[1, :, 2] = -INF
        args = {"target": target, "output": masked, **lengths, "output_length": ints(3, 3)}
        yield known(
            "CTC-1", f"impossible-{dtype}", "ctc_loss", tensor([1e5, 1e5], dtype), 1e-3, 0, **args
        )
    yield gradients(
        "CTC-1",
        "unlikely",
        "ctc_loss",
        "float64",
        {
            "target": target[:1],
            "output": unlikely[:1, :4],
            "target_length": ints(3),
            "output_length": ints(4),
        },
    )
    for dtype in "float16", "bfloat16":
        args = {"target": target, "output": uniform(dtype, (2, 5, 3)), **lengths}
        yield values("CTC-1", dtype, "ctc_loss", "float32", args)
    args = {"target": ints(5)[None], "output": uniform("float32", (1, 2, 3))}
    yield refusal(
        "CTC-1", "no-such-label", "ctc_loss", **args, target_length=ints(1), output_length=ints(2)
    )


def decodings():
    beam = {"strategy": "beam_search", "beam_width": 32, "top_paths": 2}
    for dtype in FLOATS:
        for label, options in {
            "greedy": {},
            "unmerged": {"merge_repeated": False, "mask_index": 2},
            "beam": beam,
            "beam-last-is-blank": beam | {"mask_index": 2},
        }.items():
            inputs = uniform(dtype, (2, 4, 3))
            inputs[1, 3], inputs[0, 1, 1] = NAN, -INF
            args = {"inputs": inputs, "sequence_lengths": ints(4, 3), **options}
            result = "float64" if dtype == "float64" else "float32"
            yield values("CTC-1", f"{label}-{dtype}", "ctc_decode", result, args)


FAMILIES = [entropies, ratios, masked_entropies, masked_rows, alignments, decodings]
