package io.isomer.reference.internal.tuned;

import io.isomer.reference.internal.storage.Kernel;
import io.isomer.reference.internal.storage.Store;
import io.isomer.reference.internal.storage.Walk;
import io.isomer.spi.Attributes;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Arrays;

/**
 * A batch of products of float32 matrices, in any {@link Layout}. {@link FloatLoops#product} makes
 * one. Many threads may run it at once.
 */
public interface Product {
  void run(Store left, Store right, Store result);

  /** The kernel of a float32 matmul. */
  static Kernel matmul(Operation operation) {
    Attributes.Transposed which =
        operation.attributes() instanceof Attributes.Transposed given
            ? given
            : new Attributes.Transposed(false, false);
    TensorType type = operation.result();
    boolean tall = operation.input(1).size(0, operation.input(1).rank() - 2) == 1 && !which.left();
    long[] batch = Arrays.copyOf(type.dims(), tall ? 0 : type.rank() - 2);
    Product product =
        FloatLoops.BEST.product(
            layout(operation.input(0), batch, which.left()),
            layout(operation.input(1), batch, which.right()),
            layout(type, batch, false),
            false);
    return (inputs, allocator) -> {
      Store result = allocator.take(type);
      product.run(inputs.get(0), inputs.get(1), result);
      return result;
    };
  }

  /** With no batch, all of a tensor's matrices make one tall one. */
  private static Layout layout(TensorType type, long[] batch, boolean transposed) {
    long[] own = Walk.strides(type.dims());
    long[] strides = new long[batch.length];
    if (batch.length > 0) {
      System.arraycopy(own, 0, strides, batch.length - (type.rank() - 2), type.rank() - 2);
    }
    Layout layout =
        new Layout(
            Offsets.of(batch, strides),
            Offsets.of(batch.length == 0 ? type.size() / type.dim(-1) : type.dim(-2), type.dim(-1)),
            Offsets.of(type.dim(-1), 1));
    return transposed ? layout.transposed() : layout;
  }
}
