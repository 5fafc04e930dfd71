package io.isomer.internal.prims;

import io.isomer.DType;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Rewrites a step that the engine declined as other steps, each of which is offered in turn. */
public final class Lowering {
  private Lowering() {}

  /** Tries another dtype first, then shorter sums, then the step's own fallback. */
  public static Value compose(OpContext context, Operation step, Value[] inputs) {
    OpDefinition definition = Definitions.of(step.code());
    OpDefinition.Kind kind = definition.kind();
    DType dtype = step.dtype();
    boolean computes =
        kind != OpDefinition.Kind.CREATES
            && kind != OpDefinition.Kind.MOVES
            && kind != OpDefinition.Kind.CONVERTS
            && kind != OpDefinition.Kind.DENSE;
    Value composed = null;
    if (step.code() == OpCode.RANGE) {
      composed = range(context, step);
    } else if ((computes || step.code() == OpCode.CAST)
        && (dtype.isComplex() || step.result().dtype().isComplex())) {
      composed = ComplexFallbacks.compose(step, inputs);
    } else if (computes && (dtype.isHalf() || (dtype == DType.BOOL && step.code() != OpCode.NOT))) {
      composed = widened(context, step, definition, inputs);
    } else if (LongSums.covers(step)) {
      composed = LongSums.compose(step, inputs[0]);
    }
    if (composed != null) {
      return composed;
    }
    if (definition.decomposition() == null) {
      throw new UnsupportedOperationException(
          "backend " + context.backendName() + " does not support " + step);
    }
    return definition.decomposition().compose(step, inputs);
  }

  /** Halves compute as float32 and bools as integers; the cast back is the only rounding. */
  private static Value widened(
      OpContext context, Operation step, OpDefinition definition, Value[] inputs) {
    DType wide =
        step.dtype().isHalf()
            ? DType.FLOAT32
            : definition.kind() == OpDefinition.Kind.ACCUMULATES ? DType.INT32 : DType.UINT8;
    Value[] wider = new Value[inputs.length];
    Arrays.setAll(
        wider,
        i ->
            !definition.isData(i)
                ? inputs[i]
                : wide == DType.UINT8
                    ? inputs[i].view(wide, inputs[i].dims())
                    : inputs[i].cast(wide));
    TensorType type =
        definition.kind() == OpDefinition.Kind.DECIDES
            ? step.result()
            : step.result().withDtype(wide);
    return context.run(step.code(), type, step.attributes(), wider).cast(step.result().dtype());
  }

  private static @Nullable Value range(OpContext context, Operation step) {
    DType exact =
        step.attributes() instanceof Attributes.IntegerRange ? DType.INT64 : DType.FLOAT64;
    return step.dtype() == exact
        ? null
        : context
            .run(OpCode.RANGE, step.result().withDtype(exact), step.attributes())
            .cast(step.dtype());
  }
}
