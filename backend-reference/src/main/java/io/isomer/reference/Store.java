package io.isomer.reference;

import io.isomer.DType;
import io.isomer.spi.TensorType;

/** A tensor's elements: little-endian bytes, or strings. It has no shape, so views are free. */
final class Store {
  /** A {@code byte[]} or a {@code String[]}; code that only moves elements need not know which. */
  final Object cells;

  Store(Object cells) {
    this.cells = cells;
  }

  static Store allocate(TensorType type) {
    return allocate(type.dtype(), (int) type.size());
  }

  static Store allocate(DType dtype, int size) {
    return new Store(dtype == DType.STRING ? new String[size] : new byte[size * dtype.itemSize()]);
  }

  /** The cells that one element takes. */
  static int width(DType dtype) {
    return Math.max(1, dtype.itemSize());
  }

  byte[] bytes() {
    return (byte[]) cells;
  }

  String[] strings() {
    return (String[]) cells;
  }
}
