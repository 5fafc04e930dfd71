package io.isomer.djl.internal;

import ai.djl.ndarray.NDArray;
import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Operand;
import io.isomer.Tensor;

/** Element-wise arithmetic, also in place. */
interface Arithmetic extends Computing {
  @Override
  default NDArray add(Number n) {
    return combine(Backend::add, n);
  }

  @Override
  default NDArray add(NDArray other) {
    return combine(Backend::add, other);
  }

  @Override
  default NDArray addi(Number n) {
    return combineInPlace(Backend::add, n);
  }

  @Override
  default NDArray addi(NDArray other) {
    return combineInPlace(Backend::add, other);
  }

  @Override
  default NDArray sub(Number n) {
    return combine(Backend::subtract, n);
  }

  @Override
  default NDArray sub(NDArray other) {
    return combine(Backend::subtract, other);
  }

  @Override
  default NDArray subi(Number n) {
    return combineInPlace(Backend::subtract, n);
  }

  @Override
  default NDArray subi(NDArray other) {
    return combineInPlace(Backend::subtract, other);
  }

  @Override
  default NDArray mul(Number n) {
    return combine(Backend::multiply, n);
  }

  @Override
  default NDArray mul(NDArray other) {
    return combine(Backend::multiply, other);
  }

  @Override
  default NDArray muli(Number n) {
    return combineInPlace(Backend::multiply, n);
  }

  @Override
  default NDArray muli(NDArray other) {
    return combineInPlace(Backend::multiply, other);
  }

  @Override
  default NDArray div(Number n) {
    return combine(Arithmetic::quotient, n);
  }

  @Override
  default NDArray div(NDArray other) {
    return combine(Arithmetic::quotient, other);
  }

  @Override
  default NDArray divi(Number n) {
    return combineInPlace(Arithmetic::quotient, n);
  }

  @Override
  default NDArray divi(NDArray other) {
    return combineInPlace(Arithmetic::quotient, other);
  }

  @Override
  default NDArray mod(Number n) {
    return combine(Backend::mod, n);
  }

  @Override
  default NDArray mod(NDArray other) {
    return combine(Backend::mod, other);
  }

  @Override
  default NDArray modi(Number n) {
    return combineInPlace(Backend::mod, n);
  }

  @Override
  default NDArray modi(NDArray other) {
    return combineInPlace(Backend::mod, other);
  }

  @Override
  default NDArray pow(Number n) {
    return combine(Backend::power, n);
  }

  @Override
  default NDArray pow(NDArray other) {
    return combine(Backend::power, other);
  }

  @Override
  default NDArray powi(Number n) {
    return combineInPlace(Backend::power, n);
  }

  @Override
  default NDArray powi(NDArray other) {
    return combineInPlace(Backend::power, other);
  }

  @Override
  default NDArray maximum(Number n) {
    return combine(Backend::maximum, n);
  }

  @Override
  default NDArray maximum(NDArray other) {
    return combine(Backend::maximum, other);
  }

  @Override
  default NDArray minimum(Number n) {
    return combine(Backend::minimum, n);
  }

  @Override
  default NDArray minimum(NDArray other) {
    return combine(Backend::minimum, other);
  }

  @Override
  default NDArray neg() {
    return map(Backend::negative);
  }

  @Override
  default NDArray negi() {
    return update((call, x) -> call.k.negative(x));
  }

  @Override
  default NDArray sign() {
    return map(Backend::sign);
  }

  @Override
  default NDArray signi() {
    return update((call, x) -> call.k.sign(x));
  }

  @Override
  default NDArray abs() {
    return map(Backend::abs);
  }

  @Override
  default NDArray square() {
    return map(Backend::square);
  }

  @Override
  default NDArray clip(Number min, Number max) {
    return map(
        (k, x) -> {
          Tensor values =
              min.doubleValue() % 1 == 0 && max.doubleValue() % 1 == 0 ? x : Promotion.inexact(x);
          return values.dtype().isFloat()
              ? k.clip(values, min, max)
              : k.clip(values.cast(DType.INT64), min.longValue(), max.longValue())
                  .cast(values.dtype());
        });
  }

  static Tensor quotient(Backend k, Operand a, Operand b) {
    return k.divide(inexact(a), inexact(b));
  }

  private static Operand inexact(Operand operand) {
    return operand instanceof Tensor tensor ? Promotion.inexact(tensor) : operand;
  }
}
