package io.isomer.internal.compile;

import static io.isomer.internal.compile.PooledRelu.madeBy;

import io.isomer.DType;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Pending;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a product the int8 matrix that its weights are cast from, and their scales. */
final class QuantizedWeights {
  private QuantizedWeights() {}

  static boolean widens(Operation operation) {
    return operation.code() == OpCode.CAST
        && (operation.dtype() == DType.INT8 || operation.dtype() == DType.UINT8)
        && operation.result().dtype().itemSize() > 1;
  }

  /** The result of a product as a {@link OpCode#MATMUL_QUANTIZED}, or null if it is none. */
  static @Nullable Value instead(Operation operation, Value[] inputs) {
    if (operation.code() != OpCode.MATMUL || inputs[1].rank() != 2) {
      return null;
    }
    Pending transpose = madeBy(OpCode.TRANSPOSE, inputs[1]);
    Value weights = transpose == null ? inputs[1] : transpose.inputs().get(0);
    List<Value> stored = stored(weights, transpose == null ? 1 : 0);
    if (stored == null) {
      return null;
    }
    List<Value> operands = Lists.join(List.of(inputs[0]), stored);
    Operation product =
        new Operation(
            OpCode.MATMUL_QUANTIZED,
            Lists.map(operands, Value::type),
            operation.result(),
            new Attributes.Transposed(false, transpose != null));
    OpContext context = weights.context();
    return context.supports(product)
        ? context.run(product, operands.toArray(Value[]::new)).get(0)
        : null;
  }

  /** The int8 matrix, and any scales: one for each index of an axis. */
  private static @Nullable List<Value> stored(Value weights, int axis) {
    Pending scaled = madeBy(OpCode.MULTIPLY, weights);
    if (scaled == null) {
      Value matrix = int8Behind(weights);
      return matrix == null ? null : List.of(matrix);
    }
    for (int i = 0; i < 2; i++) {
      Value matrix = int8Behind(scaled.inputs().get(i));
      Value scales = scaled.inputs().get(1 - i);
      if (matrix != null
          && matrix.type().hasShapeOf(weights.type())
          && Shapes.withRank(scales.dims(), 2)[1 - axis] == 1) {
        return List.of(matrix, scales.flatten().broadcastTo(weights.dim(axis)));
      }
    }
    return null;
  }

  private static @Nullable Value int8Behind(Value floats) {
    Pending cast = madeBy(OpCode.CAST, floats);
    return cast != null && cast.operation().dtype() == DType.INT8 ? cast.inputs().get(0) : null;
  }
}
