package io.isomer.internal.ops;

import static io.isomer.internal.ops.Formulas.rounded;
import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.prims.Normalization;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Layer, batch, RMS and Lp normalisation. */
@Ops(Family.NETWORK)
public final class Normalizations {

  private Normalizations() {}

  @Op
  public static Value layerNormalization(
      Value x,
      @Nullable Value gamma,
      @Nullable Value beta,
      @OneOrMany @Default("{-1}") int[] axis,
      @Default("1e-7") double epsilon,
      @Default("false") boolean rmsScaling) {
    int[] axes = Shapes.axes(axis, x.rank());
    checked(epsilon);
    DType dtype = normalizedType(x, gamma, beta);
    Value scale = gamma == null ? null : Formulas.alongAxes(gamma, x, axes, "gamma");
    Value shift = beta == null || rmsScaling ? null : Formulas.alongAxes(beta, x, axes, "beta");
    if (!rmsScaling || x.size() == 0) {
      return normalized(OpCode.LAYER_NORM, x, scale, shift, axes, epsilon, dtype);
    }
    Value wide = Formulas.working(x, dtype);
    Value result =
        wide.times(Normalization.Rows.of(OpCode.LAYER_NORM, wide, axes, epsilon).factor());
    return (scale == null ? result : result.times(scale.cast(wide.dtype()))).cast(dtype);
  }

  @Op
  public static Value batchNormalization(
      Value x,
      Value mean,
      Value variance,
      int axis,
      @Default("null") @Nullable Value offset,
      @Default("null") @Nullable Value scale,
      @Default("1e-3") double epsilon) {
    int[] axes = {Shapes.axis(axis, x.rank())};
    DType dtype = normalizedType(x, mean, variance, offset, scale);
    BiFunction<Value, String, Value> aligned =
        (weights, name) ->
            Formulas.alongAxes(weights, x, axes, name).cast(Formulas.workingType(dtype, x, mean));
    Value factor = aligned.apply(variance, "variance").plus(checked(epsilon)).unary(OpCode.RSQRT);
    factor = scale == null ? factor : factor.times(aligned.apply(scale, "scale"));
    Value result = x.cast(factor.dtype()).minus(aligned.apply(mean, "mean")).times(factor);
    return (offset == null ? result : result.plus(aligned.apply(offset, "offset"))).cast(dtype);
  }

  @Op
  public static Value rmsNormalization(
      Value x,
      @Default("null") @Nullable Value scale,
      @Default("{-1}") int @Nullable [] axis,
      @Default("1e-7") double epsilon) {
    int[] axes = Shapes.axes(axis, x.rank());
    DType dtype = normalizedType(x, scale);
    Value aligned = scale == null ? null : Formulas.alongAxes(scale, x, axes, "scale");
    return normalized(OpCode.RMS_NORM, x, aligned, null, axes, checked(epsilon), dtype);
  }

  /** Runs one of the two op codes, on weights that broadcast to x, for a result of some dtype. */
  private static Value normalized(
      OpCode code,
      Value x,
      @Nullable Value scale,
      @Nullable Value offset,
      int[] axes,
      double epsilon,
      DType dtype) {
    DType common = x.dtype().isFloat() ? dtype : Formulas.workingType(dtype, x);
    Value[] inputs =
        Stream.of(x, scale, offset)
            .filter(Objects::nonNull)
            .map(each -> each.cast(common))
            .toArray(Value[]::new);
    Attributes how =
        new Attributes.Normalization(IntStream.of(axes).boxed().toList(), epsilon, scale != null);
    return x.context().apply(code, how, inputs).cast(dtype);
  }

  @Op
  public static Value normalize(
      Value x,
      @Default("{-1}") int @Nullable [] axis,
      @Default("2") int order,
      @Default("1e-7") double epsilon) {
    int[] axes = Shapes.axes(axis, x.rank());
    Formulas.atLeast(1, order, "order");
    return rounded(
        x, a -> a.dividedBy(Norms.ofVectors(a, order, axes).maximum(a.constant(checked(epsilon)))));
  }

  private static double checked(double epsilon) {
    if (!(epsilon >= 0)) {
      throw invalid("epsilon is " + epsilon + ", but must be at least 0");
    }
    return epsilon;
  }

  /** The float of x, raised by those of the weights that are given. */
  static DType normalizedType(Value x, @Nullable Value... weights) {
    DType dtype = Promotion.inexact(Checks.real(x.dtype()));
    for (Value each : weights) {
      dtype = each == null ? dtype : Checks.real(Promotion.of(dtype, each.dtype()));
    }
    return dtype;
  }
}
