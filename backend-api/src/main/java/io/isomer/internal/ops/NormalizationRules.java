package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.rounded;
import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The rules of the normalisations other than that of layers. */
public final class NormalizationRules {
  private NormalizationRules() {}

  public static Value batchNormalization(
      Value x,
      Value mean,
      Value variance,
      int axis,
      @Nullable Value offset,
      @Nullable Value scale,
      double epsilon) {
    int[] axes = {Shapes.axis(axis, x.rank())};
    DType dtype = LayerRules.normalizedType(x, mean, variance, offset, scale);
    BiFunction<Value, String, Value> aligned =
        (weights, name) ->
            LayerRules.alongAxes(weights, x, axes, name).cast(Formulas.workingType(dtype, x, mean));
    Value factor = aligned.apply(variance, "variance").plus(checked(epsilon)).unary(OpCode.RSQRT);
    factor = scale == null ? factor : factor.times(aligned.apply(scale, "scale"));
    Value result = x.cast(factor.dtype()).minus(aligned.apply(mean, "mean")).times(factor);
    return (offset == null ? result : result.plus(aligned.apply(offset, "offset"))).cast(dtype);
  }

  public static Value rmsNormalization(
      Value x, @Nullable Value scale, int @Nullable [] axis, double epsilon) {
    int[] axes = Shapes.axes(axis, x.rank());
    DType dtype = LayerRules.normalizedType(x, scale);
    Value wide = x.cast(Promotion.working(dtype));
    wide = wide.dividedBy(divisor(wide.abs(), axes));
    Value result =
        wide.times(
            ReductionRules.meanSquare(wide, axes, true).plus(checked(epsilon)).unary(OpCode.RSQRT));
    return (scale == null
            ? result
            : result.times(LayerRules.alongAxes(scale, x, axes, "scale").cast(wide.dtype())))
        .cast(dtype);
  }

  public static Value normalize(Value x, int @Nullable [] axis, int order, double epsilon) {
    int[] axes = Shapes.axes(axis, x.rank());
    Formulas.atLeast(1, order, "order");
    return rounded(
        x,
        a ->
            a.dividedBy(NormRules.ofVectors(a, order, axes).maximum(a.constant(checked(epsilon)))));
  }

  /**
   * What to divide each row by so that its squares stay in range: 1, unless the row is so large
   * that epsilon is nothing beside it.
   */
  static Value divisor(Value sizes, int[] axes) {
    return sizes.size() == 0
        ? sizes.constant(1)
        : sizes
            .detached()
            .reduce(OpCode.MAX, axes, true)
            .times(sizes.dtype() == DType.FLOAT64 ? 0x1p-200 : 0x1p-24)
            .clamped(1, Formulas.largest(sizes.dtype()));
  }

  static double checked(double epsilon) {
    if (!(epsilon >= 0)) {
      throw invalid("epsilon is " + epsilon + ", but must be at least 0");
    }
    return epsilon;
  }
}
