package io.isomer.djl.internal;

import ai.djl.ndarray.NDArray;
import io.isomer.Backend;
import org.jspecify.annotations.Nullable;

/** Comparisons and logic. */
interface Comparisons extends Computing {
  @Override
  default NDArray eq(Number n) {
    return combine(Backend::equal, n);
  }

  @Override
  default NDArray eq(NDArray other) {
    return combine(Backend::equal, other);
  }

  @Override
  default NDArray neq(Number n) {
    return combine(Backend::notEqual, n);
  }

  @Override
  default NDArray neq(NDArray other) {
    return combine(Backend::notEqual, other);
  }

  @Override
  default NDArray gt(Number n) {
    return combine(Backend::greater, n);
  }

  @Override
  default NDArray gt(NDArray other) {
    return combine(Backend::greater, other);
  }

  @Override
  default NDArray gte(Number n) {
    return combine(Backend::greaterEqual, n);
  }

  @Override
  default NDArray gte(NDArray other) {
    return combine(Backend::greaterEqual, other);
  }

  @Override
  default NDArray lt(Number n) {
    return combine(Backend::less, n);
  }

  @Override
  default NDArray lt(NDArray other) {
    return combine(Backend::less, other);
  }

  @Override
  default NDArray lte(Number n) {
    return combine(Backend::lessEqual, n);
  }

  @Override
  default NDArray lte(NDArray other) {
    return combine(Backend::lessEqual, other);
  }

  @Override
  default NDArray logicalAnd(NDArray other) {
    return combine(Backend::logicalAnd, other);
  }

  @Override
  default NDArray logicalOr(NDArray other) {
    return combine(Backend::logicalOr, other);
  }

  @Override
  default NDArray logicalXor(NDArray other) {
    return combine(Backend::logicalXor, other);
  }

  @Override
  default NDArray logicalNot() {
    return map(Backend::logicalNot);
  }

  @Override
  default NDArray isInfinite() {
    return map(Backend::isinf);
  }

  @Override
  default NDArray isNaN() {
    return map(Backend::isnan);
  }

  @Override
  default boolean contentEquals(Number number) {
    return isScalar()
        && Types.dtype(getDataType()) == Promotion.of(number)
        && call(call -> call.k.equal(call.read(this), number).toBoolean());
  }

  @Override
  default boolean contentEquals(@Nullable NDArray other) {
    return other != null
        && shapeEquals(other)
        && getDataType() == other.getDataType()
        && call(
            call ->
                call.k
                    .all(call.k.equal(call.read(this), call.k.array(call.read(other))))
                    .toBoolean());
  }
}
