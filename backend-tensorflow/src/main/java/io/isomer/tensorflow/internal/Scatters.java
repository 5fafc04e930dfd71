package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;

/** Combining rows by their ids. */
final class Scatters {
  private Scatters() {}

  /** The kernels for the largest and the smallest skip NaN, and start from a finite float. */
  static boolean hasKernel(Operation operation, Device device) {
    DType dtype = operation.dtype();
    OpCode reduction = operation.attributes(Attributes.Reduction.class).code();
    // A GPU adds floats in whatever order its threads arrive, so that no run would repeat.
    return dtype == DType.INT32
        || dtype == DType.INT64
        || (!device.gpu()
            && (dtype.isInteger()
                || ((dtype == DType.FLOAT32 || dtype == DType.FLOAT64)
                    && (reduction == OpCode.SUM || reduction == OpCode.PROD))));
  }

  static Node run(Node rows, Node ids, Operation operation) {
    long length = operation.result().dim(0);
    String kernel =
        switch (operation.attributes(Attributes.Reduction.class).code()) {
          case SUM -> "UnsortedSegmentSum";
          case PROD -> "UnsortedSegmentProd";
          case MAX -> "UnsortedSegmentMax";
          default -> "UnsortedSegmentMin";
        };
    // Many terms for few rows are long sums. There the result in float64 is smaller than the terms.
    boolean isLong =
        rows.dtype() == DType.FLOAT32
            && operation.input(1).size() > Math.max(Reductions.MAX_TERMS_IN_TURN, 2 * length);
    Node terms = isLong ? rows.convert(DType.FLOAT64) : rows;
    return rows.builder()
        .kernel(kernel, terms, ids, rows.builder().int64(length))
        .run()
        .convert(rows.dtype());
  }
}
