package io.isomer.djl.internal;

import ai.djl.ndarray.NDArray;
import io.isomer.Tensor;

/** Products of matrices. */
interface Products extends Computing {
  @Override
  default NDArray matMul(NDArray other) {
    return compute(other, Tensor::matmul);
  }

  @Override
  default NDArray batchMatMul(NDArray other) {
    return matMul(other);
  }

  @Override
  default NDArray batchDot(NDArray other) {
    return matMul(other);
  }

  @Override
  default NDArray dot(NDArray other) {
    return compute(other, (a, b) -> a.backend().dot(a, b));
  }

  @Override
  default NDArray inverse() {
    return compute((k, x) -> k.linalg().inv(x));
  }
}
