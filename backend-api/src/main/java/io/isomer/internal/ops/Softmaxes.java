package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.realFloat;
import static io.isomer.internal.ops.Formulas.rounded;

import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import org.jspecify.annotations.Nullable;

/** The activations that turn logits into probabilities. */
@Ops(Family.NETWORK)
public final class Softmaxes {

  private Softmaxes() {}

  @Op
  public static Value softmax(Value x, @Default("{-1}") int @Nullable ... axis) {
    // A masked logit gets no gradient, so a row of them that nothing uses gives no NaN.
    Value logits = realFloat(x);
    return overAxes(
        Formulas.stopGradientWhere(logits, () -> logits.isEqual(Double.NEGATIVE_INFINITY)),
        OpCode.SOFTMAX,
        axis);
  }

  @Op
  public static Value logSoftmax(Value x, @Default("{-1}") int @Nullable ... axis) {
    return overAxes(x, OpCode.LOG_SOFTMAX, axis);
  }

  private static Value overAxes(Value x, OpCode code, int @Nullable [] axis) {
    Attributes axes = Value.axes(Shapes.axes(axis, x.rank()));
    return x.context().apply(code, axes, realFloat(x));
  }

  @Op
  public static Value sparsemax(Value x, @Default("-1") int axis) {
    // The level that is taken off is the largest of (the sum of the top k, less 1) / k.
    int at = Shapes.axis(axis, x.rank());
    int[] axes = {at};
    return rounded(
        x,
        a -> {
          if (a.size() == 0) {
            return a;
          }
          // What lies 1 or more below the top gets nothing, so -inf may stand at -2.
          Value shifted =
              a.minus(a.detached().reduce(OpCode.MAX, axes, true)).maximum(a.constant(-2));
          Value sums = Accumulations.cumsum(Sorting.sort(shifted, at).flip(at), at, null);
          Value counts =
              Formulas.counting(a.context(), a.dim(at), a.dtype())
                  .plus(1)
                  .reshape(Shapes.splice(Shapes.withRank(new long[0], a.rank()), at, 1, a.dim(at)));
          return shifted
              .minus(sums.plus(-1).dividedBy(counts).reduce(OpCode.MAX, axes, true))
              .unary(OpCode.RELU);
        });
  }
}
