package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;

/** Sums, products and extremes. */
final class Reductions {
  /**
   * Up to here any order keeps the bound of a sum. Past it, backend-api splits what is declined.
   */
  static final int MAX_TERMS_IN_TURN = 1024;

  private Reductions() {}

  /** The kernels add pairwise along the last axes, and term by term anywhere else. */
  static boolean sumsWell(Operation operation) {
    TensorType input = operation.input(0);
    long terms = input.size() / operation.result().size();
    return switch (operation.code()) {
      case CUMSUM ->
          operation.dtype() == DType.FLOAT32 || input.dim(operation.axis()) <= MAX_TERMS_IN_TURN;
      case AVERAGE_POOL ->
          operation.dtype() == DType.FLOAT64 || Layers.windowSize(operation) <= MAX_TERMS_IN_TURN;
      default ->
          terms <= MAX_TERMS_IN_TURN || input.size(operation.axes()[0], input.rank()) == terms;
    };
  }

  static Kernels.Lowering by(String kernel) {
    return (builder, operation, in) ->
        in[0].reduce(
            kernel, operation.axes(), operation.result().rank() == operation.input(0).rank());
  }

  /**
   * XLA would multiply by the rounded inverse of the count, which moves the mean of equal numbers.
   */
  static Node mean(KernelBuilder builder, Operation operation, Node[] in) {
    long terms = operation.input(0).size() / operation.result().size();
    return builder.isFused()
        ? Elementwise.divide(by("Sum").lower(builder, operation, in), in[0].real((double) terms))
        : by("Mean").lower(builder, operation, in);
  }

  static Node cumsum(Node x, Operation operation) {
    boolean isLong =
        x.dtype() == DType.FLOAT32 && operation.input(0).dim(operation.axis()) > MAX_TERMS_IN_TURN;
    // XLA lacks the short and the unsigned integers. Sums wrap, so int64 has the same low bits.
    boolean isLacking = x.builder().isFused() && x.dtype().isInteger() && x.dtype() != DType.INT32;
    return x.convert(isLong ? DType.FLOAT64 : isLacking ? DType.INT64 : x.dtype())
        .apply("Cumsum", x.builder().int32(operation.axis()))
        .convert(x.dtype());
  }
}
