package io.isomer.reference;

import io.isomer.DType;
import io.isomer.spi.TensorType;

/**
 * Allocates the memory for a kernel's result. It is not cleared, so the kernel writes all of it.
 */
interface Allocator {
  Allocator FRESH = Store::allocate;

  Store take(DType dtype, int size);

  default Store take(TensorType type) {
    return take(type.dtype(), (int) type.size());
  }
}
