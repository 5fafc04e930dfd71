package io.isomer.reference;

import io.isomer.DType;
import io.isomer.spi.TensorType;

/**
 * Where a kernel gets the memory for its result. That may hold anything, so the kernel writes all
 * of it.
 */
interface Room {
  Room FRESH = Store::allocate;

  Store take(DType dtype, int size);

  default Store take(TensorType type) {
    return take(type.dtype(), (int) type.size());
  }
}
