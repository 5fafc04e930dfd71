package io.isomer.djl.internal;

import ai.djl.ndarray.NDArray;
import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;

/** Functions of real numbers. */
interface Functions extends Computing {
  @Override
  default NDArray sqrt() {
    return mapInexact(Backend::sqrt);
  }

  @Override
  default NDArray cbrt() {
    return mapInexact(Backend::cbrt);
  }

  @Override
  default NDArray exp() {
    return mapInexact(Backend::exp);
  }

  @Override
  default NDArray gammaln() {
    return mapInexact(Backend::lgamma);
  }

  @Override
  default NDArray log() {
    return mapInexact(Backend::log);
  }

  @Override
  default NDArray log10() {
    return mapInexact(Backend::log10);
  }

  @Override
  default NDArray log2() {
    return mapInexact(Backend::log2);
  }

  @Override
  default NDArray sin() {
    return mapInexact(Backend::sin);
  }

  @Override
  default NDArray cos() {
    return mapInexact(Backend::cos);
  }

  @Override
  default NDArray tan() {
    return mapInexact(Backend::tan);
  }

  @Override
  default NDArray asin() {
    return mapInexact(Backend::arcsin);
  }

  @Override
  default NDArray acos() {
    return mapInexact(Backend::arccos);
  }

  @Override
  default NDArray atan() {
    return mapInexact(Backend::arctan);
  }

  @Override
  default NDArray sinh() {
    return mapInexact(Backend::sinh);
  }

  @Override
  default NDArray cosh() {
    return mapInexact(Backend::cosh);
  }

  @Override
  default NDArray tanh() {
    return mapInexact(Backend::tanh);
  }

  @Override
  default NDArray asinh() {
    return mapInexact(Backend::arcsinh);
  }

  @Override
  default NDArray acosh() {
    return mapInexact(Backend::arccosh);
  }

  @Override
  default NDArray atanh() {
    return mapInexact(Backend::arctanh);
  }

  @Override
  default NDArray toDegrees() {
    return mapInexact(Backend::rad2deg);
  }

  @Override
  default NDArray toRadians() {
    return mapInexact(Backend::deg2rad);
  }

  @Override
  default NDArray erf() {
    return mapInexact(Backend::erf);
  }

  @Override
  default NDArray erfinv() {
    return mapInexact(Backend::erfinv);
  }

  @Override
  default NDArray floor() {
    return map((k, x) -> x.dtype().isFloat() ? k.floor(x) : x);
  }

  @Override
  default NDArray ceil() {
    return map((k, x) -> x.dtype().isFloat() ? k.ceil(x) : x);
  }

  @Override
  default NDArray round() {
    return map((k, x) -> x.dtype().isFloat() ? k.round(x) : x);
  }

  @Override
  default NDArray trunc() {
    return map((k, x) -> x.dtype().isFloat() ? k.trunc(x) : x);
  }

  @Override
  default NDArray atan2(NDArray other) {
    return compute(
        other, (a, b) -> a.backend().arctan2(Promotion.inexact(a), Promotion.inexact(b)));
  }

  @Override
  default NDArray xlogy(NDArray other) {
    return compute(
        other,
        (a, b) -> {
          Backend k = a.backend();
          DType dtype = Promotion.inexact(Promotion.of(a, b));
          Tensor isZero = k.logicalAnd(k.equal(a, 0), k.logicalNot(k.isnan(b)));
          return a.cast(dtype).times(k.log(k.where(isZero, 1, b.cast(dtype))));
        });
  }

  @Override
  default NDArray softmax(int axis) {
    return compute(
        (k, x) -> x.rank() == 0 ? k.softmax(x.reshape(1), axis).reshape() : k.softmax(x, axis));
  }

  @Override
  default NDArray logSoftmax(int axis) {
    return compute(
        (k, x) ->
            x.rank() == 0 ? k.logSoftmax(x.reshape(1), axis).reshape() : k.logSoftmax(x, axis));
  }
}
