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

  /**
   * Converts logits into probabilities that sum to 1, as {@code exp(x) / sum(exp(x))}.
   *
   * <p>Large logits do not overflow. A logit of -inf gets a probability and a gradient of 0. A row
   * that holds NaN, +inf or only -inf is all NaN.
   *
   * @param x real logits of any shape
   * @param axis the axis or axes to normalise over together, where a negative one counts from the
   *     end; -1 by default, and null means all
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if an axis is out of range or repeated, or x holds complex
   *     numbers, strings or float8
   */
  @Op
  public static Value softmax(Value x, @Default("{-1}") int @Nullable ... axis) {
    // A masked logit gets no gradient, so a row of them that nothing uses gives no NaN.
    Value logits = realFloat(x);
    return overAxes(
        Formulas.stopGradientWhere(logits, () -> logits.isEqual(Double.NEGATIVE_INFINITY)),
        OpCode.SOFTMAX,
        axis);
  }

  /**
   * Computes the logarithm of the softmax, {@code x - logsumexp(x)}.
   *
   * <p>Unlike {@code log(softmax(x))}, it stays finite where a probability underflows. A row that
   * holds NaN, +inf or only -inf is all NaN.
   *
   * @param x real logits of any shape
   * @param axis the axis or axes to normalise over together, where a negative one counts from the
   *     end; -1 by default, and null means all
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if an axis is out of range or repeated, or x holds complex
   *     numbers, strings or float8
   */
  @Op
  public static Value logSoftmax(Value x, @Default("{-1}") int @Nullable ... axis) {
    return overAxes(x, OpCode.LOG_SOFTMAX, axis);
  }

  private static Value overAxes(Value x, OpCode code, int @Nullable [] axis) {
    Attributes axes = Value.axes(Shapes.axes(axis, x.rank()));
    return x.context().apply(code, axes, realFloat(x));
  }

  /**
   * Converts logits into probabilities that may be exactly 0, by projecting them onto the
   * probability simplex.
   *
   * <p>The result is the nearest point that is non-negative and sums to 1. A logit that is 1 or
   * more below the largest gets 0.
   *
   * <pre>{@code
   * k.sparsemax(k.array(new float[] {1, 0.5f, -1})); // [0.75, 0.25, 0]
   * }</pre>
   *
   * @param x real logits of rank 1 or more
   * @param axis the axis to normalise over, where a negative one counts from the end; -1 by default
   * @return a tensor of x's shape, in x's dtype if that is a float, float64 for 64-bit integers and
   *     float32 for other integers and bools
   * @throws IllegalArgumentException if the axis is out of range, or x holds complex numbers,
   *     strings or float8
   */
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
              Formulas.iota(a.context(), a.dim(at), a.dtype())
                  .plus(1)
                  .reshape(Shapes.splice(Shapes.withRank(new long[0], a.rank()), at, 1, a.dim(at)));
          return shifted
              .minus(sums.plus(-1).dividedBy(counts).reduce(OpCode.MAX, axes, true))
              .unary(OpCode.RELU);
        });
  }
}
