package io.isomer.internal.prims;

import static io.isomer.internal.prims.OpDefinition.Kind.ACCUMULATES;
import static io.isomer.internal.prims.OpDefinition.NO_GRADIENT;
import static io.isomer.internal.prims.OpDefinition.define;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.List;

/** Products with int8 matrices. */
final class Quantized {
  /** Any sum of this many products of int8 numbers is exact in float32. */
  private static final int EXACT_TERMS = 1024;

  private static final int MIN_TERMS = 64;

  private Quantized() {}

  static OpDefinition of(OpCode code) {
    return code == OpCode.MATMUL_INT8
        ? define(
            ACCUMULATES,
            (none, x) -> List.of(Products.product(x, DType.INT32)),
            (op, x) -> ofIntegers(x[0], x[1]),
            NO_GRADIENT,
            Batcher::broadcasting)
        : define(
            ACCUMULATES,
            ResultTypes.GIVEN,
            Quantized::ofFloats,
            Vjp.OF_DECOMPOSITION,
            Batcher.BY_DECOMPOSITION);
  }

  /**
   * Engines multiply floats many times faster than integers, so a long sum is cut into exact ones.
   */
  private static Value ofIntegers(Value a, Value b) {
    long depth = a.dim(-1);
    if (depth <= EXACT_TERMS) {
      return a.cast(DType.FLOAT32).matmul(b.cast(DType.FLOAT32)).cast(DType.INT32);
    }
    long terms = EXACT_TERMS;
    while (depth % terms != 0) {
      terms--;
    }
    // The partial sums must stay smaller than the work that they save.
    if (terms < MIN_TERMS
        || depth / terms > MIN_TERMS
        || Math.max(a.rank(), b.rank()) == TensorType.MAX_RANK) {
      return a.cast(DType.INT32).matmul(b.cast(DType.INT32));
    }
    Value left = a.reshape(Shapes.splice(a.dims(), a.rank() - 1, 1, depth / terms, terms));
    Value right = b.reshape(Shapes.splice(b.dims(), b.rank() - 2, 1, depth / terms, terms));
    return ofIntegers(left.swapAxes(a.rank() - 2, a.rank() - 1), right).sum(-3);
  }

  private static Value ofFloats(Operation op, Value[] inputs) {
    Value weights = inputs[1].cast(op.dtype());
    weights = op.attributes(Attributes.Transposed.class).right() ? weights.transposed() : weights;
    return inputs[0].matmul(inputs.length > 2 ? weights.times(inputs[2]) : weights);
  }
}
