"""Turns a call into a line of a case file, with the oracle's answer as its expectation."""

import json
from typing import NamedTuple

import numpy as np

from .dtypes import COMPLEX, FLOATS, dtype_of, is_tensor, may_be_flushed, tensor

ORACLES = {}


class Refused(Exception):
    """The oracle's answer to a call that this rule forbids."""

    def __init__(self, rule, why):
        super().__init__(why)
        self.rule = rule


class Near(NamedTuple):
    """A result with a bound. Bounds of 0 leave only the sign of a zero open."""

    value: object
    rtol: float = 0.0
    atol: float = 0.0


class Bits(NamedTuple):
    """A result that was only moved, so that even its NaNs are fixed."""

    value: object


class Case(NamedTuple):
    id: str
    line: str
    refused: bool

    def renamed(self, name):
        """For a case that needs erf: an engine that lacks it excuses the ids that start so."""
        return self._replace(id=name, line=self.line.replace(self.id, name, 1))


class Call:
    """A call as an argument. With a name it runs once, in the case's `let`."""

    def __init__(self, op, name=None, **args):
        self.op, self.name, self.args = op, name, args
        result = answer(op, args)
        if isinstance(result, Near) and (result.rtol or result.atol):
            raise ValueError(f"{op} is not exact, so no expectation can be built on it")
        self.value = _value(result)


def oracle(function):
    """Registers the oracle of an operation. A trailing underscore in its name is dropped."""
    ORACLES[function.__name__.rstrip("_")] = function
    return function


def answer(op, args):
    return ORACLES[op](**{k: v.value if isinstance(v, Call) else v for k, v in args.items()})


def case(rule, label, op, /, **args):
    """A case of these rules (ids between spaces), or of the rule by which the oracle refuses it."""
    try:
        result = answer(op, args)
    except Refused as refused:
        return _encode_case(refused.rule, label, op, args, {"expect": {"error": str(refused)}})
    value = _value(result)
    outcome = {"expect": _encode(value, {})}
    if isinstance(result, Bits):
        outcome["compare"] = "bits"
    else:
        _require_no_subnormals(f"{op}/{label}", list(args.values()))
        if isinstance(result, Near):
            outcome["compare"] = {"rtol": _short(result.rtol), "atol": _short(result.atol)}
        if not isinstance(result, Near) or result.atol == 0:
            _require_no_subnormals(f"{op}/{label}", value)
    return _encode_case(rule, label, op, args, outcome)


def subnormal_case(label, op, /, **args):
    """An exact case, with the other answer that a backend which flushes subnormals may give."""
    flushed = {k: _flush(v) if is_tensor(v) else v for k, v in args.items()}
    expect, if_flushed = (_encode(_value(answer(op, call)), {}) for call in (args, flushed))
    outcome = {"expect": expect, "if_flushed": [if_flushed]}
    return _encode_case("SUBNORMAL-1", f"subnormal-{label}", op, args, outcome)


def known(rule, label, op, value, rtol=None, atol=None, /, **args):
    """A case whose answer comes with it, for a call that has no oracle or is too large for one."""
    outcome = {"expect": _encode(_value(value), {})}
    if rtol is not None:
        outcome["compare"] = {"rtol": _short(rtol), "atol": _short(atol)}
    return _encode_case(rule, label, op, args, outcome)


def gradient(rule, label, op, wrt, cotangent, slopes, rtol, atol, /, **args):
    """A case that expects gradients, or their refusal if there are no slopes."""
    outcome = {"grad": {"wrt": wrt, "cotangent": _encode(cotangent, {})}}
    outcome["expect"] = _encode(_value(slopes), {}) if slopes else {"error": "no gradient"}
    outcome["compare"] = {"rtol": _short(rtol), "atol": _short(atol)}
    return _encode_case(rule, label, op, args, outcome)


def refusal(rule, label, op, /, **args):
    """A call that the rule forbids. The label says why."""
    return _encode_case(rule, label, op, args, {"expect": {"error": label.replace("-", " ")}})


def _value(result):
    value = result.value if isinstance(result, (Near, Bits)) else result
    return [np.asarray(v) for v in value] if isinstance(value, list) else np.asarray(value)


def _flush(x):
    values = x.astype(np.float64).tolist()
    return tensor([v * 0 if may_be_flushed(v, dtype_of(x)) else v for v in values], dtype_of(x))


def _encode_case(rule, label, op, args, outcome):
    rules = rule.split()
    lets = {}
    fields = {"id": f"{op}/{label}", "rule": rules if len(rules) > 1 else rules[0], "op": op}
    fields["args"] = _encode(args, lets)
    if lets:
        fields["let"] = list(lets.values())
    line = json.dumps(fields | outcome, separators=(",", ":"), ensure_ascii=False)
    return Case(fields["id"], line + "\n", "error" in outcome["expect"])


def _encode(value, lets):
    if is_tensor(value):
        header = {"dtype": dtype_of(value), "shape": list(value.shape)}
        if header["dtype"] == "string":
            return header | {"values": value.ravel().tolist()}
        return header | {"hex": value.tobytes().hex()}
    if isinstance(value, Call):
        call = {"op": value.op, "args": _encode(value.args, lets)}
        if value.name is None:
            return call
        lets.setdefault(value.name, {"name": value.name} | call)
        return {"ref": value.name}
    if isinstance(value, dict):
        return {key: _encode(item, lets) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_encode(item, lets) for item in value]
    if isinstance(value, np.generic):
        raise TypeError(f"{value!r} is neither a tensor nor a literal")
    return value


def _short(bound):
    return float(f"{float(bound):.4g}")


def _require_no_subnormals(where, value):
    """An ordinary case must hold on a backend that flushes subnormals."""
    if isinstance(value, list):
        for item in value:
            _require_no_subnormals(where, item)
    elif is_tensor(value) and dtype_of(value) in FLOATS + COMPLEX:
        parts = value.astype(np.complex128).ravel().view(np.float64)
        if any(may_be_flushed(part, dtype_of(value)) for part in parts.tolist()):
            raise ValueError(f"{where} depends on a subnormal")
