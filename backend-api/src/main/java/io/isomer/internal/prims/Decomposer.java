package io.isomer.internal.prims;

import io.isomer.DType;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rewrites an op that the engine declined as other ops, each of which is dispatched again. */
public final class Decomposer {
  private Decomposer() {}

  /** Tries another dtype first, then shorter sums, then the op's own decomposition. */
  public static List<Value> decompose(OpContext context, Operation op, Value[] inputs) {
    OpDefinition definition = Definitions.of(op.code());
    OpDefinition.Kind kind = definition.kind();
    DType dtype = op.dtype();
    boolean computes =
        kind != OpDefinition.Kind.CREATES
            && kind != OpDefinition.Kind.MOVES
            && kind != OpDefinition.Kind.CONVERTS
            && kind != OpDefinition.Kind.DENSE;
    Value decomposed = null;
    if (op.code() == OpCode.RANGE) {
      decomposed = range(context, op);
    } else if ((computes || op.code() == OpCode.CAST)
        && (dtype.isComplex() || op.result().dtype().isComplex())) {
      decomposed = ComplexDecompositions.decompose(op, inputs);
    } else if (computes
        && (dtype.isHalf()
            || (dtype == DType.BOOL && op.code() != OpCode.NOT && op.code() != OpCode.ASSERT))) {
      decomposed = widened(context, op, definition, inputs);
    } else if (LongSums.covers(op)) {
      decomposed = LongSums.decompose(op, inputs[0]);
    }
    if (decomposed != null) {
      return List.of(decomposed);
    }
    if (definition.decomposition() == null) {
      throw new UnsupportedOperationException(
          "backend " + context.backendName() + " does not support " + op);
    }
    return definition.decomposition().apply(op, inputs);
  }

  /** 16-bit floats compute as float32 and bools as integers; the cast back is the only rounding. */
  private static Value widened(
      OpContext context, Operation op, OpDefinition definition, Value[] inputs) {
    DType wide =
        op.dtype().isHalf()
            ? DType.FLOAT32
            : definition.kind() == OpDefinition.Kind.ACCUMULATES ? DType.INT32 : DType.UINT8;
    Value[] wider = new Value[inputs.length];
    Arrays.setAll(
        wider,
        i ->
            !definition.isData(op, i)
                ? inputs[i]
                : wide == DType.UINT8
                    ? inputs[i].view(wide, inputs[i].dims())
                    : inputs[i].cast(wide));
    TensorType type =
        definition.kind() == OpDefinition.Kind.DECIDES ? op.result() : op.result().withDtype(wide);
    return context.run(op.code(), type, op.attributes(), wider).cast(op.result().dtype());
  }

  private static @Nullable Value range(OpContext context, Operation op) {
    DType exact = op.attributes() instanceof Attributes.IntegerRange ? DType.INT64 : DType.FLOAT64;
    return op.dtype() == exact
        ? null
        : context.run(OpCode.RANGE, op.result().withDtype(exact), op.attributes()).cast(op.dtype());
  }
}
