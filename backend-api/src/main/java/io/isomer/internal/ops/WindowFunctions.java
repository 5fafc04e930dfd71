package io.isomer.internal.ops;

import io.isomer.DType;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import java.util.function.UnaryOperator;

/** The window functions of signal processing. */
@Ops(Family.CREATION)
public final class WindowFunctions {

  private WindowFunctions() {}

  @Op
  public static Value bartlett(OpContext context, long x) {
    return window(context, x, t -> t.abs().negative().plus(1));
  }

  @Op
  public static Value blackman(OpContext context, long x) {
    return window(
        context,
        x,
        t -> raisedCosine(t, 0.5).plus(t.times(2 * Math.PI).cos().plus(-1).times(0.08)));
  }

  @Op
  public static Value hamming(OpContext context, long x) {
    return window(context, x, t -> raisedCosine(t, 0.46));
  }

  @Op
  public static Value hanning(OpContext context, long x) {
    return window(context, x, t -> raisedCosine(t, 0.5));
  }

  static Value raisedCosine(Value t, double weight) {
    return t.times(Math.PI).cos().times(weight).plus(1 - weight);
  }

  @Op
  public static Value kaiser(OpContext context, long x, double beta) {
    return window(
        context,
        x,
        t ->
            SpecialFunctions.i0(t.plus(1).times(t.negative().plus(1)).sqrt().times(beta))
                .dividedBy(SpecialFunctions.i0(t.constant(beta))));
  }

  /** A function of positions from -1 to 1. */
  private static Value window(OpContext context, long length, UnaryOperator<Value> shape) {
    Value positions =
        Formulas.counting(context, Math.max(0, length), DType.FLOAT64)
            .times(2)
            .plus(1 - (double) length)
            .dividedBy(Math.max(1, length - 1));
    return shape.apply(positions).cast(DType.FLOAT32);
  }
}
